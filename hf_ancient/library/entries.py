"""`lookup`: what is known of one word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..errors import InputError
from ..text.script import fold, has_han
from ..text.typography import ordinary_forms
from ..words.lexicon import Rendering, find_word
from ..words.readings import readings
from .keys import one_form
from .memory import Memory, MemoryName, open_memory
from .senses import sense_in

_LONGEST = 20
_SEARCHED_PAIRS, _EXAMPLES_OF_A_SENSE, _MOST_NOTES = 5000, 2, 8
# A shorter sentence shows nothing of a word, and a longer one hides it.
_BEST_LENGTH = 14


@dataclass(frozen=True)
class Example:
    """`rendering` is the sense that it shows; "" if the lexicon has none that fits."""

    rendering: str
    source: str
    translation: str
    book: str
    chapter: str


@dataclass(frozen=True)
class EditionNote:
    text: str
    book: str
    chapter: str


@dataclass(frozen=True)
class Entry:
    """`renderings` are commonest first. `examples` and `notes` come from a memory."""

    word: str
    readings: tuple[str, ...]
    renderings: tuple[Rendering, ...]
    examples: tuple[Example, ...] = ()
    notes: tuple[EditionNote, ...] = ()


def lookup(word: str, memory: MemoryName = None) -> Entry:
    """A classical word's readings and how translators rendered it, in either script.

    Args:
        memory: A corpus, a TMX file or a fetched corpus's name, for examples of each sense and the editions' notes.
    """
    if not isinstance(word, str):
        raise TypeError(f"expected a string, and found {type(word).__name__}")
    word = ordinary_forms(word.strip())
    if not word or len(word) > _LONGEST or not all(map(has_han, word)):
        raise InputError(f"{word[:_LONGEST]!r} is no Chinese word; give up to {_LONGEST} characters, without marks")
    known = find_word(fold(word)) or find_word(one_form(word))
    renderings = tuple(known.renderings) if known else ()
    sounds = tuple(filter(None, readings(word)))
    if not (opened := open_memory(memory)):
        return Entry(word, sounds, renderings)
    notes = tuple(EditionNote(*note) for note in opened.notes_on(word, _MOST_NOTES))
    return Entry(word, sounds, renderings, tuple(_examples(word, renderings, opened)), notes)


def _examples(word: str, renderings: Sequence[Rendering], memory: Memory) -> Iterator[Example]:
    by_sense: dict[str, list] = {rendering.text: [] for rendering in renderings} | {"": []}
    for row in sorted(memory.with_word(word, _SEARCHED_PAIRS), key=lambda row: abs(len(row.source) - _BEST_LENGTH)):
        start = one_form(row.source).find(one_form(word))
        if start >= 0:
            rows = by_sense[sense_in(fold(row.source), start, start + len(word), fold(row.target), renderings)]
            if len(rows) < _EXAMPLES_OF_A_SENSE and all(row.source != other.source for other in rows):
                rows.append(row)
    for sense, rows in by_sense.items():
        if sense or sum(map(len, by_sense.values())) <= 2 * _EXAMPLES_OF_A_SENSE:
            for found in map(memory.published, rows):
                yield Example(sense, found.source, found.translation, found.book, found.chapter)
