"""Clauses that the other side doesn't account for: omissions and additions.

The evidence is a table of which characters render which, in both directions (IBM Model 1). A small network weighs
it with the clause's length and place.
"""

import re
import sys
from collections.abc import Mapping, Sequence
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
_PAGE_BITS = 4


class Lexicon:
    """For each side, the chance of each of its characters given one of the other's. Id 0 is any rare character."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._size = len(arrays["characters"])
        self._ids = np.zeros(sys.maxunicode + 1, np.int16)
        self._ids[arrays["characters"]] = np.arange(self._size)
        own, turned = (arrays[f"{side}_keys"].astype(np.int64).cumsum() for side in SIDES)
        keys = own, turned % self._size * self._size + turned // self._size
        # The whole table would take 100 MB and a search is slow, so it is in pages, the empty ones all page 0.
        self._pages = np.zeros((self._size**2 >> _PAGE_BITS) + 1, np.int32)
        self._pages[np.concatenate(keys) >> _PAGE_BITS] = 1
        used = np.flatnonzero(self._pages)
        self._pages[used] = np.arange(1, len(used) + 1) << _PAGE_BITS
        self._chances = np.zeros((len(used) + 1 << _PAGE_BITS, 2), np.float16)
        for side, name in enumerate(SIDES):
            self._chances[self._places(keys[side]), side] = arrays[f"{name}_chances"]
        self.frequencies = [arrays[f"{side}_frequencies"].astype(np.float32) for side in SIDES]
        self.fertilities = [arrays[f"{side}_fertilities"].astype(np.float32) for side in SIDES]

    def _places(self, keys: np.ndarray) -> np.ndarray:
        return self._pages[keys >> _PAGE_BITS] + (keys & (1 << _PAGE_BITS) - 1)

    def ids(self, codes: np.ndarray) -> np.ndarray:
        return self._ids[codes].astype(np.int64)

    def chances(self, ancient_ids: np.ndarray, modern_ids: np.ndarray) -> np.ndarray:
        """A row for each side."""
        return self._chances.take(self._places(ancient_ids * self._size + modern_ids), 0).T


@cache
def _lexicon() -> Lexicon:
    return Lexicon(tables())


class Evidence(NamedTuple):
    """One side's clauses, with the number of the pair and a row of features for each."""

    pairs: list[int]
    spans: list[Span]
    features: np.ndarray


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)


class _Side:
    """The clauses of one side of many pairs, end to end. `counts` and `lengths` are by pair, and `sizes` by clause."""

    def __init__(self, texts: Sequence[str], lexicon: Lexicon) -> None:
        found = [(number, clause) for number, text in enumerate(texts) for clause in CLAUSE.finditer(text)]
        self.spans = [clause.span() for _, clause in found]
        self.before_colon = [texts[number].startswith("：", clause.end()) for number, clause in found]
        self.codes = code_points("".join([clause[0] for _, clause in found]))
        self.ids = lexicon.ids(self.codes)
        self.sizes = np.array([end - start for start, end in self.spans])
        self.pair_of_clause = np.array([number for number, _ in found])
        self.clause_of_character = np.arange(len(found)).repeat(self.sizes)
        self.counts, self.lengths = np.bincount(self.pair_of_clause), self.by_pair(self.sizes).astype(np.int64)
        self.places = (_ranges(0, self.lengths) + 0.5) / self.lengths.repeat(self.lengths)

    def by_pair(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.pair_of_clause, values)


def _starts(sizes: np.ndarray) -> np.ndarray:
    return sizes.cumsum() - sizes


def _ranges(starts: np.ndarray | int, sizes: np.ndarray) -> np.ndarray:
    return np.arange(sizes.sum()) + (starts - _starts(sizes)).repeat(sizes)


def _grid(heights: np.ndarray, widths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The row and column of each cell, in blocks of these shapes along a diagonal."""
    sizes = widths.repeat(heights)
    return np.arange(len(sizes)).repeat(sizes), _ranges(_starts(widths).repeat(heights), sizes)


def weigh_clauses(pairs: Sequence[tuple[str, str]], lexicon: Lexicon | None = None) -> list[Evidence]:
    """For the ancient side and the modern one, of the pairs that have a clause on both; nothing if none has."""
    lexicon = lexicon or _lexicon()
    numbers = [number for number, pair in enumerate(pairs) if all(map(CLAUSE.search, pair))]
    if not numbers:
        return []
    old, new = sides = [_Side([pairs[number][side] for number in numbers], lexicon) for side in (0, 1)]
    # A cell is an ancient character with a modern one of the same pair.
    cells = rows, columns = _grid(old.lengths, new.lengths)
    nearness = np.exp(-_TENSION * np.abs(old.places[rows] - new.places[columns]))
    reaches = [np.bincount(characters, nearness) for characters in cells]
    same, chances = old.codes[rows] == new.codes[columns], lexicon.chances(old.ids[rows], new.ids[columns])
    linked = np.flatnonzero(same | (chances[0] != 0) | (chances[1] != 0))
    cells, nearness, same = (rows[linked], columns[linked]), nearness[linked], same[linked]
    totals, shares, backgrounds = [], [], []
    for side, (own, characters) in enumerate(zip(sides, cells, strict=True)):
        chance = np.maximum(chances[side][linked], 0.5 * (same & (own.ids[characters] == 0)))
        links = chance * nearness / reaches[side][characters]
        totals.append(np.bincount(characters, links, len(own.ids)))
        backgrounds.append(_UNEXPLAINED * lexicon.frequencies[side][own.ids])
        shares.append(links / (totals[side] + backgrounds[side])[characters])
    agreed = shares[0] * shares[1]
    # Which of the other side's clauses answer to each clause, on a grid of clauses.
    clauses = _grid(old.counts, new.counts)
    row_starts = _starts(np.bincount(clauses[0]))
    row, column = old.clause_of_character[cells[0]], new.clause_of_character[cells[1]]
    pairing = np.bincount((row_starts - clauses[1][row_starts])[row] + column, agreed, len(clauses[0]))

    evidence = []
    for side, (own, other) in enumerate(((old, new), (new, old))):
        copies, agreement, firm, claims = (
            np.bincount(cells[side], values, len(own.ids)) for values in (same, agreed, agreed > 0.4, shares[1 - side])
        )
        by_character = [
            np.log1p(totals[side] / backgrounds[side]),
            copies > 0,
            agreement,
            firm > 0,
            np.minimum(claims, 2.5),
            lexicon.fertilities[side][own.ids],
            -np.log(backgrounds[side]) * (1 - np.minimum(agreement, 1)) / 10,
        ]
        sums = np.add.reduceat(np.array(by_character, np.float32), _starts(own.sizes), 1)
        features = _clause_features(own, other, sums, pairing, clauses[side], clauses[1 - side])
        evidence.append(Evidence([numbers[pair] for pair in own.pair_of_clause.tolist()], own.spans, features))
    return evidence


def _clause_features(
    own: _Side, other: _Side, sums: np.ndarray, pairing: np.ndarray, ours: np.ndarray, theirs: np.ndarray
) -> np.ndarray:
    """`sums` are of the characters' features. `pairing` is how far each clause in `ours` suits one in `theirs`."""
    means, pair, place = sums / own.sizes, own.pair_of_clause, _ranges(0, own.counts)
    spoken_for = np.bincount(theirs, pairing)
    owned = pairing / (spoken_for + 0.3)[theirs]
    most_owned = np.zeros(len(pair))
    np.maximum.at(most_owned, ours, owned)
    agreement, fertility = own.by_pair(sums[2]), own.by_pair(sums[5])
    missing, is_first, is_last = (fertility - other.lengths)[pair], place == 0, place == own.counts[pair] - 1
    padded = np.concatenate([[0.5], means[2], [0.5]])
    by_clause = [
        np.log(own.sizes),
        is_first,
        is_last,
        np.where(is_first, 0.5, padded[:-2]),
        np.where(is_last, 0.5, padded[2:]),
        means[2] - np.minimum.reduceat(means[2], _starts(own.counts))[pair],
        most_owned,
        np.log((np.bincount(ours, owned * other.sizes[theirs]) + 1) / (sums[5] + 1)),
        (missing / sums[5]).clip(-3, 3),
        np.abs(missing - sums[5]) / np.sqrt(own.lengths)[pair],
        own.before_colon,
    ]
    whole = [
        np.log(own.counts),
        (own.counts - other.counts).clip(-3, 3),
        np.log(other.lengths / fertility),
        agreement / own.lengths,
        agreement / other.lengths,
        np.minimum(other.by_pair(spoken_for / other.sizes < 0.08), 3),
    ]
    return np.concatenate([np.log1p(sums), means, np.array(by_clause), np.array(whole)[:, pair]], dtype=np.float32).T


def stray_odds(side: int, features: np.ndarray, weights: Mapping[str, np.ndarray] | None = None) -> np.ndarray:
    """The log odds that each clause has no counterpart."""
    weights, name = weights or tables(), SIDES[side]
    values = features
    for layer in range(3):
        values = (np.maximum(values, 0) if layer else values) @ weights[f"{name}_w{layer}"] + weights[
            f"{name}_b{layer}"
        ]
    return values[:, 0]


def check_clauses(pairs: Sequence[Comparison]) -> list[list[Finding]]:
    """For each pair. NumPy's calls cost more than the work on one sentence, so many are best weighed at once."""
    findings: list[list[Finding]] = [[] for _ in pairs]
    for side, (numbers, spans, features) in enumerate(weigh_clauses([(pair.ancient, pair.modern) for pair in pairs])):
        for index in np.flatnonzero(stray_odds(side, features) > tables()["thresholds"][side]):
            number, span = numbers[index], spans[index]
            if side == 0:
                findings[number].append(Finding("omission", span, pairs[number].gap_in_modern(span[0])))
            else:
                findings[number].append(Finding("addition", pairs[number].gap_in_ancient(span[0]), span))
    return findings
