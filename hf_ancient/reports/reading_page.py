"""A page to read on: original and translation side by side."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from ..library.notes import Note
from ..text.languages import ANCIENT
from ..translation.results import FLAGS, WARNINGS, TranslatedSentence
from ..words.readings import is_hard
from .pages import Span, templates

Lines = Iterable[Sequence[TranslatedSentence]]
_WRITTEN_DAY = re.compile("(?:初.|[二三]?十.?日)（..(?:，公元[^）]+)?）")


def _parts(text: str, spans: Iterable[Span]) -> Iterator[tuple[int, int, int | None]]:
    """The start and end of each span, with its index, and of each stretch beside them, with None."""
    position = 0
    for index, (start, end) in enumerate(spans):
        if position < start:
            yield position, start, None
        yield start, end, index
        position = end
    if position < len(text):
        yield position, len(text), None


def _hard_syllables(note: Note) -> Iterator[tuple[int, str]]:
    """The offset of each of the word's characters, and its reading if a reader may need it."""
    (start, end), syllables = note.span, note.reading.split()
    for index in range(end - start):
        is_shown = len(syllables) == end - start and is_hard(note.word[index], syllables[index])
        yield start + index, syllables[index] if is_shown else ""


def _written_days(sentence: TranslatedSentence) -> list[Span]:
    if not any(date.day for date in sentence.dates):
        return []
    return [day.span() for day in _WRITTEN_DAY.finditer(sentence.translation)]


def reading_parts(lines: Lines, languages: Sequence[str]) -> Iterator[str]:
    """What goes inside an element of the class `reading`: the caveat, then each paragraph as it comes."""
    names = {"parts": _parts, "hard_syllables": _hard_syllables, "written_days": _written_days}
    constants = {"ANCIENT": ANCIENT, "FLAGS": FLAGS, "WARNINGS": WARNINGS}
    macros = vars(templates().get_template("reading_parts.html").make_module({**names, **constants}))
    yield macros["caveat"]()
    number = 1
    for line in filter(None, lines):
        yield macros["paragraph"](line, number, languages)
        number += len(line)


def write_reading_page(lines: Lines, file: TextIO, title: str, languages: Sequence[str]) -> None:
    page = templates().get_template("reading.html")
    file.writelines(page.generate(title=title, parts=reading_parts(lines, languages)))
