"""What a visitor's browser keeps and is given."""

import tempfile
from pathlib import Path

import gradio as gr
from gradio.utils import get_upload_folder


def keep_in_browser(app: gr.Blocks, box: gr.Textbox) -> None:
    """Gradio reloads the page when a lost connection comes back, which would wipe what was typed."""
    key = f"'hf_ancient {box.elem_id}'"
    box.change(None, box, js=f"(text) => {{ try {{ sessionStorage.setItem({key}, text ?? '') }} catch {{}} }}")
    app.load(
        None,
        box,
        box,
        js=f"(text) => {{ try {{ return text || sessionStorage.getItem({key}) || '' }} catch {{ return text }} }}",
    )


def download_path(name: str) -> Path:
    """In Gradio's own folder, a file is served without a copy and deleted with its cache."""
    Path(get_upload_folder()).mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(dir=get_upload_folder()), name)
