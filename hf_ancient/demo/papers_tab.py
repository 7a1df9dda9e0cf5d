"""The Papers tab: the first paper's model beside the default one, and the second paper's. Each loads on first use."""

import gradio as gr

from ..backends.attention import attention
from ..engine.card import PRETRAINED
from ..text.languages import ANCIENT, MODERN
from ..translation.api import line_text, load_translator, translate_with
from ..translation.options import Options
from ..translation.translator import split_lines
from .browser import keep_in_browser, shown_html
from .labels import label
from .limits import MAX_TRANSLATED, checked_text, showing_errors
from .translating import Model
from .views import attention_view

_COMPARED = {"default": "default_model", "copy-lstm": "first_paper"}
# The first is the sentence of the paper's Table 5. The others are model-written.
_CHINESE_EXAMPLES = [["六月辛卯，中山王焉薨。", MODERN], ["皇帝听说这件事后非常高兴。", ANCIENT]]
_FINNISH_EXAMPLES = ["En tiedä, missä hän asuu.", "Hallitus päätti asiasta eilen."]


def _with_attention(name: str, text: str, to: str) -> tuple[str, str]:
    """The model's own translation, and the picture for its first sentence."""
    translator = load_translator(PRETRAINED[name])
    lines = list(translator.translate_documents([split_lines(text)], Options(to, dates="keep", classics=False)))
    sentences = (sentence for line in lines for sentence in line if sentence.translation.strip())
    picture = ""
    if first := next(sentences, None):
        picture = attention_view(attention(translator.backend, first.source.strip(), first.translation.strip(), to))
    return "\n".join(map(line_text, lines)), shown_html(picture)


def add_papers_tab(app: gr.Blocks, model: Model) -> None:
    """`model` only lends its queue, as it may be one of these."""

    def compare(text: str, to: str = MODERN) -> tuple[str, ...]:
        checked_text(text, MAX_TRANSLATED)
        with showing_errors("无法翻译。"):
            return model.in_turn(lambda: tuple(part for name in _COMPARED for part in _with_attention(name, text, to)))

    def from_finnish(text: str) -> str:
        checked_text(text, MAX_TRANSLATED)
        with showing_errors("无法翻译。"):
            return model.in_turn(lambda: translate_with(load_translator(PRETRAINED["char-lstm"]), text))

    with gr.Tab(label("papers"), id="papers"):
        gr.Markdown(label("about_first_paper"))
        text = gr.Textbox(label=label("text"), lines=2, max_lines=10, elem_id="compared")
        directions = [(label("to_modern"), MODERN), (label("to_classical"), ANCIENT)]
        to = gr.Radio(directions, value=MODERN, label=label("direction"), elem_id="compared-to")
        button = gr.Button(label("compare"), variant="primary", elem_id="compare")
        results = []
        with gr.Row():
            for name, title in _COMPARED.items():
                with gr.Column(min_width=280):
                    results += [_result(title, f"by-{name}"), gr.HTML(elem_id=f"attention-{name}")]
        names = [source for source, _ in _CHINESE_EXAMPLES]
        gr.Examples(_CHINESE_EXAMPLES, [text, to], label=label("examples"), example_labels=names, cache_examples=False)

        gr.Markdown(label("about_second_paper"))
        with gr.Row():
            finnish = gr.Textbox(label=label("finnish"), lines=2, max_lines=10, min_width=280, elem_id="finnish")
            english = _result("english", "english")
        finnish_button = gr.Button(label("translate"), variant="primary", elem_id="from-finnish")
        gr.Examples(_FINNISH_EXAMPLES, finnish, label=label("examples"), cache_examples=False)
    for box in (text, to, finnish):
        keep_in_browser(app, box)
    button.click(compare, [text, to], results, api_name="compare", trigger_mode="always_last")
    finnish_button.click(from_finnish, finnish, english, api_name="finnish", trigger_mode="always_last")


def _result(title: str, name: str) -> gr.Textbox:
    return gr.Textbox(
        label=label(title), lines=2, max_lines=10, interactive=False, buttons=["copy"], min_width=280, elem_id=name
    )
