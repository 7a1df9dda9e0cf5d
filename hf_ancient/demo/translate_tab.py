"""The Translate and Punctuate tabs."""

import gradio as gr

from ..backends.attention import attention
from ..errors import InputError
from ..translation.results import TranslatedSentence
from ..translation.translator import Translator, split_lines
from .limits import MAX_TRANSLATED, MODEL_QUEUE, checked_text, showing_errors
from .views import attention_view, translation_view

_DIRECTIONS = {"zh": "文言 → 白话 To modern", "lzh": "白话 → 文言 To classical"}
# Adapted from public-domain texts; the modern line is model-written.
_EXAMPLES = [
    ("章和二年，帝崩。永元二年六月辛卯，中山王焉薨。", "zh"),
    ("陳勝者，陽城人也，字涉。吳廣者，陽夏人也，字叔。", "zh"),
    ("宋人有耕者田中有株兔走触株折颈而死", "zh"),
    ("皇帝听说这件事后非常高兴，赏赐给他一百斤黄金。", "lzh"),
]


def add_translate_tab(translator: Translator) -> None:
    def translate(text: str, to: str | None, year: str | None) -> tuple[str, list[TranslatedSentence]]:
        with showing_errors():
            lines = split_lines(checked_text(text, MAX_TRANSLATED))
            start = checked_text(year, 20) if year and str(year).strip() else None
            sentences = [s for line in translator.translate_documents([lines], to, start, scored=True) for s in line]
        return translation_view(sentences, translator.is_chinese), sentences

    def show_attention(sentences: list[TranslatedSentence], number: float | None, to: str | None) -> str:
        with showing_errors():
            if number is None or not 1 <= number <= len(sentences):
                raise InputError("请先翻译，再选句子序号。Translate first, then give a sentence's number.")
            sentence = sentences[int(number) - 1]
            target = translator.target_language(to)
            return attention_view(attention(translator.backend, sentence.source, sentence.translation, target))

    choices = [(_DIRECTIONS.get(code, f"→ {code}"), code) for code in translator.directions]
    with gr.Tab("翻译 Translate"):
        text = gr.Textbox(label="原文 Text", lines=3, max_length=MAX_TRANSLATED, elem_id="text")
        with gr.Row():
            to = gr.Radio(
                choices,
                value=translator.target_language(None),
                label="方向 Direction",
                scale=2,
                visible=bool(choices),
            )
            year = gr.Textbox(
                label="起始年份 Starting year",
                placeholder="90, -403, 崇宁四年",
                visible=translator.is_chinese,
            )
        button = gr.Button("翻译 Translate", variant="primary", elem_id="translate")
        result, sentences = gr.HTML(elem_id="translation", padding=False), gr.State([])
        with gr.Accordion("注意力图 Attention picture", open=False):
            number = gr.Number(1, label="第几句 Sentence number", precision=0)
            draw, picture = gr.Button("显示 Show", elem_id="draw"), gr.HTML(elem_id="picture")
        examples = [
            list(example) for example in _EXAMPLES if translator.is_chinese and example[1] in translator.directions
        ]
        if examples:
            gr.Examples(
                examples,
                [text, to],
                label="示例 Examples",
                example_labels=[text for text, _ in examples],
                cache_examples=False,
            )
    button.click(translate, [text, to, year], [result, sentences], api_name="translate", **MODEL_QUEUE)
    draw.click(show_attention, [sentences, number, to], picture, api_name="attention", **MODEL_QUEUE)


def add_punctuate_tab(translator: Translator) -> None:
    def punctuate(text: str) -> str:
        with showing_errors():
            return "".join(translator.punctuate_texts([checked_text(text, MAX_TRANSLATED)]))

    with gr.Tab("标点 Punctuate"):
        text = gr.Textbox(label="无标点文言 Unpunctuated text", lines=3, max_length=MAX_TRANSLATED, elem_id="bare")
        button = gr.Button("加标点 Punctuate", variant="primary", elem_id="punctuate")
        result = gr.Textbox(label="结果 Result", lines=3, interactive=False, buttons=["copy"], elem_id="punctuated")
        gr.Examples([_EXAMPLES[2][0]], text, label="示例 Examples", cache_examples=False)
    button.click(punctuate, text, result, api_name="punctuate", **MODEL_QUEUE)
