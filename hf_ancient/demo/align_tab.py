"""The Align tab: align or open, review, and download."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import gradio as gr
from pydantic import TypeAdapter

from ..alignment.aligner import METHODS, align_quietly
from ..alignment.beads import Bead
from ..documents.reader import read_document
from ..errors import InputError
from ..reports.alignments import read_beads
from ..reports.exports import EXPORT_SUFFIXES, rows_left_out, write_beads
from ..text.plurals import counted
from . import review_commands
from .browser import DOWNLOAD, download_path, keep_in_browser, visitor
from .labels import label
from .limits import MAX_ALIGNED, checked_text, failure, refusal, remark, showing_errors, shown_error
from .review_format import texts_digest
from .review_view import review_panel
from .saved_reviews import delete_unedited, reviews_of

_HERE = Path(__file__).parent
_EXAMPLES = _HERE.parent / "examples"
STYLE, _SCRIPT = ((_HERE / f"review_panel.{kind}").read_text(encoding="utf-8") for kind in ("css", "js"))
_REQUEST = TypeAdapter(review_commands.Request)
_WORKING = "() => document.querySelector('button#align').classList.{}('working')"


@contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        message = str(error).replace(path, Path(path).name)
        cause, option, _ = message.partition("--encoding:")
        if option:
            raise refusal(
                "文件不是所选的编码。请另选编码，再上传一次。", f"{cause}encoding and upload it again"
            ) from error
        raise shown_error(failure("无法读取此文件：它可能已损坏、太长，或不是支持的格式。", message)) from error


def _read_upload(path: str, encoding: str) -> str:
    with _reading(path):
        return read_document(Path(path), encoding, MAX_ALIGNED)


def _begin(digest: str, make_beads: Callable[[], list[Bead]], doubtful_first: bool, request: gr.Request) -> str:
    """Gives the review's key. The same texts or file go on with the review that they have."""
    with showing_errors("无法完成。"):
        reviews = reviews_of(visitor(request))
        known = reviews.find(digest)
        with reviews.open(known or reviews.add(digest, make_beads())) as saved:
            if not known:
                saved.review.begin(doubtful_first)
            elif saved.review.undoable:
                remark("已恢复此文本的校对记录。", "Your review of these texts goes on, with its edits.")
            return saved.key


def _align(ancient: str, modern: str, doubtful_first: bool, request: gr.Request, method: str = "default") -> str:
    """Each method has its own review of the same texts."""
    texts = checked_text(ancient, MAX_ALIGNED), checked_text(modern, MAX_ALIGNED)
    digest = texts_digest(*texts) if method == "default" else f"{texts_digest(*texts)} {method}"
    return _begin(digest, lambda: align_quietly(*texts, method), doubtful_first, request)


def _open_export(path: str, encoding: str, doubtful_first: bool, request: gr.Request) -> str:
    with _reading(path):
        if not (beads := read_beads(Path(path), encoding, MAX_ALIGNED)):
            raise InputError(f"{path}: it has no rows; give an exported alignment")
    return _begin(hashlib.sha256(Path(path).read_bytes()).hexdigest(), lambda: beads, doubtful_first, request)


def review(asked: object, request: gr.Request) -> dict[str, object]:
    """The panel calls this by name, outside Gradio's queue, so that an edit waits for nobody's alignment."""
    try:
        return review_commands.answer(reviews_of(visitor(request)), _REQUEST.validate_python(asked))._asdict()
    except InputError as error:
        return {"message": failure("无法完成。", str(error)), "is_refused": True}


def _export(suffix: str, request: gr.Request, key: str = "") -> str:
    """A page names its review. A program that names none gets its latest."""
    if suffix not in EXPORT_SUFFIXES:
        raise refusal("请选择格式。", "Choose a format.")
    with showing_errors("无法导出。"):
        reviews = reviews_of(visitor(request))
        titles = reviews.titles()
        if (key := key or next(iter(titles), "")) not in titles:
            raise refusal("没有可导出的校对。请先对齐，或打开导出的文件。", "Align first, or open an export.")
        with reviews.open(key) as saved:
            beads = list(saved.review.beads)
        path = download_path("-".join(re.findall(r"\w+", saved.title)) + suffix)
        write_beads(beads, path, quietly=True)
    if count := rows_left_out(beads, suffix):
        remark(f"TMX 不含 {count} 个未配对的行。", f"TMX leaves out {counted(count, 'unmatched row')}.")
    return str(path)


def add_align_tab(app: gr.Blocks) -> None:
    delete_unedited()
    with gr.Tab(label("align"), id="align"):
        texts, uploads = _add_texts()
        with gr.Row():
            encoding = gr.Dropdown(["utf-8", "gb18030", "big5", "utf-16"], label=label("encoding"))
            methods = [(label(f"method_{name}"), name) for name in METHODS]
            method = gr.Radio(methods, value="default", label=label("method"), min_width=260, elem_id="method")
            with gr.Column(min_width=160):
                order = gr.Checkbox(True, label=label("worst_first"), container=False, elem_id="worst-first")
                gr.Checkbox(False, label=label("by_clause"), container=False, elem_id="by-clause")
        with gr.Row():
            button = gr.Button(label("align"), variant="primary", elem_id="align")
            reopen = gr.UploadButton(label("open"), elem_id="open")
        gr.HTML(html_template=review_panel(), js_on_load=_SCRIPT, server_functions=[review], elem_id="alignment")
        suffix = gr.Radio(list(EXPORT_SUFFIXES), value=".jsonl", label=label("format"))
        export = gr.Button(label("export"), elem_id="export")
        key, download = gr.Textbox("", visible=False), gr.File(visible=False)
        hidden = [gr.Textbox(visible=False) for _ in texts]

    for upload, uploaded, text in zip(uploads, hidden, texts, strict=True):
        # Gradio draws a failure over the box that it would have filled, so the text comes by way of a hidden one.
        read = upload.upload(_read_upload, [upload, encoding], uploaded, api_name=f"read_{text.elem_id}")
        read.success(None, uploaded, text, js="(text) => text")
        keep_in_browser(app, text)
    working = button.click(None, js=_WORKING.format("add"))
    aligned = working.then(_align, [*texts, order, method], key, api_name="align")
    opened = reopen.upload(_open_export, [reopen, encoding, order], key, api_visibility="private")
    for begun in (aligned, opened):
        begun.success(None, key, js="(key) => { reviewPanel.show(key) }")
    for ended in (aligned.success, aligned.failure):
        ended(None, js=_WORKING.format("remove"))
    with_key = "async (suffix) => [suffix, await reviewPanel.key()]"
    exported = export.click(_export, [suffix, key], download, js=with_key, api_name="export")
    exported.success(None, download, js=DOWNLOAD)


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
