"""Clauses that the other side doesn't account for: omissions and additions.

The evidence is a table of which characters render which, in both directions (IBM Model 1). A small network weighs
it with the clause's length and place.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from ..text.script import HAN, PRIVATE_USE
from .comparing import Comparison
from .findings import Finding, Span
from .tables import tables

CLAUSE = re.compile(f'[{HAN}{PRIVATE_USE}\ufdd0-\ufddf\\w][^，。；：？！,;:?!\\n“”‘’「」『』"]*')
SIDES = ("ancient", "modern")
# How strongly a character is expected to be rendered at the same share of the way through the sentence.
_TENSION = 3.0
_UNEXPLAINED = 0.1


class Lexicon:
    """For each side, the chance of each of its characters given one of the other's. Id 0 is any rare character."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._codes = arrays["characters"]
        self.keys = [arrays[f"{side}_keys"].astype(np.int64).cumsum() for side in SIDES]
        self.chances = [arrays[f"{side}_chances"].astype(np.float32) for side in SIDES]
        self.frequencies = [arrays[f"{side}_frequencies"].astype(np.float32) for side in SIDES]
        self.fertilities = [arrays[f"{side}_fertilities"].astype(np.float32) for side in SIDES]

    def ids(self, codes: np.ndarray) -> np.ndarray:
        places = np.searchsorted(self._codes, codes).clip(max=len(self._codes) - 1)
        return places * (self._codes[places] == codes)

    def chance(self, side: int, ids: np.ndarray, given: np.ndarray) -> np.ndarray:
        wanted = ids[:, None] * len(self._codes) + given
        places = np.searchsorted(self.keys[side], wanted).clip(max=len(self.keys[side]) - 1)
        return self.chances[side][places] * (self.keys[side][places] == wanted)


@cache
def _lexicon() -> Lexicon:
    return Lexicon(tables())


class Evidence(NamedTuple):
    """One side's clauses, with a row of features for each."""

    spans: list[Span]
    features: np.ndarray


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)


def weigh_clauses(ancient: str, modern: str, lexicon: Lexicon | None = None) -> list[Evidence]:
    """For the ancient side and the modern one; nothing if either has no clause."""
    lexicon, texts = lexicon or _lexicon(), (ancient, modern)
    spans = [[clause.span() for clause in CLAUSE.finditer(text)] for text in texts]
    if not all(spans):
        return []
    codes = [code_points("".join(text[a:b] for a, b in side)) for text, side in zip(texts, spans, strict=True)]
    sizes = [np.array([end - start for start, end in side]) for side in spans]
    ids = [lexicon.ids(side) for side in codes]
    same = codes[0][:, None] == codes[1]
    places = [(np.arange(len(side)) + 0.5) / len(side) for side in codes]
    nearness = np.exp(-_TENSION * np.abs(places[0][:, None] - places[1]))
    links, shares, backgrounds = [], [], []
    for side, (copied, near) in enumerate(((same, nearness), (same.T, nearness.T))):
        chances = np.maximum(lexicon.chance(side, ids[side], ids[1 - side]), 0.5 * copied * (ids[side] == 0)[:, None])
        links.append(chances * near / near.sum(1, keepdims=True))
        backgrounds.append(_UNEXPLAINED * lexicon.frequencies[side][ids[side]])
        shares.append(links[side] / (links[side].sum(1) + backgrounds[side])[:, None])

    evidence = []
    for side, other in ((0, 1), (1, 0)):
        size, starts = sizes[side], np.cumsum(sizes[side]) - sizes[side]
        agreed = shares[side] * shares[other].T
        fertility = lexicon.fertilities[side][ids[side]]
        by_character = [
            np.log1p(links[side].sum(1) / backgrounds[side]),
            (same if side == 0 else same.T).any(1),
            agreed.sum(1),
            agreed.max(1) > 0.4,
            np.minimum(shares[other].sum(0), 2.5),
            fertility,
            -np.log(backgrounds[side]) * (1 - agreed.sum(1).clip(max=1)) / 10,
        ]
        sums = np.add.reduceat(np.stack(by_character, 1).astype(np.float32), starts)
        means = sums / size[:, None]
        # Which of the other side's clauses answer to each of these, and how far each of those is spoken for.
        pairing = np.add.reduceat(np.add.reduceat(agreed, starts), np.cumsum(sizes[other]) - sizes[other], 1)
        owned = pairing / (pairing.sum(0) + 0.3)
        orphans = pairing.sum(0) / sizes[other] < 0.08
        count, missing = len(size), fertility.sum() - len(codes[other])
        padded = np.pad(means[:, 2], 1, constant_values=0.5)
        by_clause = [
            np.log(size),
            np.arange(count) == 0,
            np.arange(count) == count - 1,
            padded[:-2],
            padded[2:],
            means[:, 2] - means[:, 2].min(),
            owned.max(1),
            np.log((owned @ sizes[other] + 1) / (sums[:, 5] + 1)),
            (missing / sums[:, 5]).clip(-3, 3),
            np.abs(missing - sums[:, 5]) / np.sqrt(len(codes[side])),
            [texts[side][end : end + 1] == "：" for _, end in spans[side]],
        ]
        whole = [
            np.log(count),
            np.clip(count - len(sizes[other]), -3, 3),
            np.log(len(codes[other]) / fertility.sum()),
            agreed.sum() / len(codes[side]),
            agreed.sum() / len(codes[other]),
            min(orphans.sum(), 3),
        ]
        features = np.column_stack([np.log1p(sums), means, *by_clause, np.tile(whole, (count, 1))])
        evidence.append(Evidence(spans[side], features.astype(np.float32)))
    return evidence


def stray_odds(side: int, features: np.ndarray, weights: Mapping[str, np.ndarray] | None = None) -> np.ndarray:
    """The log odds that each clause has no counterpart."""
    weights, name = weights or tables(), SIDES[side]
    values = features
    for layer in range(3):
        values = (np.maximum(values, 0) if layer else values) @ weights[f"{name}_w{layer}"] + weights[
            f"{name}_b{layer}"
        ]
    return values[:, 0]


def check_clauses(pair: Comparison) -> Iterator[Finding]:
    for side, (spans, features) in enumerate(weigh_clauses(pair.ancient, pair.modern)):
        for index in np.flatnonzero(stray_odds(side, features) > tables()["thresholds"][side]):
            span = spans[index]
            if side == 0:
                yield Finding("omission", span, pair.gap_in_modern(span[0]))
            else:
                yield Finding("addition", pair.gap_in_ancient(span[0]), span)
