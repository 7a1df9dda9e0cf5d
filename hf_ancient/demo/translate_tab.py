"""The Translate and Punctuate tabs."""

from collections.abc import Iterator
from concurrent.futures import wait
from dataclasses import dataclass
from functools import partial
from typing import Any

import gradio as gr
from pydantic import TypeAdapter

from ..backends.attention import attention
from ..dates.years import starting_readings
from ..reports.handout import write_handout
from ..reports.reading import Reading
from ..reports.reading_page import ReadingPage, write_reading_page
from ..text.languages import ANCIENT, MODERN
from .browser import DOWNLOAD, download_path, keep_in_browser, recall, remember, shown_html
from .dictionary import add_dictionary
from .labels import label
from .limits import MAX_TRANSLATED, checked_text, refusal, showing_errors
from .translating import Asked, Job, Model
from .views import attention_view, progress_view

# From public-domain texts: a classic, annals, and a quotation in a history. The modern line is model-written.
_EXAMPLES = [
    ("山不在高，有仙则名。水不在深，有龙则灵。斯是陋室，惟吾德馨。苔痕上阶绿，草色入帘青。", MODERN),
    ("章和二年，帝崩。永元二年六月辛卯，中山王焉薨。", MODERN),
    ("上謂侍臣曰：「己所不欲，勿施於人。」遂罷其役。", MODERN),
    ("皇帝听说这件事后非常高兴，赏赐给他一百斤黄金。", ANCIENT),
]
_BARE_EXAMPLE = "太宗谓侍臣曰为君之道必须先存百姓若损百姓以奉其身犹割股以啖腹腹饱而身毙"
_SECONDS_BETWEEN_UPDATES, _MOST_WATCHED = 0.4, 24
_ASKED = TypeAdapter(Asked)
# For steps that take no time, and so needn't wait behind anyone.
_AT_ONCE = {"concurrency_limit": None, "show_progress": "hidden", "api_visibility": "private"}


@dataclass
class _Visit:
    """One open page. `corrected` is the text that it last passed on from Punctuate."""

    job: Job | None = None
    corrected: str = ""

    def finished(self) -> Reading:
        if not self.job or not self.job.future.done():
            raise refusal("请先翻译。", "Translate a text first.")
        return self.job.reading

    def stop(self) -> None:
        if self.job:
            self.job.is_wanted = False


class TranslateTab:
    def __init__(self, app: gr.Blocks, model: Model) -> None:
        self._app, self._model, translator = app, model, model.translator
        names = {MODERN: label("to_modern"), ANCIENT: label("to_classical")}
        choices = [(names.get(code, f"→ {code}"), code) for code in translator.directions]
        with gr.Tab(label("translate"), id="translate"):
            self._visit = gr.State(_Visit())
            self._text = gr.Textbox(label=label("text"), lines=3, max_lines=10, elem_id="text")
            with gr.Row():
                default, shown = translator.target_language(None), bool(choices)
                self._to = gr.Radio(
                    choices, value=default, label=label("direction"), scale=2, visible=shown, elem_id="to"
                )
                self._year = gr.Textbox(
                    label=label("year"), placeholder="90, -104, 崇宁四年", visible=translator.is_chinese, elem_id="year"
                )
            button = gr.Button(label("translate"), variant="primary", elem_id="translate")
            self._status = gr.HTML(elem_id="status")
            self._page = gr.HTML(elem_id="translation")
            if translator.is_chinese:
                add_dictionary(model.memory)
            with gr.Column(visible=False) as self._keeping:
                self._plain = gr.Textbox(
                    label=label("translation"), max_lines=3, interactive=False, buttons=["copy"], elem_id="plain"
                )
                self._add_downloads()
                with gr.Accordion(label("attention"), open=False):
                    number = gr.Number(1, label=label("number"), precision=0, elem_id="number")
                    draw, self._picture = gr.Button(label("show"), elem_id="draw"), gr.HTML(elem_id="picture")
            self._add_examples()
            # What was last translated. The browser keeps it, and asks for its result after a reload.
            self._asked = gr.Textbox(visible=False)
            gr.api(self._translate, api_name="translate")
        for box in (self._text, self._to, self._year):
            keep_in_browser(app, box)
        self._translate_on(button.click)
        resumed = app.load(self._resume, [self._asked, self._visit], js=recall("asked"), **_AT_ONCE)
        self._follow(resumed)
        draw.click(self._attention, [self._visit, number], self._picture, api_name="attention")

    def _add_downloads(self) -> None:
        file = gr.File(visible=False)
        with gr.Row():
            for kind in ("text", "page", "handout"):
                button = gr.Button(label(f"download_{kind}"), size="sm", elem_id=f"download-{kind}")
                made = button.click(partial(_download, kind), self._visit, file, api_visibility="private")
                made.success(None, file, js=DOWNLOAD)
            gr.Button(label("print"), size="sm", elem_id="print").click(None, js="() => print()")

    def _add_examples(self) -> None:
        translator = self._model.translator
        known = translator.directions if translator.is_chinese else ()
        if examples := [[text, to, ""] for text, to in _EXAMPLES if to in known]:
            texts, boxes = [text for text, *_ in examples], [self._text, self._to, self._year]
            gr.Examples(examples, boxes, label=label("examples"), example_labels=texts, cache_examples=False)

    def _translate_on(self, event: Any) -> None:
        boxes = [self._text, self._to, self._year, self._visit]
        begun = event(self._begin, boxes, self._asked, trigger_mode="multiple", **_AT_ONCE)
        begun.success(None, self._asked, js=remember("asked"))
        self._follow(begun)

    def _follow(self, begun: Any) -> None:
        outputs = [self._status, self._page, self._keeping, self._plain, self._picture]
        settings = {"trigger_mode": "always_last", "concurrency_limit": _MOST_WATCHED, "concurrency_id": "watching"}
        begun.success(self._watch, self._visit, outputs, show_progress="hidden", api_visibility="private", **settings)

    def _start(self, asked: Asked) -> Job:
        checked_text(asked.text, MAX_TRANSLATED)
        year = checked_text(asked.year, 20).strip() if asked.year and str(asked.year).strip() else None
        if year:
            with showing_errors("无法识别起始年份，请写成 90、-104 或 崇宁四年 这样的形式。"):
                starting_readings(year)
        with showing_errors("无法翻译。"):
            return self._model.start(asked._replace(year=year))

    def _begin(self, text: str, to: str | None, year: str | None, visit: _Visit) -> str:
        job = self._start(Asked(text, to, year, text != visit.corrected))
        visit.stop()
        visit.job = job
        return _ASKED.dump_json(job.asked).decode()

    def _resume(self, kept: str, visit: _Visit) -> None:
        if kept and not visit.job:
            asked = _ASKED.validate_json(kept)
            visit.job = self._model.finished(asked) or self._start(asked)
            visit.corrected = "" if asked.punctuate else asked.text

    def _page_for(self, job: Job) -> ReadingPage:
        return ReadingPage(job.reading, has_dictionary=self._model.translator.is_chinese)

    def _watch(self, visit: _Visit) -> Iterator[dict[object, object]]:
        try:
            yield from self._updates(visit)
        except GeneratorExit:  # The page was closed or reloaded, and others are waiting for the model.
            visit.stop()
            raise

    def _updates(self, visit: _Visit) -> Iterator[dict[object, object]]:
        """Show the visit's translation as it comes, turning to a newer one as soon as there is one."""
        job = None
        while visit.job is not job and (job := visit.job):
            page, lines_shown = self._page_for(job), 0
            yield {self._status: progress_view(0), self._page: "", self._keeping: gr.update(visible=False)}
            while visit.job is job and not wait([job.future], _SECONDS_BETWEEN_UPDATES).done:
                update: dict[object, object] = {self._status: progress_view(job.sentences_done)}
                if len(job.reading.lines) > lines_shown:
                    lines_shown, update[self._page] = len(job.reading.lines), _view(page)
                yield update
            if visit.job is job:
                if job.future.exception():
                    yield {self._status: ""}
                    with showing_errors("无法翻译。"):
                        job.future.result()
                shown = {self._page: _view(page), self._plain: _plain_text(job.reading), self._picture: ""}
                yield shown | {self._status: "", self._keeping: gr.update(visible=True)}
        if not job:
            yield {self._status: ""}

    def _translate(self, text: str, to: str | None = None, year: str | None = None) -> str:
        job = self._start(Asked(text, to, year))
        with showing_errors("无法翻译。"):
            job.future.result()
        return _view(self._page_for(job))

    def _attention(self, visit: _Visit, number: float | None) -> str:
        reading = visit.finished()
        sentences = list(reading.sentences())
        if number is None or not 1 <= number <= len(sentences):
            raise refusal(f"句子序号应在 1 到 {len(sentences)} 之间。", f"Give a sentence from 1 to {len(sentences)}.")
        sentence, backend = sentences[int(number) - 1], self._model.translator.backend
        texts = sentence.source.strip(), sentence.translation.strip()
        with showing_errors("无法显示。"):
            return attention_view(self._model.in_turn(lambda: attention(backend, *texts, reading.languages[1] or None)))

    def add_punctuate_tab(self, tabs: gr.Tabs) -> None:
        translator = self._model.translator

        def punctuate(text: str) -> str:
            checked_text(text, MAX_TRANSLATED)
            with showing_errors("无法加标点。"):
                return self._model.in_turn(lambda: "".join(translator.punctuate_texts([text])))

        def pass_on(bare: str, corrected: str, visit: _Visit) -> tuple[str, str, str, gr.Tabs]:
            visit.corrected = text = corrected if corrected and corrected.strip() else punctuate(bare)
            return text, text, MODERN, gr.Tabs(selected="translate")

        with gr.Tab(label("punctuate"), id="punctuate"):
            text = gr.Textbox(label=label("bare"), lines=3, max_lines=10, elem_id="bare")
            button = gr.Button(label("punctuate"), variant="primary", elem_id="punctuate")
            result = gr.Textbox(
                label=label("result"), lines=3, interactive=True, buttons=["copy"], elem_id="punctuated"
            )
            onwards = gr.Button(label("pass_on"), elem_id="pass-on", visible=MODERN in translator.directions)
            gr.Examples([_BARE_EXAMPLE], text, label=label("examples"), cache_examples=False)
        for box in (text, result):
            keep_in_browser(self._app, box)
        button.click(punctuate, text, result, api_name="punctuate", trigger_mode="always_last")
        outputs = [result, self._text, self._to, tabs]
        passed = onwards.click(pass_on, [text, result, self._visit], outputs, api_visibility="private")
        self._translate_on(passed.success)


def _view(page: ReadingPage) -> str:
    return shown_html(f'<div class="reading">{page.content()}</div>')


def _plain_text(reading: Reading) -> str:
    return "\n".join("".join(sentence.translation for sentence in line) for line in reading.lines)


def _download(kind: str, visit: _Visit) -> str:
    reading = visit.finished()
    path = download_path(
        reading.title().replace(" ", "-") + {"text": ".txt", "page": ".html", "handout": ".docx"}[kind]
    )
    if kind == "handout":
        with showing_errors("无法生成讲义。"):
            write_handout(reading, path)
    elif kind == "page":
        with path.open("w", encoding="utf-8") as file:
            write_reading_page(reading, file)
    else:
        path.write_text(_plain_text(reading) + "\n", encoding="utf-8")
    return str(path)
