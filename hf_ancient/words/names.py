"""Who is meant by a given name: the full names that a document has had so far.

Histories name someone in full once, as 王玄谟, and from then on as 玄谟. Nothing marks a name in classical text, so
two small logistic models guess: whether a surname and what follows it are a name, and whether a later sentence is
shortening that name. tools/fit_names.py fits their weights.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from itertools import repeat
from typing import NamedTuple

from ..text.script import HAN, PRIVATE_USE, fold
from .surnames import COMPOUND, SURNAME

_MENTION = re.compile(f"(?=({SURNAME.pattern})([{HAN}{PRIVATE_USE}]{{1,2}}))")
_COMPOUND = frozenset(COMPOUND)
# In log odds. Less likely names are not remembered, which saves most of the work.
_WORTH_REMEMBERING = -5.5
# The log odds at which a name is taken for one without other evidence.
_LIKELY_NAME = -2.0
_MOST_NAMESAKES = 4
# The model that reads the terms learns to pass over the false ones, so it is shown unlikely ones too.
_LEAST_CHANCE = 0.04
_MOST_TERMS = 5
# A little lower, as sums in another order may round otherwise.
_LEAST_ODDS = math.log(_LEAST_CHANCE / (1 - _LEAST_CHANCE)) - 1e-6
# The kinds of feature of a place in a sentence, by the size of the given name there.
_PLACE_KINDS = {
    size: [f"use{size} {kind}" for kind in ("inside", "has", "given", "before", "after")]
    + ["use title", "use ahead", "use end"]
    for size in (1, 2)
}
_INSIDE = ("False False", "False True"), ("True False", "True True")


@cache
def _fitted_weights() -> dict[str, float]:
    return json.loads(files(__package__).joinpath("names.json").read_bytes())


def _by_kind(weights: Mapping[str, float]) -> dict[int, list[dict[str, float]]]:
    """The weights of _PLACE_KINDS by value, so that most features never need to be spelt out."""
    tables: dict[str, dict[str, float]] = defaultdict(dict)
    for feature, weight in weights.items():
        if feature.startswith("use"):
            use, kind, value = feature.split(" ", 2)
            tables[f"{use} {kind}"][value] = weight
    return {size: [tables[kind] for kind in kinds] for size, kinds in _PLACE_KINDS.items()}


@cache
def _fitted_by_kind() -> dict[int, list[dict[str, float]]]:
    return _by_kind(_fitted_weights())


class Mention(NamedTuple):
    """What may be a name, in full or shortened, at `offset` in a sentence."""

    surname: str
    given: str
    offset: int
    features: list[str]


def mentions(sentence: str, skipped: Container[int] = ()) -> Iterator[Mention]:
    """Not those whose surname starts and ends at `skipped` offsets."""
    text = f"^^{sentence}$$"
    for match in _MENTION.finditer(text):
        surname, start = match[1], match.start()
        if start - 2 in skipped and match.end(1) - 3 in skipped:
            continue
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
        features: Those that hold until a namesake is mentioned.
        standing: Their log odds.
    """

    written: str
    odds: float
    named_at: int
    mentions: int = 1
    features: list[str] = field(default_factory=list)
    standing: float = 0.0


class NameTracker:
    """Reads one document's sentences in order."""

    def __init__(self, weights: Mapping[str, float] | None = None) -> None:
        self._weights = _fitted_weights() if weights is None else weights
        self._by_kind = _fitted_by_kind() if weights is None else _by_kind(weights)
        self._people: dict[str, dict[str, _Person]] = {}
        self._unranked: set[str] = set()
        self._number = 0

    @cached_property
    def _recency(self) -> dict[int, list[float]]:
        return {size: [self.odds([f"use{size} named {order}"]) for order in range(32)] for size in (1, 2)}

    def odds(self, features: list[str]) -> float:
        return sum(map(self._weights.get, features, repeat(0.0)))

    def read(self, sentence: str) -> dict[str, float]:
        """The full names from earlier sentences that this one may be shortening, likeliest first, with the chances."""
        best: dict[str, tuple[float, Mention]] = {}
        for candidate in self.candidates(sentence, _LEAST_ODDS):
            chance = 1 / (1 + math.exp(-self.odds(candidate.features)))
            # 王玄 and 王玄谟 give the same surname to the same place.
            start = candidate.surname + candidate.given[0]
            if chance >= _LEAST_CHANCE and (start not in best or chance > best[start][0]):
                best[start] = chance, candidate
        ranked = sorted(best.values(), key=lambda item: -item[0])[:_MOST_TERMS]
        names = {self._people[found.given][found.surname].written: chance for chance, found in ranked}
        self.remember(sentence)
        return names

    def candidates(self, sentence: str, least_odds: float = -math.inf) -> Iterator[Mention]:
        """Each place where the sentence has the given name of someone named earlier."""
        sentence = fold(sentence)
        text = f"^^{sentence}$$"
        for start in range(2, len(text) - 2):
            for size in (1, 2):
                given = text[start : start + size]
                if given not in self._people:
                    continue
                if given in self._unranked:
                    self._rank(given)
                around = self._place_values(text, start, given)
                needed = least_odds - sum(map(dict.get, self._by_kind[size], around, repeat(0.0)))
                for surname, person in reversed(self._people[given].items()):
                    # No chapter that the weights were fitted to was longer.
                    order = min(11, (self._number - person.named_at).bit_length())
                    if person.standing + self._recency[size][order] >= needed and surname + given not in sentence:
                        odds, count, rank, family = person.features
                        place = map(" ".join, zip(_PLACE_KINDS[size], around, strict=True))
                        yield Mention(
                            surname, given, start - 2, [odds, f"use{size} named {order}", count, rank, *place, family]
                        )

    def _place_values(self, text: str, start: int, given: str) -> tuple[str, ...]:
        before, after = text[start - 1], text[start + len(given)]
        ahead, end = before + given[0], given[-1] + after
        inside = _INSIDE[ahead in self._people][end in self._people]
        has = "surname True" if before in self._people[given] else "surname False"
        return inside, has, given, before, after, text[start - 2 : start], ahead, end

    def _rank(self, given: str) -> None:
        self._unranked.remove(given)
        namesakes, size = self._people[given], len(given)
        rival = max([person.odds for person in namesakes.values()])
        for rank, (surname, person) in enumerate(reversed(namesakes.items())):
            person.features = [
                f"use{size} odds {math.floor(person.odds * 1.5)}",
                f"use{size} mentions {person.mentions.bit_length()}",
                f"use{size} rank {rank} {min(3, math.ceil(rival - person.odds))}",
                f"family {surname}",
            ]
            person.standing = self.odds(person.features)

    def remember(self, sentence: str) -> None:
        self._number += 1
        for surname, given, offset, features in mentions(fold(sentence)):
            # 曾子 is no full name of the 子 in 子曰.
            if given == "子" or (odds := self.odds(features)) < _WORTH_REMEMBERING:
                continue
            namesakes = self._people.setdefault(given, {})
            earlier = namesakes.pop(surname, None)
            person = namesakes[surname] = _Person(sentence[offset : offset + len(surname + given)], odds, self._number)
            if earlier:
                person.odds, person.mentions = max(odds, earlier.odds), earlier.mentions + 1
            if len(namesakes) > _MOST_NAMESAKES:
                del namesakes[min(namesakes, key=lambda other: namesakes[other].odds)]
            self._unranked.add(given)


def likely_names(sentence: str) -> list[Mention]:
    """The full names that the sentence alone makes likely."""
    odds = NameTracker().odds
    return [each for each in mentions(sentence) if odds(each.features) > _LIKELY_NAME]


def name_odds(word: str) -> float:
    """The log odds that a word which opens with a surname opens with a full name, from its characters alone."""
    odds = NameTracker().odds
    return max((odds(each.features) for each in mentions(f"，{word}曰") if each.offset == 1), default=-math.inf)
