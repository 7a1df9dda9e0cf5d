"""Laying what the memory and the classics have translated over a document's lines and sentences."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..library.keys import key_of
from ..library.matching import Matcher
from ..library.memory import Memory, Published
from ..library.notes import Note
from ..library.quotations import Quotation, half_sentences, notes_at, quotation_at
from ..library.shelves import shelves
from ..text.overlap import proportional_offset

_CLAUSE_END = re.compile("[，。；：？！,;:?!][”’」』]*(?=.*\\w)")
_OPENING = re.compile("[“‘「『《〈（(【〔\\[]*$")
_FIRST_LETTER = re.compile(r"[^\W\d_①-➓]")
_BARE_LINE = re.compile(r"^[# \u3000]*(\w+)[ \r]*$", re.MULTILINE)
CURLY_QUOTES = str.maketrans("「」『』", "“”‘’")


class Passage(NamedTuple):
    """A span of text, from its first letter to its last, that the memory or the classics have.

    Attributes:
        translation: None where the classics have the passage with another negative, and the model must translate it.
        document: The memory's number for the chapter.
        notes: Those of the classics. Their spans, and the classic's differences, count from where `start` does.
    """

    start: int
    end: int
    translation: str | None
    published: Published | None = None
    document: int = 0
    classic: Quotation | None = None
    notes: tuple[Note, ...] = ()

    def part(self, start: int, end: int, origin: int) -> "Passage":
        """What lies from `start` to `end`, with offsets that count from `origin`."""

        def moved(spans: Iterable[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
            return tuple((low - origin, high - origin) for low, high in spans if start <= low and high <= end)

        notes = tuple(replace(note, span=span) for note in self.notes for span in moved([note.span]))
        classic = self.classic and replace(self.classic, differences=moved(self.classic.differences))
        return self._replace(start=start - origin, end=end - origin, classic=classic, notes=notes)


def in_memory(memory: Memory, text: str) -> Iterator[Passage]:
    for match in memory.find(text):
        published = memory.published(*match.rows)
        yield Passage(match.start, match.end, published.translation, published, match.rows[0].document)


def in_classics(text: str) -> list[Passage]:
    """In no order."""
    matches, found = Matcher(shelves(), text).matches(), []
    taken = {offset for match in matches for offset in range(match.start, match.end)}
    matches += [half for half in half_sentences(text) if taken.isdisjoint(range(half.start, half.end))]
    for match in matches:
        classic, is_usable = quotation_at(text, match)
        translation = classic.translation if is_usable else None
        found.append(Passage(match.start, match.end, translation, classic=classic, notes=tuple(notes_at(text, match))))
    return found + list(_headings(text, found))


def _headings(text: str, passages: Sequence[Passage]) -> Iterator[Passage]:
    """The title and author of a piece that the text has are names, and stay as they are."""
    pieces = {passage.classic.place: passage.classic for passage in passages if passage.classic}.values()
    names = {key_of(name): each for each in pieces for name in (each.author, *re.findall(r"\w+", each.title))}
    taken = {offset for passage in passages for offset in range(passage.start, passage.end)}
    for line in _BARE_LINE.finditer(text):
        if (classic := names.get(key_of(line[1]))) and line.start(1) not in taken:
            classic = replace(classic, translation=line[1], notes=(), differences=())
            yield Passage(*line.span(1), line[1], classic=classic)


def by_line(passages: Iterable[Passage], lines: Sequence[str]) -> list[list[Passage]]:
    """`passages` are in order, in the lines joined by line feeds."""
    text, starts = "\n".join(lines), [0, *accumulate(len(line) + 1 for line in lines)]
    found: list[list[Passage]] = [[] for _ in lines]
    for passage in passages:
        spans = [line.span() for line in re.compile("[^\n]+").finditer(text, *passage[:2]) if key_of(line[0])]
        parts = [None] * len(spans) if passage.translation is None else _divide(text, spans, passage.translation)
        for (start, end), translation in zip(spans, parts, strict=True) if "" not in parts else ():
            index = bisect_right(starts, start) - 1
            published = passage.published and replace(passage.published, translation=translation or "")
            found[index].append(
                passage.part(start, end, starts[index])._replace(translation=translation, published=published)
            )
    return found


def _divide(text: str, spans: list[tuple[int, int]], translation: str) -> list[str]:
    """A couplet printed on two lines has its translation parted at the likeliest clause. A part may be empty."""
    first = spans[0][0]
    places, cuts = [end.end() for end in _CLAUSE_END.finditer(translation)], [0]
    for start, _ in spans[1:]:
        ideal = proportional_offset(text[first : spans[-1][1]], start - first, translation)
        cuts.append(min((at for at in places if at > cuts[-1]), key=lambda at: abs(at - ideal), default=cuts[-1]))
    return [translation[start:end] for start, end in pairwise([*cuts, len(translation)])]


def quotes_in(text: str) -> str:
    return "".join(re.findall("[“”‘’]", text.translate(CURLY_QUOTES)))


def in_sentences(line: str, bounds: list[int], passages: Sequence[Passage]) -> list[Passage]:
    """The classics are translated a clause or so at a time. Those of one sentence are joined, with its quotes."""
    joined: list[Passage] = []
    for passage in passages:
        last = joined[-1] if joined else passage
        old, new, between = last.classic, passage.classic, line[last.end : passage.start]
        is_next = (
            last is not passage
            and not key_of(between)
            and bisect_right(bounds, last.end) == bisect_right(bounds, passage.start)
        )
        if is_next and old and new and old.place == new.place:
            classic = replace(
                old,
                translation=old.translation + quotes_in(between) + new.translation,
                notes=old.notes + new.notes,
                differences=old.differences + new.differences,
            )
            translation = (
                last.translation and passage.translation and last.translation + quotes_in(between) + passage.translation
            )
            joined[-1] = Passage(
                last.start, passage.end, translation, classic=classic, notes=last.notes + passage.notes
            )
        else:
            joined.append(passage)
    return joined


def with_passages(line: str, bounds: list[int], passages: Sequence[Passage]) -> list[int]:
    """Sentence bounds such that each passage is one sentence, though it be a clause or several."""
    kept = set(bounds)
    for start, end, *_ in passages:
        kept -= set(bounds[bisect_right(bounds, start) : bisect_left(bounds, end)])
    for start, end, *_ in passages:
        kept.update(_cut_before(line, bounds, start))
        if letter := _FIRST_LETTER.search(line, end):
            kept.update(_cut_before(line, bounds, letter.start()))
    return sorted(kept)


def _cut_before(line: str, bounds: list[int], letter: int) -> Iterator[int]:
    """Unless a sentence starts with that letter anyway."""
    start = bounds[bisect_right(bounds, letter) - 1]
    if key_of(line[start:letter]) and (opening := _OPENING.search(line, max(start, letter - 4), letter)):
        yield opening.start()
