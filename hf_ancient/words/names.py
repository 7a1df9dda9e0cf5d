"""Who is meant by a given name: the full names that a document has had so far.

Histories name someone in full once, as 王玄谟, and from then on as 玄谟. Nothing marks a name in classical text, so
two small logistic models guess: whether a surname and what follows it are a name, and whether a later sentence is
shortening that name. tools/fit_names.py fits their weights.
"""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ..text.script import HAN, PRIVATE_USE, fold
from .surnames import COMPOUND, SURNAME

_MENTION = re.compile(f"(?=({SURNAME.pattern})([{HAN}{PRIVATE_USE}]{{1,2}}))")
_COMPOUND = frozenset(COMPOUND)
# In log odds. Less likely names are not remembered, which saves most of the work.
_WORTH_REMEMBERING = -5.5
_MOST_NAMESAKES = 4
# The model that reads the terms learns to pass over the false ones, so it is shown unlikely ones too.
_LEAST_CHANCE = 0.04
_MOST_TERMS = 5


@cache
def _fitted_weights() -> dict[str, float]:
    return json.loads(files(__package__).joinpath("names.json").read_bytes())


class Mention(NamedTuple):
    """What may be a name, in full or shortened, at `offset` in a sentence."""

    surname: str
    given: str
    offset: int
    features: list[str]


def mentions(sentence: str) -> Iterator[Mention]:
    text = f"^^{sentence}$$"
    for match in _MENTION.finditer(text):
        surname, start = match[1], match.start()
        if text[start - 1 : start + 1] in _COMPOUND:  # 诸葛亮 is no 葛亮.
            continue
        for size in range(1, len(match[2]) + 1):
            given, end = match[2][:size], match.end(1) + size
            features = [
                f"name{size}",
                f"surname {surname}",
                f"first{size} {given[0]}",
                f"last{size} {given[-1]}",
                f"start {surname}{given[0]}",
                f"before {text[start - 1]}",
                f"ahead {text[start - 1]}{surname}",
                f"title {text[start - 2 : start]}",
                f"after{size} {text[end]}",
                f"following {text[end : end + 2]}",
                f"end {given[-1]}{text[end]}",
            ]
            yield Mention(surname, given, start - 2, features)


@dataclass
class _Person:
    """
    Attributes:
        written: The full name in the document's own script.
        odds: The log odds that this is a name, from its likeliest mention.
        named_at: The number of the last sentence with the full name.
    """

    written: str
    odds: float
    named_at: int
    mentions: int = 1


def _order(count: float) -> int:
    return int(count).bit_length()


class NameTracker:
    """Reads one document's sentences in order."""

    def __init__(self, weights: Mapping[str, float] | None = None) -> None:
        self._weights = _fitted_weights() if weights is None else weights
        self._people: dict[str, dict[str, _Person]] = {}
        self._number = 0

    def odds(self, features: list[str]) -> float:
        return sum([self._weights.get(feature, 0.0) for feature in features])

    def read(self, sentence: str) -> dict[str, float]:
        """The full names from earlier sentences that this one may be shortening, likeliest first, with the chances."""
        best: dict[str, tuple[float, Mention]] = {}
        for candidate in self.candidates(sentence):
            chance = 1 / (1 + math.exp(-self.odds(candidate.features)))
            # 王玄 and 王玄谟 give the same surname to the same place.
            start = candidate.surname + candidate.given[0]
            if chance >= _LEAST_CHANCE and (start not in best or chance > best[start][0]):
                best[start] = chance, candidate
        ranked = sorted(best.values(), key=lambda item: -item[0])[:_MOST_TERMS]
        names = {self._people[found.given][found.surname].written: chance for chance, found in ranked}
        self.remember(sentence)
        return names

    def candidates(self, sentence: str) -> Iterator[Mention]:
        """Each place where the sentence has the given name of someone named earlier."""
        sentence = fold(sentence)
        text = f"^^{sentence}$$"
        for start in range(2, len(text) - 2):
            for size in (1, 2):
                given = text[start : start + size]
                for rank, (surname, person) in enumerate(reversed(self._people.get(given, {}).items())):
                    if surname + given not in sentence:
                        features = self._use_features(text, start, size, person, rank)
                        yield Mention(surname, given, start - 2, [*features, f"family {surname}"])

    def _use_features(self, text: str, start: int, size: int, person: _Person, rank: int) -> list[str]:
        given, end = text[start : start + size], start + size
        before, after = text[start - 1], text[end]
        rival = max(other.odds for other in self._people[given].values())
        return [
            f"use{size} odds {math.floor(person.odds * 1.5)}",
            f"use{size} named {_order(self._number - person.named_at)}",
            f"use{size} mentions {_order(person.mentions)}",
            f"use{size} rank {rank} {min(3, math.ceil(rival - person.odds))}",
            f"use{size} inside {before + given[0] in self._people} {given[-1] + after in self._people}",
            f"use{size} has surname {before in self._people[given]}",
            f"use{size} given {given}",
            f"use{size} before {before}",
            f"use{size} after {after}",
            f"use title {text[start - 2 : start]}",
            f"use ahead {before}{given[0]}",
            f"use end {given[-1]}{after}",
        ]

    def remember(self, sentence: str) -> None:
        self._number += 1
        for surname, given, offset, features in mentions(fold(sentence)):
            if (odds := self.odds(features)) < _WORTH_REMEMBERING:
                continue
            namesakes = self._people.setdefault(given, {})
            earlier = namesakes.pop(surname, None)
            person = namesakes[surname] = _Person(sentence[offset : offset + len(surname + given)], odds, self._number)
            if earlier:
                person.odds, person.mentions = max(odds, earlier.odds), earlier.mentions + 1
            if len(namesakes) > _MOST_NAMESAKES:
                del namesakes[min(namesakes, key=lambda other: namesakes[other].odds)]
