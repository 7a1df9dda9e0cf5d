"""`lookup`: what is known of one word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..text.reading import read_plain
from ..text.script import fold, has_han
from ..text.typography import ordinary_forms
from ..words.headwords import senses_of
from ..words.lexicon import Rendering, whole_renderings
from ..words.readings import readings
from ..words.senses import Sense
from ..words.uses import Span, uses_at
from .close_reading import read_closely
from .keys import one_form
from .matching import Row
from .memory import Memory, MemoryName, open_memory
from .senses import Rendered

_LONGEST, _LONGEST_CONTEXT = 20, 5000
_SEARCHED_PAIRS, _EXAMPLES_OF_A_SENSE, _MOST_NOTES = 5000, 2, 8
# A shorter sentence shows nothing of a word, and a longer one hides it.
_BEST_LENGTH = 14


@dataclass(frozen=True)
class Example:
    """`sense` is the one that it shows, and `rendering` the translator's word for it; None and "" if none fits."""

    rendering: str
    source: str
    translation: str
    book: str
    chapter: str
    sense: Sense | None = None


@dataclass(frozen=True)
class EditionNote:
    text: str
    book: str
    chapter: str


@dataclass(frozen=True)
class Entry:
    """
    Attributes:
        renderings: What the corpus's translators put for the word, commonest first.
        examples: From a memory, as are `notes`.
        senses: The dictionary's, which are model-written and model-reviewed. Commonest first, or with a context
            likeliest first.
        chances: With a context, that of each of `senses` there.
    """

    word: str
    readings: tuple[str, ...]
    renderings: tuple[Rendering, ...]
    examples: tuple[Example, ...] = ()
    notes: tuple[EditionNote, ...] = ()
    senses: tuple[Sense, ...] = ()
    chances: tuple[float, ...] = ()


def lookup(word: str, memory: MemoryName = None, context: str | None = None) -> Entry:
    """A classical word's senses and readings, and how translators rendered it, in either script.

    Args:
        memory: A corpus, a TMX file or a fetched corpus's name, for examples of each sense and the editions' notes.
        context: A sentence with the word. The sense that it has there, where it first stands, comes first.
    """
    for text in (word, "" if context is None else context):
        if not isinstance(text, str):
            raise TypeError(f"expected a string, and found {type(text).__name__}")
    word = ordinary_forms(word.strip())
    if not word or len(word) > _LONGEST or not all(map(has_han, word)):
        raise InputError(f"{word[:_LONGEST]!r} is no Chinese word; give up to {_LONGEST} characters, without marks")
    form = fold(word) if senses_of(fold(word)) or whole_renderings(fold(word)) else one_form(word)
    senses, chances = (senses_of(form), ()) if context is None else _in_context(word, form, context)
    sounds = tuple(dict.fromkeys(sense.reading for sense in senses)) or readings(word)
    entry = Entry(word, sounds, whole_renderings(form), senses=senses, chances=chances)
    if not (opened := open_memory(memory)):
        return entry
    notes = tuple(EditionNote(*note) for note in opened.notes_on(word, _MOST_NOTES))
    return replace(entry, examples=tuple(_examples(word, senses, opened)), notes=notes)


def _in_context(word: str, form: str, context: str) -> tuple[tuple[Sense, ...], tuple[float, ...]]:
    if len(context) > _LONGEST_CONTEXT:
        raise InputError(f"a context has at most {_LONGEST_CONTEXT:,} characters; give the word's own sentence")
    text = fold(ordinary_forms(read_plain(context).text))
    if (start := one_form(text).find(one_form(word))) < 0:
        raise InputError(f"the context lacks {word}; give a sentence that has it")
    if not senses_of(form):
        return (), ()
    text = text[:start] + form + text[start + len(form) :]
    (use,) = read_closely(text, uses_at(text, [(start, start + len(form))]))
    senses, chances = zip(*use.ranked(), strict=True)
    return senses, chances


def _examples(word: str, senses: Sequence[Sense], memory: Memory) -> Iterator[Example]:
    by_sense: dict[Sense | None, dict[str, tuple[str, Row]]] = {sense: {} for sense in (*senses, None)}
    for row in sorted(memory.with_word(word, _SEARCHED_PAIRS), key=lambda row: abs(len(row.source) - _BEST_LENGTH)):
        if (start := one_form(row.source).find(one_form(word))) >= 0:
            sense, rendering = _shown(fold(row.source), fold(row.target), (start, start + len(word)), senses)
            if len(by_sense[sense]) < _EXAMPLES_OF_A_SENSE:
                by_sense[sense].setdefault(row.source, (rendering, row))
    for sense, rows in by_sense.items():
        if sense or sum(map(len, by_sense.values())) <= 2 * _EXAMPLES_OF_A_SENSE:
            for rendering, row in rows.values():
                found = memory.published(row)
                yield Example(rendering, found.source, found.translation, found.book, found.chapter, sense)


def _shown(source: str, translation: str, span: Span, senses: Sequence[Sense]) -> tuple[Sense | None, str]:
    """The sense that the sentence suggests, if a cue or the translation bears it out, and the translator's word."""
    if not senses or source[slice(*span)] != senses[0].word:
        return None, ""
    (use,) = uses_at(source, [span])
    sense = use.ranked()[0][0]
    rendering = Rendered(source, translation).place(*span).match(sense)
    return (sense, rendering) if use.cues() or (rendering and use.doubt < 0.5) else (None, "")
