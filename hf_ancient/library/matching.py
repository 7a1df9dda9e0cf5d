"""Finding a memory's pairs in a text, wherever the text's own sentences end."""

import re
import sqlite3
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..words.rare_characters import rare_pattern
from .index import HEAD
from .keys import key_of, key_offsets

_PAUSE = re.compile(r"[，。；：？！,.;:?!…\s]")
# Stock openings stand in hundreds of chapters, and a later sentence will find the right one.
_MOST_CANDIDATES = 12
# A chain goes on past so many pairs that the text lacks, and so many letters that the memory lacks.
_SKIPPED_PAIRS, _SKIPPED_LETTERS = 3, 120


class Row(NamedTuple):
    id: int
    document: int
    source: str
    target: str


class Match(NamedTuple):
    """Pairs that follow each other, and their span from first letter to last."""

    start: int
    end: int
    rows: tuple[Row, ...]


class Matcher:
    """A chain is pairs of one document that the text has in order. Offsets count letters until the very end."""

    def __init__(self, database: sqlite3.Connection, text: str) -> None:
        self._database, self._text = database, text
        self._key, self._offsets = key_of(text), key_offsets(text)
        gaps = enumerate(pairwise(self._offsets), 1)
        inner = (at for at, (left, right) in gaps if right - left > 1 and _PAUSE.search(text, left + 1, right))
        self._pauses = {0, *inner, len(self._key)}

    def matches(self) -> list[Match]:
        chains: list[list[Match]] = []
        reached, followed = bytearray(len(self._key)), set[tuple[int, int]]()
        for start in sorted(self._pauses):
            if start + HEAD > len(self._key) or reached[start]:
                continue
            for row in self._rows("head = ? LIMIT ?", self._key[start : start + HEAD], _MOST_CANDIDATES):
                if (row.id, start) not in followed and self._key.startswith(key := key_of(row.source), start) and key:
                    seed = Match(start, start + len(key), (row,))
                    links = [*reversed(list(self._follow(seed, -1))), seed, *self._follow(seed, 1)]
                    followed.update((link.rows[0].id, link.start) for link in links)
                    chains.append(chain := self._between_pauses(links))
                    for match in chain:
                        reached[match.start : match.end] = b"\1" * (match.end - match.start)
        return [
            Match(self._offsets[start], self._offsets[end - 1] + 1, rows) for start, end, rows in self._best(chains)
        ]

    def _rows(self, condition: str, *values: object) -> list[Row]:
        query = f"SELECT id, document, source, target FROM pairs WHERE {condition}"
        return list(map(Row._make, self._database.execute(query, values)))

    def _follow(self, last: Match, step: int) -> Iterator[Match]:
        number, misses = last.rows[0].id, 0
        while misses <= _SKIPPED_PAIRS:
            number += step
            if not (rows := self._rows("id = ? AND document = ?", number, last.rows[0].document)):
                return
            key = key_of(rows[0].source)
            start = self._place(key, last, step) if key else None
            misses = misses + 1 if start is None else 0
            if start is not None:
                yield (last := Match(start, start + len(key), (rows[0],)))

    def _place(self, key: str, last: Match, step: int) -> int | None:
        """Next to `last`; or, as whole clauses, a little way from it."""
        beside = last.end if step > 0 else last.start - len(key)
        if beside >= 0 and _is_same(key, self._key[beside : beside + len(key)]):
            return beside
        # The shorter a pair is, the likelier it is to turn up by chance.
        reach = min(_SKIPPED_LETTERS, 2 * len(key) ** 2)
        low, high = (beside, beside + reach + len(key)) if step > 0 else (max(0, beside - reach), last.start)
        start = (self._key.find if step > 0 else self._key.rfind)(key, low, high)
        return start if self._pauses.issuperset((start, start + len(key))) else None

    def _between_pauses(self, links: list[Match]) -> list[Match]:
        """Pairs that meet inside a clause of the text are joined, and one that ends inside a clause is no match."""
        joined: list[Match] = []
        for link in links:
            if joined and joined[-1].end == link.start and link.start not in self._pauses:
                joined[-1] = Match(joined[-1].start, link.end, joined[-1].rows + link.rows)
            else:
                joined.append(link)
        return [match for match in joined if self._pauses.issuperset(match[:2])]

    def _best(self, chains: list[list[Match]]) -> list[Match]:
        """Histories copy each other, so the longest chain has the first choice."""
        taken, chosen = bytearray(len(self._key)), []
        for chain in sorted(chains, key=_letters, reverse=True):
            for match in chain if _letters(chain) >= HEAD else ():
                if taken.find(1, match.start, match.end) < 0:
                    taken[match.start : match.end] = b"\1" * (match.end - match.start)
                    chosen.append(match)
        return sorted(chosen)


def _letters(chain: list[Match]) -> int:
    return sum(match.end - match.start for match in chain)


def _is_same(first: str, second: str) -> bool:
    """Where the neighbours match, one rare character may be a variant that no table has. 不 for 必 is no variant."""
    if first == second or len(first) != len(second) or len(first) < HEAD:
        return first == second
    different = [one + other for one, other in zip(first, second, strict=True) if one != other]
    return len(different) == 1 and rare_pattern().search(different[0]) is not None
