"""The Align tab: align or open, review, and download."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import gradio as gr

from ..alignment import editing
from ..alignment.aligner import align_quietly
from ..alignment.beads import Bead
from ..alignment.diagnosis import diagnose
from ..alignment.review import Review
from ..documents.reader import read_document
from ..errors import InputError
from ..reports.alignments import read_beads
from ..reports.exports import EXPORT_SUFFIXES, rows_left_out, write_beads
from ..text.plurals import counted
from . import review_view as view
from .browser import download_path, keep_in_browser, shown_html, visitor
from .labels import label
from .limits import MAX_ALIGNED, checked_text, refusal, remark, showing_errors
from .saved_reviews import SavedReviews, delete_unedited, reviews_of

_EXAMPLES = Path(__file__).parents[1] / "examples"
# One at a time and in order, so that no two edits meet.
_IN_ORDER: dict[str, Any] = {"concurrency_id": "review", "concurrency_limit": 1, "show_progress": "hidden"}
_CAUSES = {"identical": "两段文本相同", "swapped": "原文和译文似乎放反了", "unrelated": "两段文本似乎无关"}
_STEPS = {"up": -1, "down": 1, "page-up": -view.PAGE, "page-down": view.PAGE}
Shown = tuple[str, None]


@contextmanager
def _reading(path: str) -> Iterator[None]:
    with showing_errors("无法读取文件"):
        try:
            yield
        except InputError as error:
            message = str(error).replace(path, Path(path).name)
            cause, option, _ = message.partition("--encoding:")
            raise InputError(f"{cause}encoding and upload it again" if option else message) from error


def _read_upload(path: str, encoding: str) -> str:
    with _reading(path):
        return read_document(Path(path), encoding, MAX_ALIGNED)


@contextmanager
def _saved(request: gr.Request) -> Iterator[SavedReviews]:
    with showing_errors("无法完成"):
        saved = reviews_of(visitor(request))
        yield saved
        if saved.review:
            saved.save_place(saved.review.row)


def _open_review(saved: SavedReviews) -> Review:
    if not saved.review:
        raise refusal("请先对齐，或打开导出的文件。", "Align first, or open an export.")
    return saved.review


def _shown(saved: SavedReviews) -> Shown:
    """An export made before a change would no longer be what the table shows."""
    return shown_html(view.review_view(saved.review)), None


def _begin(saved: SavedReviews, is_new: bool, doubtful_first: bool) -> Shown:
    review = _open_review(saved)
    if is_new and doubtful_first:
        review.go_to_doubt(1, True, from_start=True)
    elif review.undoable:
        remark("已恢复此文本的校对记录。", "Your review of these texts goes on, with its edits.")
    return _shown(saved)


def _open_export(path: str, encoding: str, doubtful_first: bool, request: gr.Request) -> Shown:
    with _reading(path):
        beads = read_beads(Path(path), encoding, MAX_ALIGNED)
    with _saved(request) as saved:
        return _begin(saved, saved.start(Path(path).read_bytes(), lambda: beads), doubtful_first)


def _edit_for(command: str, review: Review, by_clause: bool) -> editing.Edit | None:
    place = review.beads, review.row
    if command == "split":
        return editing.split(*place, by_clause)
    if plain := {"accept": editing.accept, "merge": editing.merge_with_next, "unpair": editing.unpair}.get(command):
        return plain(*place)
    side = editing.ANCIENT_SIDE if command.startswith("ancient") else editing.MODERN_SIDE
    return editing.move(*place, side, command.endswith("down"), by_clause)


def _obey(command: str, saved: SavedReviews, doubtful_first: bool, by_clause: bool) -> None:
    review = _open_review(saved)
    if command.startswith("row ") and command[4:].isdecimal():
        review.go_to(int(command[4:20]) - 1)
    elif command in _STEPS:
        review.go_to(review.row + _STEPS[command])
    elif command in ("next", "previous"):
        if not review.go_to_doubt(1 if command == "next" else -1, doubtful_first):
            remark("没有存疑的行了。", "No doubtful row is left.")
    elif command in ("undo", "redo"):
        saved.take(command)
    elif command in view.COMMANDS:
        if edit := _edit_for(command, review, by_clause):
            saved.take(edit)
        elif command != "accept":
            raise refusal("此行无法这样修改。", "That can't be done to this row.")


def _command(doubtful_first: bool, by_clause: bool, event: gr.EventData, request: gr.Request) -> Shown:
    with _saved(request) as saved:
        _obey(str(getattr(event, "command", "")), saved, doubtful_first, by_clause)
        return _shown(saved)


def _go_to(row: float | None, request: gr.Request) -> Shown:
    with _saved(request) as saved:
        review = _open_review(saved)
        if row is None or not 1 <= row <= len(review.beads):
            raise refusal(f"行号应在 1 到 {len(review.beads)} 之间。", f"Give a row from 1 to {len(review.beads)}.")
        review.go_to(int(row) - 1)
        return _shown(saved)


def _switch(key: str, request: gr.Request) -> Shown:
    with _saved(request) as saved:
        saved.switch_to(str(key))
        return _shown(saved)


def _resume(request: gr.Request) -> Shown:
    with _saved(request) as saved:
        return _shown(saved)


def _titles(request: gr.Request) -> dict[str, Any]:
    with _saved(request) as saved:
        titles = saved.titles()
        return gr.update(choices=titles, value=saved.key or None, visible=len(titles) > 1)


def _export(suffix: str, request: gr.Request) -> dict[str, Any]:
    if suffix not in EXPORT_SUFFIXES:
        raise refusal("请选择格式。", "Choose a format.")
    with _saved(request) as saved:
        beads, path = _open_review(saved).beads, download_path(f"alignment{suffix}")
        write_beads(beads, path, quietly=True)
    count = rows_left_out(beads, suffix)
    rows = counted(count, "unmatched row")
    words = f"TMX 不含 {count} 个未配对的行 · TMX leaves out {rows}" if count else "下载 Download"
    return gr.update(value=str(path), visible=True, label=words)


def add_align_tab(app: gr.Blocks) -> None:
    def align(ancient: str, modern: str, doubtful_first: bool, request: gr.Request) -> Shown:
        texts = checked_text(ancient, MAX_ALIGNED), checked_text(modern, MAX_ALIGNED)

        def aligned() -> list[Bead]:
            beads = align_quietly(*texts)
            if (fault := diagnose(beads)) and fault.cause in _CAUSES:
                remark(f"{_CAUSES[fault.cause]}。", fault.warning)
            return beads

        with _saved(request) as saved:
            # A browser changes line ends, and a text may be pasted again with another ending.
            content = json.dumps([text.split() for text in texts]).encode()
            return _begin(saved, saved.start(content, aligned), doubtful_first)

    delete_unedited()
    with gr.Tab(label("align"), id="align"):
        texts, uploads = _add_texts()
        with gr.Row():
            encoding = gr.Dropdown(["utf-8", "gb18030", "big5", "utf-16"], label=label("encoding"))
            # Its choices differ from one visitor to the next.
            reviews = gr.Dropdown([], label=label("reviews"), visible=False, allow_custom_value=True, elem_id="reviews")
        with gr.Row():
            button = gr.Button(label("align"), variant="primary", elem_id="align")
            reopen = gr.UploadButton(label("open"), elem_id="open")
        with gr.Row():
            row = gr.Number(1, label=label("row"), precision=0, min_width=100, elem_id="row")
            with gr.Column(scale=2, min_width=160):
                order = gr.Checkbox(True, label=label("worst_first"), container=False)
                by_clause = gr.Checkbox(False, label=label("by_clause"), container=False)
        result = gr.HTML(elem_id="alignment", padding=False, js_on_load=view.SCRIPT)
        suffix = gr.Radio(list(EXPORT_SUFFIXES), value=".jsonl", label=label("format"))
        export = gr.Button(label("export"), elem_id="export")
        download = gr.File(interactive=False, visible=False, elem_id="download")

    for upload, text in zip(uploads, texts, strict=True):
        upload.upload(_read_upload, [upload, encoding], text, api_name=f"read_{text.elem_id}")
        keep_in_browser(app, text)
    shown, private = [result, download], {"api_visibility": "private", **_IN_ORDER}
    for begun in (
        button.click(align, [*texts, order], shown, api_name="align", **_IN_ORDER | {"show_progress": "minimal"}),
        reopen.upload(_open_export, [reopen, encoding, order], shown, **private),
        app.load(_resume, None, shown, **private),
    ):
        begun.success(_titles, None, reviews, **private)
    reviews.input(_switch, reviews, shown, **private)
    result.submit(_command, [order, by_clause], shown, trigger_mode="multiple", **private)
    row.submit(_go_to, row, shown, **private).success(None, js="() => document.activeElement.blur()")
    export.click(_export, suffix, download, api_name="export", **_IN_ORDER)
    suffix.input(lambda: gr.update(value=None, visible=False), None, download, **private)


def _add_texts() -> tuple[list[gr.Textbox], list[gr.UploadButton]]:
    texts, uploads = [], []
    with gr.Row():
        for name in ("ancient", "modern"):
            with gr.Column(min_width=260):
                texts.append(gr.Textbox(label=label(name), lines=4, max_lines=8, elem_id=name))
                uploads.append(gr.UploadButton(label(f"upload_{name}"), size="sm", elem_id=f"upload-{name}"))
    example = [(_EXAMPLES / f"{name}.txt").read_text(encoding="utf-8") for name in ("ancient", "modern")]
    names = ["守株待兔 (Han Feizi)"]
    gr.Examples([example], texts, label=label("examples"), example_labels=names, cache_examples=False)
    return texts, uploads
