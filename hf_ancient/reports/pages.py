"""What the HTML pages share: their templates, which escape every value, and text in marked runs."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from typing import TYPE_CHECKING

from markupsafe import Markup

from ..storage.escaping import markup_text
from ..words.output_script import write_in_script

if TYPE_CHECKING:
    from jinja2 import Environment

Span = tuple[int, int]
Run = tuple[str, bool]


def template_source(name: str) -> str:
    """White space shows in a text, so an indented line of a template continues the one before it."""
    return re.sub(r"\n +", "", (files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _escaped(value: object) -> Markup:
    """Jinja's own escaping would let control characters through."""
    return value if isinstance(value, Markup) else Markup(markup_text(str(value)))


@cache
def templates() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    loader = FunctionLoader(template_source)
    environment = Environment(loader=loader, autoescape=True, finalize=_escaped, undefined=StrictUndefined)
    environment.globals.update(both=both, marked_runs=marked_runs)
    return environment


@lru_cache(maxsize=1024)
def in_traditional(chinese: str) -> str:
    return write_in_script(chinese, chinese, False, True)


def both(chinese: str, english: str, *quoted: object) -> Markup:
    """`languages.css` shows the one in the page's language and script. `quoted` go as they are in place of {}."""
    texts = (text.format(*quoted) if quoted else text for text in (chinese, in_traditional(chinese), english))
    return Markup(
        '<span class="in-chinese">{}</span><span class="in-traditional">{}</span>'
        '<span class="in-english" lang="en">{}</span>'
    ).format(*map(_escaped, texts))


def marked_runs(text: str, spans: Sequence[Span], start: int = 0, end: int | None = None) -> Iterator[Run]:
    """A part of the text in runs, true for those inside a span. An empty span gives an empty run."""
    end = len(text) if end is None else end
    marked = {at for low, high in spans for at in range(max(low, start), min(high, end))}
    cells = []
    # A place between two parts belongs to the later one.
    for at in range(start, end + 1 if end == len(text) else end):
        if (at, at) in spans:
            cells.append(("", True))
        cells.append((text[at : at + 1], at in marked))
    for is_marked, run in groupby(cells, lambda cell: cell[1]):
        yield "".join(letter for letter, _ in run), is_marked
