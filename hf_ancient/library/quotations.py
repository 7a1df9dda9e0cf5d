"""Passages of the classics in a reader's text, and `find_quotation`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from rapidfuzz.distance import LCSseq, Levenshtein

from ..errors import InputError
from ..text.reading import read_plain
from .fingerprints import NEGATIVE_LETTERS, fingerprint
from .keys import key_offsets
from .matching import Link, Match, Matcher, Row
from .notes import Note
from .shelves import SHORTEST_SEARCH, shelves

Span = tuple[int, int]
_NOTE = re.compile(r"(?P<word>[^ ：]+) ?(?P<reading>[^：]*)：(?P<sense>.*)")
_LONGEST_QUOTATION, _MOST_PLACES = 5000, 50
_ALONE, _INNER_PAUSE = re.compile("[^\n“”‘’「」『』]+"), re.compile("[，；：？！。](?=.)")
# The most by which a half's share of the original and its share of the translation may differ.
_LONGEST_HALF, _MOST_SKEW = 24, 0.15


@dataclass(frozen=True)
class Quotation:
    """A place in the classics, with our translation of it, which is model-written and model-reviewed.

    Attributes:
        book: Empty for a piece that is known by its title alone.
        notes: On its hard words, as 词：释义.
        differences: Where the reader's text differs from the one that we translated. An empty span lacks something.
    """

    book: str
    title: str
    author: str
    era: str
    translation: str
    notes: tuple[str, ...] = ()
    differences: tuple[Span, ...] = ()

    @property
    def place(self) -> str:
        return (
            f"《{self.book}·{self.title}》" if self.book not in ("", self.title) else f"{self.author}《{self.title}》"
        )


def _quotation(rows: Sequence[Row]) -> Quotation:
    piece = shelves().piece(rows[0].document)
    notes = tuple(note for row in rows for note in piece.units[row.id].notes)
    return Quotation(piece.book, piece.title, piece.author, piece.era, "".join(row.target for row in rows), notes)


def _edits(text: str, link: Link) -> Iterator[tuple[Span, bool]]:
    """Each difference, and whether it adds, drops or changes a negative."""
    part = text[link.start : link.end]
    found, offsets = fingerprint(part), [link.start + offset for offset in key_offsets(part)]
    known = min(link.row.keys, key=lambda key: Levenshtein.distance(key, found))
    for tag, start, end, low, high in Levenshtein.opcodes(found, known).as_list():
        if tag != "equal":
            stop = offsets[end - 1] + 1 if end else link.start
            turns = not NEGATIVE_LETTERS.isdisjoint(found[start:end] + known[low:high])
            yield (offsets[start] if end > start else stop, stop), turns


def quotation_at(text: str, match: Match) -> tuple[Quotation, bool]:
    """Also whether its translation can stand for the reader's text. It can't if a negative differs."""
    edits = [edit for link in match.links if link.differences for edit in _edits(text, link)]
    quotation = replace(_quotation(match.rows), differences=tuple(span for span, _ in edits))
    return quotation, not any(turns for _, turns in edits)


def notes_at(text: str, match: Match) -> Iterator[Note]:
    """Those whose words the reader's text has."""
    for link in match.links:
        part = text[link.start : link.end]
        letters, offsets, position = fingerprint(part), key_offsets(part), 0
        for note in map(_NOTE.fullmatch, shelves().piece(link.row.document).units[link.row.id].notes):
            assert note
            word = fingerprint(note["word"].partition("…")[0])
            # Notes are in order, so a word that recurs is the one after the last note.
            at = letters.find(word, position) if word in letters[position:] else letters.find(word)
            if at >= 0:
                start, end = link.start + offsets[at], link.start + offsets[at + len(word) - 1] + 1
                position = at + len(word)
                yield Note(text[start:end], (start, end), note["reading"], note["sense"])


def half_sentences(text: str) -> Iterator[Match]:
    """The first or last clause of a unit, alone on its line or in quotation marks, as 有朋自远方来 often is."""
    for alone in _ALONE.finditer(text):
        if len(alone[0]) > _LONGEST_HALF or len(letters := fingerprint(alone[0])) < SHORTEST_SEARCH:
            continue
        for (unit, *more), offset in islice(shelves().places(letters), _MOST_PLACES):
            half = None if more else _half(unit, offset, offset + len(letters))
            if half and shelves().stands_alone([half], len(letters)):
                offsets = key_offsets(alone[0])
                start, end = alone.start() + offsets[0], alone.start() + offsets[-1] + 1
                yield Match(start, end, (Link(start, end, half),))
                break


def _half(unit: Row, start: int, end: int) -> Row | None:
    """Only where the translation has a pause that the characters which it shares with the original all agree on."""
    key, target = unit.keys[0], unit.target
    cut = start or end
    # Cut after a negative, one half has lost it and the other is no clause.
    if (start == 0) == (end == len(key)) or key[cut - 1] in NEGATIVE_LETTERS:
        return None
    shared, fitting = LCSseq.similarity(key, fingerprint(target)), []
    for pause in _INNER_PAUSE.finditer(target):
        first, last = target[: pause.end()], target[pause.end() :]
        counts = LCSseq.similarity(key[:cut], fingerprint(first)), LCSseq.similarity(key[cut:], fingerprint(last))
        if sum(counts) == shared and min(counts) and abs(cut / len(key) - len(first) / len(target)) < _MOST_SKEW:
            fitting.append(last if start else first)
    # 黄冈之地多 stops short of 竹, which the translation has before the pause.
    beyond = key[start - 1] if start else key[end]
    if len(fitting) != 1 or (beyond in fingerprint(fitting[0]) and beyond not in key[start:end]):
        return None
    return unit._replace(keys=(key[start:end],), target=fitting[0])


def find_quotation(text: str) -> list[Quotation]:
    """Where in the classics a saying stands, and what it means there. The list is empty if it is in none.

    Script and punctuation don't matter. A translation covers the whole clauses that the saying is part of.
    """
    if not isinstance(text, str):
        raise TypeError(f"expected a string, and found {type(text).__name__}")
    if len(text) > _LONGEST_QUOTATION:
        raise InputError(f"a quotation has at most {_LONGEST_QUOTATION:,} characters; use translate for a longer text")
    plain = read_plain(text)
    if len(letters := fingerprint(plain.text)) < SHORTEST_SEARCH:
        raise InputError(f"{text!r} is too short to place; give at least {SHORTEST_SEARCH} characters, or use lookup")
    if exact := [_quotation(rows) for rows, _ in shelves().places(letters)]:
        return list(dict.fromkeys(exact))[:_MOST_PLACES]
    # With a variant, a slip or other words round it.
    links: dict[int, list[Link]] = {}
    for match in Matcher(shelves(), re.sub("[。？！]", "\n", plain.text)).matches():
        links.setdefault(match.rows[0].document, []).extend(match.links)
    found = (quotation_at(plain.text, Match(0, len(plain.text), tuple(each)))[0] for each in links.values())
    return [replace(each, differences=tuple(map(plain.raw_span, each.differences))) for each in found]
