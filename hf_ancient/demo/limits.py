"""What the server accepts. The browser's own limits don't bind API calls."""

import html
from collections.abc import Iterator
from contextlib import contextmanager

import gradio as gr

from ..errors import InputError

MAX_TRANSLATED = 5000
MAX_ALIGNED = 500_000
MAX_UPLOAD = "3mb"
# The tokenizer and the cores serve one request at a time; the others queue.
MODEL_QUEUE = {"concurrency_id": "model", "concurrency_limit": 1}


def checked_text(text: object, limit: int) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError("请输入文本。Enter some text.")
    if len(text) > limit:
        raise InputError(f"文本超过 {limit:,} 字。The text is over the limit of {limit:,} characters.")
    return text


@contextmanager
def showing_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        # Gradio shows the message as HTML, and it may quote the user.
        raise gr.Error(html.escape(str(error)), print_exception=False) from error
