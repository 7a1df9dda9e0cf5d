"""The demo's results as HTML. Users' text enters only through `markup_text`."""

from collections.abc import Sequence

from ..alignment.beads import Bead
from ..backends.attention import MAX_CHARACTERS, Attention
from ..formats.escaping import markup_text
from ..formats.review_page import marked_sides, status
from ..translation.reading_page import both

MAX_ROWS = 300
STYLE = """
.gradio-container { max-width: 68rem !important; width: 100% !important; margin: auto }
@media (max-width: 40rem) {
  .tab-container button { padding: 0 .3rem !important; font-size: .85rem }
  .html-container { padding: 0 !important }
  .pairs { font-size: .95rem !important }
}
.pairs { width: 100%; table-layout: fixed; border-collapse: collapse; font-size: 1.05rem }
.pairs, .pairs tr, .pairs th, .pairs td { border: 0 !important }
.pairs th, .pairs td { padding: .45rem .4rem !important; text-align: left; vertical-align: top;
  border-bottom: 1px solid var(--border-color-primary) !important; overflow-wrap: anywhere; white-space: pre-wrap }
.pairs th, .pairs .figure, .legend { font-size: .8rem; font-weight: 400; opacity: .75 }
.pairs th.figure { width: 2.5rem }
.pairs .figure { overflow-wrap: normal; padding-right: 0 !important }
.result mark { background: none; color: #1467c8; font-weight: 600 }
.dark .result mark { color: #7db7ff }
.result .doubtful { background: #ff9d0030 }
.result .unmatched { background: #8882 }
.attention { overflow-x: auto }
.attention table, .attention tr, .attention th, .attention td { border: 0 !important; padding: 0 !important }
.attention th, .attention td { min-width: 1.4rem; height: 1.4rem; font-weight: 400; text-align: center }
"""


def _table(header: str, rows: Sequence[str], legend: str) -> str:
    table = f'<table class="pairs"><tr>{header}</tr>{"".join(rows)}</table>'
    return f'<div class="result"><p class="legend">{legend}</p>{table}</div>'


def _figure(confidence: float | None) -> str:
    return f'<td class="figure">{"" if confidence is None else f"{confidence:.2f}"}</td>'


def attention_view(found: Attention | None) -> str:
    if found is None:
        return f"<p>{both('此模型没有可显示的注意力。', 'This model has no attention to show.')}</p>"
    header = "".join(f"<th>{markup_text(token)}</th>" for token in found.source)
    rows = "".join(
        f"<tr><th>{markup_text(token)}</th>"
        + "".join(f'<td style="background: rgba(20, 103, 200, {weight:.2f})"></td>' for weight in weights)
        + "</tr>"
        for token, weights in zip(found.output, found.weights, strict=True)
    )
    cut = both(f"只显示前 {MAX_CHARACTERS} 字。", f"Only the first {MAX_CHARACTERS} characters are shown.")
    remark = f"<p>{cut}</p>" * found.is_cut
    return f'{remark}<div class="attention"><table><tr><th></th>{header}</tr>{rows}</table></div>'


def alignment_view(beads: Sequence[Bead], doubtful_first: bool) -> str:
    numbered = list(enumerate(beads, 1))
    if doubtful_first:
        order = {"doubtful": 0, "unmatched": 1, "sure": 2}
        numbered.sort(
            key=lambda item: (
                order[status(item[1])],
                item[1].confidence if status(item[1]) == "doubtful" else 0,
            )
        )
    rows = []
    for number, bead in numbered[:MAX_ROWS]:
        ancient, modern = marked_sides(bead.ancient, bead.modern)
        cells = f'<td class="figure">{number}</td><td>{ancient}</td><td>{modern}</td>{_figure(bead.confidence)}'
        rows.append(f'<tr class="{status(bead)}">{cells}</tr>')
    legend = '<span class="doubtful">存疑 doubtful</span> · <span class="unmatched">未配对 unmatched</span>'
    legend += " · <mark>共有字 shared</mark>"
    if len(beads) > MAX_ROWS:
        legend += f" · 仅显示 showing {MAX_ROWS} / {len(beads)}"
    return _table(
        '<th class="figure">行 Row</th><th>原文 Ancient</th><th>译文 Modern</th><th class="figure">信度 Conf.</th>',
        rows,
        legend,
    )
