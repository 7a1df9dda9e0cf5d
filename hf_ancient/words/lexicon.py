"""How translators rendered each classical word. tools/fit_lexicon.py counts it in aligned pairs."""

import lzma
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from .headwords import senses_of
from .modern_words import is_one_word
from .senses import equivalents

FILE_NAME = "lexicon.tsv.xz"
LONGEST_WORD = 4


class Rendering(NamedTuple):
    text: str
    count: int  # type: ignore[assignment]


class Word(NamedTuple):
    """
    Attributes:
        difficulty: The chance that an edition gives it a note.
        cohesion: How often its characters, standing together, are this one word.
        renderings: Commonest first.
    """

    difficulty: float
    cohesion: float
    renderings: Sequence[Rendering]

    @property
    def uses(self) -> int:
        return sum(rendering.count for rendering in self.renderings)


def word_line(word: str, entry: Word) -> str:
    renderings = (f"{text} {count}" for text, count in entry.renderings)
    return "\t".join([word, f"{entry.difficulty:.2g}", f"{entry.cohesion:.1f}", *renderings]) + "\n"


@cache
def _lines() -> dict[str, str]:
    text = lzma.decompress(files(__package__).joinpath(FILE_NAME).read_bytes()).decode()
    return dict(line.split("\t", 1) for line in text.splitlines())


def find_word(folded: str) -> Word | None:
    if (line := _lines().get(folded)) is None:
        return None
    difficulty, cohesion, *renderings = line.split("\t")
    counts = [Rendering(text, int(count)) for text, count in map(str.split, renderings)]
    return Word(float(difficulty), float(cohesion), counts)


def whole_renderings(folded: str) -> tuple[Rendering, ...]:
    """Without the word alignment's fragments, such as 他退休, which hold a piece of the sentence round the word."""
    glossed = {each for sense in senses_of(folded) for each in equivalents(sense.gloss)} | {folded}
    renderings = word.renderings if (word := find_word(folded)) else ()
    return tuple(each for each in renderings if each.text in glossed or is_one_word(each.text))
