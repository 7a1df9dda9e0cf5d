"""The words of a sentence, and the sense that each has there. No translation is consulted."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from ..text.script import HAN, fold
from .context import context
from .headwords import headwords, senses_of
from .names import likely_names
from .senses import Sense
from .surnames import given_name

Span = tuple[int, int]
_RUN = re.compile(f"[{HAN}]+")
# In log odds. Two characters also meet by chance, and the network has learnt from the common cues already.
_SHORT_CUE, _LONG_CUE = 3.0, 8.0
# How often translators must keep a likely name's characters for it to be taken for one.
_OFTEN_KEPT = 0.25
# The chance that a sense needs to be given alone, and that two need together.
_ONE_SENSE, _TWO_SENSES = 0.7, 0.75
_DAY = re.compile("[甲乙丙丁戊己庚辛壬癸][子丑寅卯辰巳午未申酉戌亥]")


@cache
def _sizes() -> dict[str, list[int]]:
    """The lengths of the longer words that open with each two characters."""
    sizes: dict[str, set[int]] = {}
    for word in headwords():
        if len(word) > 1:
            sizes.setdefault(word[:2], set()).add(len(word))
    return {opening: sorted(found) for opening, found in sizes.items()}


def word_spans(text: str) -> Iterator[Span]:
    """Every stretch that the dictionary has, whether or not it is a word here."""
    words, sizes = headwords(), _sizes()
    for run in _RUN.finditer(text):
        for start in range(*run.span()):
            if text[start] in words:
                yield start, start + 1
            for size in sizes.get(text[start : start + 2], ()):
                if start + size <= run.end() and text[start : start + size] in words:
                    yield start, start + size


@cache
def _cues(word: str) -> list[tuple[str, int, int]]:
    """Longest first, each with the word's offset in it and the index of its sense."""
    found = [(cue, cue.find(word), index) for index, sense in enumerate(senses_of(word)) for cue in sense.cues]
    return sorted(found, key=lambda item: -len(item[0]))


def cued(text: str, start: int, end: int) -> dict[int, Span]:
    """The senses that the longest cues at this place call for, by index, each with where its cue stands.

    Title marks are a cue for every book of that name.
    """
    if text[start - 1 : start] == "《" and text.startswith(("》", "·"), end):
        senses = enumerate(senses_of(text[start:end]))
        if books := [index for index, sense in senses if sense.word_class == "专名" and "《" in sense.gloss]:
            return dict.fromkeys(books, (start - 1, end + 1))
    near = text[max(0, start - 6) : end + 6]
    found = [
        (index, (start - offset, start - offset + len(cue)))
        for cue, offset, index in _cues(text[start:end])
        if cue in near and offset <= start and text.startswith(cue, start - offset)
    ]
    return {index: (low, high) for index, (low, high) in found if high - low == found[0][1][1] - found[0][1][0]}


def order_odds(count: int) -> list[float]:
    """Senses come commonest first, which is all that is known of a word that the corpus lacks."""
    return [-1.5 * math.log(rank) for rank in range(1, count + 1)]


@cache
def _weights(word: str) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
    senses = senses_of(word)
    return context().vectors(word, senses), np.array([0, *order_odds(len(senses))])


class Use:
    """A word of the dictionary at one place in a text.

    Attributes:
        doubt: For a character, the chance that it is part of a name or of a word that is still current. For a longer
            word, the chance that its characters only happen to meet.
    """

    def __init__(self, text: str, span: Span, place: NDArray[np.float32]) -> None:
        self.span, self.word, self._text = span, text[slice(*span)], text
        vectors, offsets = _weights(self.word)
        own, *self._odds = (vectors @ place + offsets).tolist()
        self.doubt = 0.5 + math.tanh(own / 2) / 2

    def seen_from(self, place: NDArray[np.float32]) -> "Use":
        """With its senses weighed at another network's place, and the same doubt."""
        other = Use(self._text, self.span, place)
        other.doubt = self.doubt
        return other

    def cues(self) -> dict[int, Span]:
        return cued(self._text, *self.span)

    def ranked(self) -> list[tuple[Sense, float]]:
        """The senses with their chances, likeliest first."""
        return self._ranked

    @cached_property
    def _ranked(self) -> list[tuple[Sense, float]]:
        odds = list(self._odds)
        for index, (start, end) in self.cues().items():
            odds[index] += _LONG_CUE if end - start > 2 else _SHORT_CUE
        most = max(odds)
        weights = [math.exp(each - most) for each in odds]
        total = sum(weights)
        chances = [weight / total for weight in weights]
        return sorted(zip(senses_of(self.word), chances, strict=True), key=lambda item: -item[1])


def leading(chances: Sequence[float]) -> int:
    """How many senses to give: one, or two where neither clearly leads, or none where even those are a guess."""
    if chances[0] >= _ONE_SENSE:
        return 1
    return 2 if sum(chances[:2]) >= _TWO_SENSES else 0


def uses_at(text: str, spans: Sequence[Span]) -> list[Use]:
    """`text` is folded, and the dictionary has the word at each of `spans`."""
    if not spans:
        return []
    return [Use(text, span, place) for span, place in zip(spans, context().places(text, spans), strict=True)]


def words_in(text: str) -> list[Use]:
    """In order, and none overlapping another. `text` is folded."""
    uses = uses_at(text, list(word_spans(text)))
    characters = {use.span[0]: use for use in uses if len(use.word) == 1}
    longer = [use for use in uses if len(use.word) > 1 and _holds_together(use, characters)]
    words, taken = [], set[int]()
    for use in [*sorted(longer, key=lambda use: (-len(use.word), use.doubt)), *characters.values()]:
        if taken.isdisjoint(range(*use.span)):
            taken.update(range(*use.span))
            words.append(use)
    return sorted(words, key=lambda use: use.span)


def _holds_together(use: Use, characters: dict[int, Use]) -> bool:
    """A long cue for one of its characters may tie that to the words outside, as 为外人道 does in 不足为外人道."""
    if use.cues():
        return True
    start, end = use.span
    cues = [cue for at in range(start, end) if at in characters for cue in characters[at].cues().values()]
    is_parted = any(high - low > 2 and (low > start or high < end) and high - low > end - start for low, high in cues)
    return use.doubt < 0.5 and not is_parted


def name_offsets(text: str, words: Sequence[Use], known: Sequence[str] = ()) -> set[int]:
    """Where the names of people and days stand. `known` are full names that the text may shorten."""
    spans = [(each.offset, each.offset + len(each.surname + each.given)) for each in likely_names(text)]
    spans += [match.span() for name in known for match in re.finditer(re.escape(given_name(fold(name))), text)]
    translated = {use.span[0] for use in words if len(use.word) == 1 and use.doubt < _OFTEN_KEPT}
    spans = [span for span in spans if not translated.issuperset(range(*span))]
    return {at for span in [*spans, *(day.span() for day in _DAY.finditer(text))] for at in range(*span)}
