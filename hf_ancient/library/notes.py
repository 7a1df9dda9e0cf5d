"""The words of a sentence that a modern reader would stumble on, each with its sense there and its reading."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..dates.sexagenary import GANZHI
from ..text.script import HAN, fold
from ..words.lexicon import LONGEST_WORD, Rendering, Word, find_word
from ..words.readings import has_own_reading, is_hard, is_uncommon, reading
from .keys import one_form
from .senses import sense_in

# Below this, few more of the dev poems' notes are found.
LEAST_DIFFICULTY = 0.01
# Characters that are one word so often are not explained singly; and so often, are surely a word.
_COMPOUND, _FIRM = 0.3, 0.5
# Where the translation shows no sense, the commonest is given only if it has this share.
_CLEAR_LEAD = 0.5
# A rendering with less than this share is as often a slip of the word alignment as a sense.
_LEAST_SHARE = 0.02
# A word that translators rendered so often is on every page, and the reader knows its usual reading.
_EVERYDAY = 12_000
# Editions explain such a word so often that its reading is worth giving, though its sense is unknown.
_OFTEN_NOTED = 0.2
_PARTICLES = set("的了着")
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
    last_first = sorted(notes, key=lambda note: note.span, reverse=True)
    once_each = {str(note): note for note in last_first if note.reading or note.sense}
    return sorted(once_each.values(), key=lambda note: note.span)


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
        elif (len(written) == 1 or (word and word.difficulty >= _OFTEN_NOTED)) and _is_hard_to_say(written):
            yield _Candidate(LEAST_DIFFICULTY if len(written) > 1 else 0, start, end, "")


def _likely(word: Word) -> list[Rendering]:
    least = _LEAST_SHARE * word.uses
    return [each for each in word.renderings if each.count >= least and each.text not in _PARTICLES]


def _sense(text: str, start: int, end: int, translation: str, word: Word) -> str:
    """Nothing for a word that a reader knows already, or where no sense is likely enough."""
    written, found = text[start:end], sense_in(text, start, end, translation, _likely(word))
    # The translation may have left a hard word as it was.
    if found in ("", written) and word.renderings[0].count >= _CLEAR_LEAD * word.uses:
        found = word.renderings[0].text
    is_known = word.uses >= _EVERYDAY and (
        reading(written, found) == reading(written) or not _is_hard_to_say(written, found)
    )
    return "" if is_known or _says_nothing(written, found, word) else found


def _says_nothing(written: str, sense: str, word: Word) -> bool:
    """害 as 危害, or 欲立 as 想立, still mean what they did. 臣愚 as 我 is only 臣."""
    parts = filter(None, map(find_word, written if len(written) > 1 and word.cohesion < _FIRM else ""))
    return (
        written == sense
        or (not set(written).isdisjoint(sense) and not _is_hard_to_say(written, sense))
        or any(sense == rendering.text for part in parts for rendering in _likely(part))
    )


def _is_hard_to_say(written: str, sense: str = "") -> bool:
    """Without a sense, which of a common character's readings is meant can't be told."""
    if not sense:
        return any(map(is_uncommon, written))
    return any(map(is_hard, written, reading(written, sense).split()))
