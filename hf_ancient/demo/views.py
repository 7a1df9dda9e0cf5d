"""The attention picture, progress, and the page's style. Users' text enters only through `markup_text`."""

from ..backends.attention import MAX_CHARACTERS, Attention
from ..reports.pages import both
from ..storage.escaping import markup_text

STYLE = """
.gradio-container { max-width: 68rem !important; width: 100% !important; margin: auto }
@media (max-width: 40rem) {
  .tab-container button { padding: 0 .3rem !important; font-size: .85rem }
  .html-container { padding: 0 !important }
}
.attention { overflow-x: auto }
.attention table, .attention tr, .attention th, .attention td { border: 0 !important; padding: 0 !important }
.attention th, .attention td { min-width: 1.4rem; height: 1.4rem; font-weight: 400; text-align: center }
#status:not(:has(progress)) { display: none }
#status progress { width: 6rem; margin-right: .6rem; vertical-align: middle }
"""
# A translation prints alone. This goes in the page's head, as Gradio confines other rules to its own container.
PRINT_STYLE = """
@page { margin: 18mm }
@media print {
  body:has([role=tabpanel]:not([style*=none]) .reading) :not(:has(.reading), .reading, .reading *) {
    display: none !important }
  html, body, body :has(.reading) { display: block !important; background: none !important;
    overflow: visible !important }
}
"""


def progress_view(sentences: int) -> str:
    done = both("已译 {} 句……", "Translating: {} done…", sentences) if sentences else both("正在翻译……", "Translating…")
    return f'<p role="status"><progress></progress>{done}</p>'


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
    remark = f"<p>{cut}</p>" if found.is_cut else ""
    return f'{remark}<div class="attention"><table><tr><th></th>{header}</tr>{rows}</table></div>'
