"""A page to read on: each sentence beside its translation."""

import re
from typing import TextIO

from markupsafe import Markup

from ..text.languages import ANCIENT
from ..translation.results import WARNINGS, TranslatedSentence
from . import wording
from .pages import Span, templates
from .reading import Reading, hard_syllables, parts

_WRITTEN_DAY = re.compile("(?:初.|[二三]?十.?日)（..(?:，公元[^）]+)?）")


def _written_days(sentence: TranslatedSentence) -> list[Span]:
    if not any(date.day for date in sentence.dates):
        return []
    return [day.span() for day in _WRITTEN_DAY.finditer(sentence.translation)]


class ReadingPage:
    """It follows a reading that may still be growing, and draws each paragraph once."""

    def __init__(self, reading: Reading, has_dictionary: bool = False) -> None:
        self._reading, self._has_dictionary = reading, has_dictionary
        names = {"parts": parts, "hard_syllables": hard_syllables, "written_days": _written_days, "wording": wording}
        values = {"ANCIENT": ANCIENT, "WARNINGS": WARNINGS, "reading": reading}
        self._macros = vars(templates().get_template("reading_parts.html").make_module({**names, **values}))
        self._paragraphs: list[Markup] = []
        self._sentences: list[TranslatedSentence] = []
        self._notes_listed = 0

    def content(self) -> Markup:
        """What goes inside an element of the class `reading`."""
        for line in self._reading.lines[len(self._paragraphs) :]:
            notes = {}
            for text in (str(note) for sentence in line for note in sentence.notes):
                if (number := self._reading.note_numbers.get(text, 0)) > self._notes_listed:
                    notes[number] = text
            before = self._sentences[-1] if self._sentences else None
            self._paragraphs.append(self._macros["paragraph"](line, len(self._sentences) + 1, before, notes))
            self._sentences += line
            self._notes_listed += len(notes)
        flags = dict.fromkeys(flag for sentence in self._sentences for flag in wording.shown_flags(sentence))
        origins = {sentence.origin[0] for sentence in self._sentences}
        has_days = any(map(_written_days, self._sentences))
        head = self._macros["head"](self._sentences, origins, flags, has_days, self._has_dictionary)
        return Markup("").join([head, *self._paragraphs])


def write_reading_page(reading: Reading, file: TextIO, title: str | None = None) -> None:
    page, content = templates().get_template("reading.html"), ReadingPage(reading).content()
    file.write(page.render(title=title or reading.title(), language=reading.language(), content=content))
