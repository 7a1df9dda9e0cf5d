"""The words of a sentence that a modern reader would stumble on, each with its sense there and its reading."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..dates.sexagenary import GANZHI
from ..text.lexicon import LONGEST_WORD, Word, find_word
from ..text.rare_characters import rare_pattern
from ..text.script import HAN, fold
from .keys import one_form
from .readings import has_own_reading, reading
from .senses import sense_in

# Tuned on the dev poems, to pick at most twice as many words as their editions do.
LEAST_DIFFICULTY = 0.03
# Characters that are one word so often are not explained singly.
_COMPOUND = 0.3
# Where the translation shows no sense, the commonest is given only if it has this share.
_CLEAR_LEAD = 0.5
_RUN = re.compile(f"[{HAN}]+")


@dataclass(frozen=True)
class Note:
    """
    Attributes:
        span: Where `word` stands in the source.
        reading: Pinyin, a syllable for each character.
        sense: "" where only the reading is hard, as in a name.
        from_edition: `sense` is the note of the memory's edition.
    """

    word: str
    span: tuple[int, int]
    reading: str
    sense: str
    from_edition: bool = False

    def __str__(self) -> str:
        return " ".join(filter(None, (self.word, self.reading))) + f"：{self.sense}" * bool(self.sense)


class _Candidate(NamedTuple):
    priority: float
    start: int
    end: int
    sense: str
    from_edition: bool = False


def find_notes(source: str, translation: str, glosses: Mapping[str, str] = {}, names: Sequence[str] = ()) -> list[Note]:
    """In order. `glosses` are an edition's, by the words' keys, and `names` are those that the source may shorten."""
    text, taken, notes = fold(source), set[int](), []
    candidates = [*_from_edition(one_form(source), glosses), *_from_lexicon(text, fold(translation), names)]
    for _, start, end, sense, from_edition in sorted(candidates, reverse=True):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            word = source[start:end]
            notes.append(Note(word, (start, end), reading(word, sense), sense, from_edition))
    return sorted((note for note in notes if note.reading or note.sense), key=lambda note: note.span)


def _from_edition(text: str, glosses: Mapping[str, str]) -> Iterator[_Candidate]:
    for word, gloss in glosses.items():
        if (start := text.find(word)) >= 0:
            yield _Candidate(3 + 1 / len(word), start, start + len(word), gloss, True)


def _from_lexicon(text: str, translation: str, names: Sequence[str]) -> Iterator[_Candidate]:
    spans = [
        (start, end)
        for run in _RUN.finditer(text)
        for start in range(*run.span())
        for end in range(start + 1, min(start + LONGEST_WORD, run.end()) + 1)
    ]
    words = {span: word for span in spans if (word := find_word(text[slice(*span)]))}
    compounds = [span for span, word in words.items() if span[1] - span[0] > 1 and word.cohesion >= _COMPOUND]
    compounds += [day.span() for day in GANZHI.finditer(text)]
    for start, end in spans:
        written, word, sense = text[start:end], words.get((start, end)), ""
        is_part = any(low <= start and end <= high and high - low > end - start for low, high in compounds)
        is_name = any(written in fold(name) and fold(name) in translation for name in names)
        if word and word.difficulty >= LEAST_DIFFICULTY and not is_part and not is_name:
            sense = _sense(text, start, end, translation, word)
        if word and sense:
            yield _Candidate(word.difficulty + 2 * has_own_reading(written), start, end, sense)
        elif has_own_reading(written):
            yield _Candidate(1 + end - start, start, end, "")
        elif rare_pattern().fullmatch(written):
            yield _Candidate(0, start, end, "")


def _sense(text: str, start: int, end: int, translation: str, word: Word) -> str:
    """Nothing for a word that is simply itself, or where no sense is likely enough."""
    written = text[start:end]
    found = sense_in(text, start, end, translation, word.renderings)
    if found and found != written:
        return found
    # The translation may have left a hard word as it was.
    first, total = word.renderings[0], sum(rendering.count for rendering in word.renderings)
    return first.text if first.count >= _CLEAR_LEAD * total and first.text != written else ""
