"""The rows round a reviewer's place, and the keys that act on them."""

import json

from ..alignment.review import Review, status
from ..reports.pages import both, templates
from ..text.overlap import shared_runs

_BEFORE, _AFTER = 2, 4
PAGE = _BEFORE + 1 + _AFTER
# Each command's keys, as the browser names them, and its words.
COMMANDS = {
    "next": (["n"], "下一存疑", "Next doubt"),
    "previous": (["p"], "上一存疑", "Previous doubt"),
    "up": (["k", "ArrowUp"], "上一行", "Up"),
    "down": (["j", "ArrowDown"], "下一行", "Down"),
    "accept": (["a"], "确认", "Accept"),
    "merge": (["m"], "与下一行合并", "Merge with next"),
    "split": (["s"], "拆分", "Split"),
    "unpair": (["x"], "取消配对", "Unpair"),
    "ancient-up": (["1"], "原文首句上移", "Original's first up"),
    "ancient-down": (["2"], "原文末句下移", "Original's last down"),
    "modern-up": (["3"], "译文首句上移", "Translation's first up"),
    "modern-down": (["4"], "译文末句下移", "Translation's last down"),
    "undo": (["u"], "撤销", "Undo"),
    "redo": (["r"], "重做", "Redo"),
}
_KEYS = {key: name for name, (keys, *_) in COMMANDS.items() for key in keys} | {
    "PageUp": "page-up",
    "PageDown": "page-down",
}
# Keys go by their place too, since a Chinese input method gives them no name.
SCRIPT = (
    f"const keys = {json.dumps(_KEYS)};"
    """
element.addEventListener('click', (event) => {
  const command = event.target.closest('[data-command]')?.dataset.command;
  if (command && !(event.target.closest('tr') && String(getSelection()))) trigger('submit', { command });
});
document.addEventListener('keydown', (event) => {
  const isTyping = event.target.closest('textarea, select, input:not([type=checkbox])');
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !element.querySelector('tr')?.offsetParent) return;
  const key = event.key === 'Process' ? event.code.replace(/^(Key|Digit)/, '') : event.key;
  const command = keys[key] ?? keys[key.toLowerCase()];
  if (command) { event.preventDefault(); trigger('submit', { command }) }
});
watch('value', () => element.querySelector('.current')?.scrollIntoView({ block: 'nearest' }));
"""
)
STYLE = """
.pairs { width: 100%; table-layout: fixed; border-collapse: collapse; font-size: 1.05rem }
.pairs, .pairs tr, .pairs th, .pairs td { border: 0 !important }
.pairs th, .pairs td { padding: .45rem .4rem !important; text-align: left; vertical-align: top;
  border-bottom: 1px solid var(--border-color-primary) !important; overflow-wrap: anywhere; white-space: pre-wrap }
.pairs th, .pairs .figure, .legend { font-size: .8rem; font-weight: 400 }
.pairs th.figure { width: 3rem }
.pairs .figure { overflow-wrap: normal; padding-right: 0 !important; opacity: .75 }
.pairs .current { outline: 2px solid #1467c8; outline-offset: -2px; scroll-margin: 3rem 0 9rem }
.review mark { background: none; color: #1467c8; font-weight: 600 }
.dark .review mark { color: #7db7ff }
.review .doubtful { background: #ff9d0030 }
.review .unmatched { background: #8882 }
.review .reviewed { background: #2fa84f26 }
.review .commands { display: flex; flex-wrap: wrap; gap: .3rem }
.review button { font-size: .8rem; padding: .2rem .45rem; border: 1px solid #8886; border-radius: .4rem;
  margin: 0 !important }
.review kbd { font: 600 .8rem monospace; opacity: .7; margin-right: .3rem; padding: 0; border: 0; background: none }
@media (max-width: 40rem) { .pairs { font-size: .95rem !important } }
"""
_STATUSES = {"doubtful": "存疑", "unmatched": "未配对", "reviewed": "已校"}
_BUTTONS = "".join(
    f'<button data-command="{name}"><kbd>{keys[0]}</kbd>{both(*words)}</button>'
    for name, (keys, *words) in COMMANDS.items()
)
_HEADER = (
    f'<tr><th class="figure">{both("行", "Row")}</th><th>{both("原文", "Original")}</th>'
    f'<th>{both("译文", "Translation")}</th><th class="figure">{both("信度", "Conf.")}</th></tr>'
)


def _row(review: Review, index: int) -> str:
    bead = review.beads[index]
    ancient, modern = map(
        vars(templates().get_template("marks.html").module)["runs"],
        shared_runs(bead.ancient.strip(), bead.modern.strip()),
    )
    figure = "✓" if status(bead) == "reviewed" else "" if bead.confidence is None else f"{bead.confidence:.2f}"
    return (
        f'<tr class="{status(bead)}{" current" * (index == review.row)}" data-command="row {index + 1}">'
        f'<td class="figure">{index + 1}</td><td>{ancient}</td><td>{modern}</td><td class="figure">{figure}</td></tr>'
    )


def review_view(review: Review | None) -> str:
    if review is None:
        return ""
    first = max(0, min(review.row - _BEFORE, len(review.beads) - PAGE))
    rows = "".join(_row(review, index) for index in range(first, min(first + PAGE, len(review.beads))))
    counts = [
        f'<span class="{kind}">{review.counts[kind]:,} {both(word, kind)}</span>' for kind, word in _STATUSES.items()
    ]
    legend = " · ".join([f'<span class="place">{review.row + 1:,} / {len(review.beads):,}</span>', *counts])
    table = f'<table class="pairs">{_HEADER}{rows}</table>'
    return f'<div class="review"><div class="commands">{_BUTTONS}</div><p class="legend">{legend}</p>{table}</div>'
