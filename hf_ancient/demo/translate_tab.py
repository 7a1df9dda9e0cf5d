"""The Translate and Punctuate tabs."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import gradio as gr

from ..backends.attention import attention
from ..dates.years import starting_readings
from ..library.memory import Memory
from ..reports.reading_page import reading_parts, write_reading_page
from ..text.languages import ANCIENT, MODERN
from ..translation.glossary import Glossary
from ..translation.options import Options
from ..translation.translator import Line, Translator, split_lines
from .browser import download_path, keep_in_browser, shown_html
from .labels import label
from .limits import MAX_TRANSLATED, MODEL_QUEUE, checked_text, refusal, showing_errors
from .views import attention_view

# A choice of a Radio can't be a label of Gradio's i18n.
_DIRECTIONS = {MODERN: "文言 → 白话 To modern", ANCIENT: "白话 → 文言 To classical"}
# Adapted from public-domain texts; the modern line is model-written.
_EXAMPLES = [
    ("章和二年，帝崩。永元二年六月辛卯，中山王焉薨。", MODERN),
    ("陳勝者，陽城人也，字涉。吳廣者，陽夏人也，字叔。", MODERN),
    ("宋人有耕者田中有株兔走触株折颈而死", MODERN),
    ("皇帝听说这件事后非常高兴，赏赐给他一百斤黄金。", ANCIENT),
]
_SENTENCES_IN_A_STEP, _SECONDS_BETWEEN_UPDATES = 24, 0.3


class _Result(NamedTuple):
    """It keeps its own languages, as the visitor may since have chosen others."""

    lines: list[Line]
    languages: tuple[str, str]

    def keeping(self, lines: Iterable[Line]) -> Iterator[Line]:
        for line in lines:
            self.lines.append(line)
            yield line


class TranslateTab:
    def __init__(
        self, app: gr.Blocks, translator: Translator, memory: Memory | None, glossary: Glossary | None
    ) -> None:
        self._app, self._translator, self._memory, self._glossary = app, translator, memory, glossary
        choices = [(_DIRECTIONS.get(code, f"→ {code}"), code) for code in translator.directions]
        with gr.Tab(label("translate"), id="translate"):
            self._text = gr.Textbox(label=label("text"), lines=3, max_lines=10, elem_id="text")
            with gr.Row():
                default, shown = translator.target_language(None), bool(choices)
                self._to = gr.Radio(choices, value=default, label=label("direction"), scale=2, visible=shown)
                year = gr.Textbox(
                    label=label("year"), placeholder="90, -403, 崇宁四年", visible=translator.is_chinese, elem_id="year"
                )
            button = gr.Button(label("translate"), variant="primary", elem_id="translate")
            page, self._result = gr.HTML(elem_id="translation", padding=False), gr.State(None)
            with gr.Column(visible=False) as keeping:
                plain = gr.Textbox(
                    label=label("translation"), max_lines=3, interactive=False, buttons=["copy"], elem_id="plain"
                )
                with gr.Row():
                    files = [
                        gr.DownloadButton(label(f"download_{kind}"), size="sm", elem_id=f"download-{kind}")
                        for kind in ("text", "page")
                    ]
            with gr.Accordion(label("attention"), open=False):
                number = gr.Number(1, label=label("number"), precision=0, elem_id="number")
                draw, self._picture = gr.Button(label("show"), elem_id="draw"), gr.HTML(elem_id="picture")
            self._add_examples()
        keep_in_browser(app, self._text)
        keep_in_browser(app, year)
        self._inputs, self._page, self._kept = [self._text, self._to, year], page, [keeping, plain, *files]
        self._translate_on(button.click, api_name="translate")
        draw.click(self._attention, [self._result, number], self._picture, api_name="attention", **MODEL_QUEUE)

    def _add_examples(self) -> None:
        known = self._translator.directions if self._translator.is_chinese else ()
        if examples := [list(example) for example in _EXAMPLES if example[1] in known]:
            texts = [text for text, _ in examples]
            boxes = [self._text, self._to]
            gr.Examples(examples, boxes, label=label("examples"), example_labels=texts, cache_examples=False)

    def _translate_on(self, event: Any, **route: Any) -> None:
        event(lambda: ("", gr.update(visible=False)), None, [self._picture, self._kept[0]], api_visibility="private")
        outputs = [self._page, self._result]
        done = event(self._translate, self._inputs, outputs, show_progress="minimal", **route, **MODEL_QUEUE)
        done.success(_downloads, self._result, self._kept, api_visibility="private")

    def _translate(self, text: str, to: str | None, year: str | None) -> Iterator[tuple[str, Any]]:
        lines = split_lines(checked_text(text, MAX_TRANSLATED))
        start = checked_text(year, 20) if year and str(year).strip() else None
        with showing_errors("无法识别起始年份，请写成 90、-403 或 崇宁四年 这样的形式"):
            if start:
                starting_readings(start)
        with showing_errors("无法翻译"):
            result = _Result([], self._translator.language_pair(to))
            is_classical = result.languages == (ANCIENT, MODERN)
            options = Options(to, start, as_records=True, step=_SENTENCES_IN_A_STEP)
            if is_classical:  # The memory and the glossary were given for a classical source.
                options = replace(options, memory=self._memory, notes=True)
            if result.languages[1] != ANCIENT:
                options = replace(options, glossary=self._glossary)
            coming = self._translator.translate_documents([lines], options)
            parts, shown_at = [], 0.0
            for part in reading_parts(result.keeping(coming), result.languages):
                parts.append(part)
                if len(parts) > 1 and time.monotonic() > shown_at + _SECONDS_BETWEEN_UPDATES:
                    yield _reading(parts), result
                    shown_at = time.monotonic()
            yield _reading(parts), result

    def _attention(self, result: _Result | None, number: float | None) -> str:
        sentences = [sentence for line in result.lines for sentence in line] if result else []
        if not result or number is None or not 1 <= number <= len(sentences):
            raise refusal("请先翻译，再填一个句子的序号。", "Translate first, then give a sentence's number.")
        source, translation = sentences[int(number) - 1].source, sentences[int(number) - 1].translation
        with showing_errors("无法显示"):
            found = attention(
                self._translator.backend, source.strip(), translation.strip(), result.languages[1] or None
            )
        return attention_view(found)

    def add_punctuate_tab(self, tabs: gr.Tabs) -> None:
        def punctuate(text: str) -> str:
            with showing_errors("无法加标点"):
                return "".join(self._translator.punctuate_texts([checked_text(text, MAX_TRANSLATED)]))

        def pass_on(bare: str) -> tuple[str, str, str, gr.Tabs]:
            punctuated = punctuate(bare)
            return punctuated, punctuated, MODERN, gr.Tabs(selected="translate")

        with gr.Tab(label("punctuate"), id="punctuate"):
            text = gr.Textbox(label=label("bare"), lines=3, max_lines=10, elem_id="bare")
            button = gr.Button(label("punctuate"), variant="primary", elem_id="punctuate")
            result = gr.Textbox(
                label=label("result"), lines=3, interactive=False, buttons=["copy"], elem_id="punctuated"
            )
            onwards = gr.Button(label("pass_on"), elem_id="pass-on", visible=MODERN in self._translator.directions)
            gr.Examples([_EXAMPLES[2][0]], text, label=label("examples"), cache_examples=False)
        keep_in_browser(self._app, text)
        button.click(punctuate, text, result, api_name="punctuate", **MODEL_QUEUE)
        passed = onwards.click(
            pass_on, text, [result, self._text, self._to, tabs], api_visibility="private", **MODEL_QUEUE
        )
        self._translate_on(passed.success, api_visibility="private")


def _reading(parts: list[str]) -> str:
    return shown_html(f'<div class="reading">{"".join(parts)}</div>')


def _downloads(result: _Result) -> tuple[Any, ...]:
    text = "\n".join("".join(sentence.translation for sentence in line) for line in result.lines)
    plain, page = download_path("translation.txt"), download_path("translation.html")
    plain.write_text(text + "\n", encoding="utf-8")
    with page.open("w", encoding="utf-8") as file:
        write_reading_page(result.lines, file, "hf_ancient", result.languages)
    return gr.update(visible=True), text, str(plain), str(page)
