"""What the server accepts, and how it refuses. The browser's own limits don't bind API calls."""

from collections.abc import Iterator
from contextlib import contextmanager

import gradio as gr
from markupsafe import Markup

from ..errors import InputError
from ..reports.pages import both

MAX_TRANSLATED = 20_000
MAX_ALIGNED = 2_000_000
MAX_UPLOAD = "30mb"


def shown_error(message: Markup) -> gr.Error:
    # Gradio shows the message as HTML, and it may quote the user.
    return gr.Error(message, title="", print_exception=False)


def refusal(chinese: str, english: str) -> gr.Error:
    return shown_error(both(chinese, english))


def failure(chinese: str, english: str) -> Markup:
    """The package's own messages are English, so a Chinese page says what failed and keeps them folded away."""
    folded = Markup('<details class="cause"><summary>{}</summary>{}</details>')
    return both(chinese, english) + folded.format(both("英文详情", ""), english)


def remark(chinese: str, english: str) -> None:
    gr.Info(both(chinese, english), title="")


def checked_text(text: object, limit: int) -> str:
    if not isinstance(text, str) or not text.strip():
        raise refusal("请输入文本。", "Enter some text.")
    if len(text) > limit:
        raise refusal(
            f"文本有 {len(text):,} 字，超过上限 {limit:,} 字。请分段提交，或使用命令行。",
            f"The text has {len(text):,} characters, and the limit is {limit:,}. Give it in parts, or use the command.",
        )
    return text


@contextmanager
def showing_errors(chinese: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise shown_error(failure(chinese, str(error))) from error
