"""A reviewer's corrections. Each replaces a few neighbouring beads, and every character stays in exactly one."""

from collections.abc import Sequence
from typing import NamedTuple

from ..text.sentences import every_clause_bound, sentence_bounds
from .beads import Bead, ReviewedBead

ANCIENT_SIDE, MODERN_SIDE = 0, 1


class Edit(NamedTuple):
    """The beads from `start` up to `stop` become `beads`."""

    start: int
    stop: int
    beads: list[Bead]


class _Cell(NamedTuple):
    text: str
    ids: tuple[int, ...]
    span: tuple[int, int]

    def join(self, after: "_Cell") -> "_Cell":
        if not (self.text and after.text):
            return after if after.text else self
        return _Cell(self.text + after.text, tuple(dict.fromkeys(self.ids + after.ids)), (self.span[0], after.span[1]))

    def cut(self, offset: int) -> tuple["_Cell", "_Cell"]:
        """A sentence that is cut in two has its id in both parts."""
        head, tail, (start, end) = self.text[:offset], self.text[offset:], self.span
        before, after = (max(1, len(sentence_bounds(part)) - 1) for part in (head, tail))
        head_ids = (self.ids[:before] if tail else self.ids) if head else ()
        first_of_tail = min(len(head_ids), max(0, len(self.ids) - after))
        return (
            _Cell(head, head_ids, (start, start + len(head) if tail else end)),
            _Cell(tail, self.ids[first_of_tail:] if tail else (), (end - len(tail) if head else start, end)),
        )

    def bounds(self, by_clause: bool) -> list[int]:
        return every_clause_bound(self.text) if by_clause else sentence_bounds(self.text)


def _cells(bead: Bead) -> list[_Cell]:
    return [
        _Cell(bead.ancient, bead.ancient_ids, bead.ancient_span),
        _Cell(bead.modern, bead.modern_ids, bead.modern_span),
    ]


def _edit(start: int, stop: int, *rows: Sequence[_Cell]) -> Edit:
    """What a reviewer has decided is no longer in doubt."""
    kept = (row for row in rows if row[0].text or row[1].text)
    return Edit(start, stop, [ReviewedBead(a.text, b.text, a.ids, b.ids, a.span, b.span, 1.0) for a, b in kept])


def accept(beads: Sequence[Bead], index: int) -> Edit | None:
    return None if isinstance(beads[index], ReviewedBead) else _edit(index, index + 1, _cells(beads[index]))


def merge_with_next(beads: Sequence[Bead], index: int) -> Edit | None:
    if index + 1 == len(beads):
        return None
    return _edit(index, index + 2, list(map(_Cell.join, _cells(beads[index]), _cells(beads[index + 1]))))


def unpair(beads: Sequence[Bead], index: int) -> Edit | None:
    ancient, modern = _cells(beads[index])
    if not (ancient.text and modern.text):
        return None
    return _edit(index, index + 1, *zip(ancient.cut(len(ancient.text)), modern.cut(0), strict=True))


def split(beads: Sequence[Bead], index: int, by_clause: bool = False) -> Edit | None:
    """After the first sentence of each side; or after the first clause, where neither has a second sentence."""
    cells = _cells(beads[index])
    bounds = [cell.bounds(by_clause) for cell in cells]
    if max(map(len, bounds)) <= 2:
        return None if by_clause else split(beads, index, True)
    parts = (cell.cut(ends[1] if cell.text else 0) for cell, ends in zip(cells, bounds, strict=True))
    return _edit(index, index + 1, *zip(*parts, strict=True))


def move(beads: Sequence[Bead], index: int, side: int, is_down: bool, by_clause: bool = False) -> Edit | None:
    """One side's last sentence to the next row, or its first to the row before. Past an end, a new row is made."""
    own, other = _cells(beads[index]), index + (1 if is_down else -1)
    if not own[side].text:
        return None
    exists = 0 <= other < len(beads)
    empty = [cell.cut(len(cell.text))[1] if is_down else cell.cut(0)[0] for cell in own]
    neighbour = _cells(beads[other]) if exists else empty
    head, tail = own[side].cut(own[side].bounds(by_clause)[-2 if is_down else 1])
    if is_down:
        own[side], neighbour[side] = head, tail.join(neighbour[side])
        return _edit(index, index + 1 + exists, own, neighbour)
    own[side], neighbour[side] = tail, neighbour[side].join(head)
    return _edit(index - exists, index + 1, neighbour, own)
