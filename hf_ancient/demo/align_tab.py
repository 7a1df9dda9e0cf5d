"""The Align tab: align, review, correct and download."""

import tempfile
from pathlib import Path

import gradio as gr
from gradio.utils import get_upload_folder

from ..alignment.aligner import align_quietly, unrelated_warning
from ..alignment.beads import Bead
from ..alignment.editing import merge_with_next, unpair
from ..errors import InputError
from ..formats.exports import EXPORT_SUFFIXES, write_beads
from ..formats.files import read_text
from .limits import MAX_ALIGNED, checked_text, showing_errors
from .views import alignment_view

_EXAMPLES = Path(__file__).parents[1] / "examples"


def _read_upload(path: str, encoding: str) -> str:
    with showing_errors("无法读取文本"):
        try:
            return read_text(Path(path), encoding, MAX_ALIGNED)
        except InputError as error:
            message = (
                str(error).replace(path, Path(path).name).replace("its --encoding", "its encoding and upload it again")
            )
            raise InputError(message) from error


def _align(ancient: str, modern: str, doubtful_first: bool) -> tuple[str, list[Bead], None]:
    with showing_errors("无法读取文本"):
        beads = align_quietly(checked_text(ancient, MAX_ALIGNED), checked_text(modern, MAX_ALIGNED))
    if warning := unrelated_warning(beads):
        gr.Warning(f"两段文本似乎无关。{warning}")
    return alignment_view(beads, doubtful_first), beads, None


def _merge(beads: list[Bead], row: float | None, doubtful_first: bool) -> tuple[str, list[Bead], None]:
    if row is None or not 1 <= row < len(beads):
        raise gr.Error("请选一个后面还有行的行号。Give a row that has another after it.", print_exception=False)
    beads = merge_with_next(beads, int(row) - 1)
    return alignment_view(beads, doubtful_first), beads, None


def _unpair(beads: list[Bead], row: float | None, doubtful_first: bool) -> tuple[str, list[Bead], None]:
    if row is None or not 1 <= row <= len(beads) or not (beads[int(row) - 1].ancient and beads[int(row) - 1].modern):
        raise gr.Error("请选一个已配对的行号。Give the row of a pair.", print_exception=False)
    beads = unpair(beads, int(row) - 1)
    return alignment_view(beads, doubtful_first), beads, None


def _export(beads: list[Bead], suffix: str) -> dict:
    if not beads or suffix not in EXPORT_SUFFIXES:
        raise gr.Error("请先对齐并选择格式。Align first, and choose a format.", print_exception=False)
    # In Gradio's own folder, the file is served without a copy and deleted with its cache.
    Path(get_upload_folder()).mkdir(parents=True, exist_ok=True)
    path = Path(tempfile.mkdtemp(dir=get_upload_folder()), f"alignment{suffix}")
    write_beads(beads, path)
    return gr.update(value=str(path), visible=True)


def add_align_tab() -> None:
    with gr.Tab("对齐 Align"):
        with gr.Row():
            texts, uploads = [], []
            for name, label in (("ancient", "原文 Ancient text"), ("modern", "译文 Modern translation")):
                with gr.Column(min_width=260):
                    texts.append(gr.Textbox(label=label, lines=4, max_lines=8, elem_id=name))
                    uploads.append(gr.UploadButton(f"上传 Upload: {label}", size="sm", elem_id=f"upload-{name}"))
        with gr.Row():
            encoding = gr.Dropdown(["utf-8", "gb18030", "big5", "utf-16"], label="上传文件的编码 Encoding of uploads")
            order = gr.Checkbox(True, label="存疑的在前 Doubtful first")
        example = [(_EXAMPLES / f"{name}.txt").read_text(encoding="utf-8") for name in ("ancient", "modern")]
        gr.Examples(
            [example],
            texts,
            label="示例 Example",
            example_labels=["守株待兔 (Han Feizi)"],
            cache_examples=False,
        )
        button = gr.Button("对齐 Align", variant="primary", elem_id="align")
        with gr.Row(equal_height=True):
            row = gr.Number(1, label="行号 Row", precision=0, min_width=80, elem_id="row")
            with gr.Column(scale=3, min_width=180):
                merge = gr.Button("与下一行合并 Merge with next", size="sm", elem_id="merge")
                split = gr.Button("取消配对 Unpair", size="sm", elem_id="unpair")
        result, beads = gr.HTML(elem_id="alignment", padding=False, max_height=520), gr.State([])
        suffix = gr.Radio(list(EXPORT_SUFFIXES), value=".jsonl", label="格式 Format")
        export = gr.Button("导出 Export", elem_id="export")
        download = gr.File(label="下载 Download", interactive=False, visible=False, elem_id="download")

    for upload, text in zip(uploads, texts, strict=True):
        upload.upload(_read_upload, [upload, encoding], text, api_name=f"read_{text.elem_id}")
    # An export made before a change would no longer be what the table shows.
    changed = [result, beads, download]
    button.click(_align, [*texts, order], changed, api_name="align")
    merge.click(_merge, [beads, row, order], changed, api_name="merge")
    split.click(_unpair, [beads, row, order], changed, api_name="unpair")
    order.change(alignment_view, [beads, order], result, api_visibility="private")
    export.click(_export, [beads, suffix], download, api_name="export")
