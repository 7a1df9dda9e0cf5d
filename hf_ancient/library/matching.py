"""Finding translated passages in a text, wherever the text's own sentences end. For the memory and the classics."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, Protocol

from .keys import key_offsets

_PAUSE = re.compile(r"[，。；：？！,.;:?!…\s]|(?<=[曰云])[“‘「『]")
# A chain goes on past so many rows that the text lacks, and so many letters that the rows lack.
_SKIPPED_ROWS, _SKIPPED_LETTERS = 3, 120
# A letter that differs counts so much against a chain.
_COST_OF_A_DIFFERENCE = 2
# A shorter chain is found in any book by chance.
ENOUGH_LETTERS = 8


class Row(NamedTuple):
    """A stretch of an original with its translation. `keys` are its letters, in each reading that is known."""

    id: int
    document: int
    keys: tuple[str, ...]
    source: str
    target: str


class Link(NamedTuple):
    """A row's span in a text, and how many of its letters differ there."""

    start: int
    end: int
    row: Row
    differences: int = 0


class Match(NamedTuple):
    """Rows that follow each other, and their span from first letter to last."""

    start: int
    end: int
    links: tuple[Link, ...]

    @property
    def rows(self) -> list[Row]:
        return [link.row for link in self.links]


class Collection(Protocol):
    """`stretch` is how much longer or shorter a row may be in a text."""

    stretch: int

    def key(self, text: str) -> str:
        """A letter for each of `key_offsets`."""
        ...

    def seeds(self, key: str, start: int) -> Iterable[tuple[Row, int]]:
        """The rows that may hold the letters from `start` on, each with where it would begin."""
        ...

    def row(self, number: int, document: int) -> Row | None: ...

    def differences(self, known: str, found: str) -> int | None:
        """None if they are too many for `found` to be the same passage."""
        ...

    def stands_alone(self, rows: list[Row], letters: int) -> bool:
        """Whether rows with fewer than enough letters are a match when nothing else is on their line."""
        ...


class Matcher:
    """A chain is rows of one document that the text has in order. Offsets count letters until the very end."""

    def __init__(self, collection: Collection, text: str) -> None:
        self._collection, self._key, self._offsets = collection, collection.key(text), key_offsets(text)
        gaps = [
            (at, text[left:right]) for at, (left, right) in enumerate(pairwise(self._offsets), 1) if right - left > 1
        ]
        self._pauses = {0, *(at for at, gap in gaps if _PAUSE.search(gap)), len(self._key)}
        # Where a line or a quotation starts or ends.
        self._edges = {0, *(at for at, gap in gaps if re.search("[\n“”‘’「」『』]", gap)), len(self._key)}

    def matches(self) -> list[Match]:
        chains: list[list[Match]] = []
        reached, followed = bytearray(len(self._key) + 1), set[tuple[int, int, int]]()
        for pause in sorted(self._pauses):
            for row, start in () if reached[pause] else self._collection.seeds(self._key, pause):
                if (row.document, row.id, start) not in followed and (seed := self._beside(row, start, 1)):
                    links = [*reversed(list(self._follow(seed, -1))), seed, *self._follow(seed, 1)]
                    followed.update((row.document, link.row.id, link.start) for link in links)
                    if self._is_enough(chain := self._between_pauses(links)):
                        chains.append(chain)
                        for start, end, _ in chain:
                            reached[start:end] = b"\1" * (end - start)
        return [
            Match(*self._in_text(match), tuple(Link(*self._in_text(link), *link[2:]) for link in match.links))
            for match in self._best(chains)
        ]

    def _in_text(self, span: Match | Link) -> tuple[int, int]:
        return self._offsets[span.start], self._offsets[span.end - 1] + 1

    def _follow(self, last: Link, step: int) -> Iterator[Link]:
        number, misses = last.row.id, 0
        while misses <= _SKIPPED_ROWS and (row := self._collection.row(number := number + step, last.row.document)):
            edge = last.end if step > 0 else last.start
            link = self._beside(row, edge, step) or self._near(row, edge, step)
            misses = 0 if link else misses + 1
            if link:
                yield (last := link)

    def _beside(self, row: Row, edge: int, step: int) -> Link | None:
        """The row's best fit from `edge` on, or up to it if `step` is -1. Only a pause shows another length."""
        fits, stretch = [], self._collection.stretch
        for key in filter(None, row.keys):
            for length in range(max(1, len(key) - stretch), len(key) + stretch + 1):
                start, end = sorted((edge, far := edge + step * length))
                if 0 <= far <= len(self._key) and start >= 0 and (length == len(key) or far in self._pauses):
                    differences = self._collection.differences(key, self._key[start:end])
                    if differences is not None:
                        fits.append((differences + (far not in self._pauses) * 1.5, Link(start, end, row, differences)))
        return min(fits)[1] if fits else None

    def _near(self, row: Row, edge: int, step: int) -> Link | None:
        """As whole clauses, a little way from `edge`."""
        key = row.keys[0]
        # The shorter a row is, the likelier it is to turn up by chance.
        reach = min(_SKIPPED_LETTERS, 2 * len(key) ** 2) + len(key)
        start = (
            self._key.find(key, edge, edge + reach) if step > 0 else self._key.rfind(key, max(0, edge - reach), edge)
        )
        return (
            Link(start, start + len(key), row) if key and self._pauses.issuperset((start, start + len(key))) else None
        )

    def _between_pauses(self, links: list[Link]) -> list[Match]:
        """Rows that meet inside a clause of the text are joined, and one that ends inside a clause is no match."""
        joined: list[Match] = []
        for link in links:
            if joined and joined[-1].end == link.start and link.start not in self._pauses:
                joined[-1] = Match(joined[-1].start, link.end, (*joined[-1].links, link))
            else:
                joined.append(Match(link.start, link.end, (link,)))
        return [match for match in joined if self._pauses.issuperset(match[:2])]

    def _is_enough(self, chain: list[Match]) -> bool:
        if not chain or _score(chain) >= ENOUGH_LETTERS:
            return bool(chain)
        is_alone = {chain[0].start, chain[-1].end} <= self._edges and all(a.end == b.start for a, b in pairwise(chain))
        return is_alone and self._collection.stands_alone([row for match in chain for row in match.rows], _score(chain))

    def _best(self, chains: list[list[Match]]) -> list[Match]:
        """Books copy each other, so the longest chain has the first choice."""
        taken, chosen = bytearray(len(self._key)), []
        for chain in sorted(chains, key=_score, reverse=True):
            for match in chain:
                if taken.find(1, match.start, match.end) < 0:
                    taken[match.start : match.end] = b"\1" * (match.end - match.start)
                    chosen.append(match)
        return sorted(chosen)


def _score(chain: list[Match]) -> int:
    links = (link for match in chain for link in match.links)
    return sum(link.end - link.start - _COST_OF_A_DIFFERENCE * link.differences for link in links)
