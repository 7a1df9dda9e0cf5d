"""Negatives that one side has and the other lacks."""

import re
from collections.abc import Iterator

import numpy as np

from .comparing import Comparison
from .findings import Finding
from .tables import rates

_NEGATIVES = tuple(
    re.compile(f"[{words}]|(?<![乙丁己已辛癸])未") for words in ("不无非弗勿莫毋罔靡否匪", "不没无非别勿莫否")
)
# What may also stand for a negative of the other side, but is too often something else to be missed itself.
_WEAK = re.compile("[亡微蔑末岂难罢止免盍叵何安焉]"), re.compile("难(?!道)|[免禁拒缺忘]|何必")
_DOUBLE = re.compile("[无莫靡罔]不|[无莫]非")
_FURTHEST = 12
# How often translators must keep such a negative for its loss to be reported, and how rarely they add one.
_USUALLY_KEPT, _USUALLY_GIVEN = 0.72, 0.965


def context_keys(text: str, offset: int) -> list[str]:
    """From the least particular to the most."""
    return [text[offset], f"<{text[max(0, offset - 1) : offset + 1]}", text[offset : offset + 2]]


def _cheapest_pairs(costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns, each used once. Mostly no two want the same partner, and scipy is slow to import."""
    rows = np.flatnonzero((costs < 0).any(1))
    columns = costs[rows].argmin(1) if len(rows) else rows
    if len(set(columns.tolist())) == len(columns):
        return rows, columns
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment(costs)


def negatives(pair: Comparison) -> Iterator[tuple[int, int, bool]]:
    """Each negative's side (0 is ancient) and offset, and whether the other side has one of its own there."""
    texts = pair.ancient, pair.modern
    strong = [
        [found.start() for found in pattern.finditer(text)] for pattern, text in zip(_NEGATIVES, texts, strict=True)
    ]
    if not any(strong):
        return
    old, new = (
        [*sure, *(found.start() for found in pattern.finditer(text))]
        for sure, pattern, text in zip(strong, _WEAK, texts, strict=True)
    )
    costs = np.zeros((len(old), len(new)))
    for row, offset in enumerate(old):
        for column, place in enumerate(new):
            weak = (row >= len(strong[0])) + (column >= len(strong[1]))
            # A weak word that the other side has too is only a copy.
            word, other = (
                (pair.ancient[offset], pair.modern) if row >= len(strong[0]) else (pair.modern[place], pair.ancient)
            )
            if weak < 2 and not (weak and word in other):
                distance = abs(pair.in_modern(offset) - place) + 6 * weak
                costs[row, column] = min(0, distance - _FURTHEST - len(pair.modern) / 8)
    rows, columns = _cheapest_pairs(costs)
    real = costs[rows, columns] < 0
    for side, matched in enumerate((rows[real], columns[real])):
        yield from ((side, offset, index in matched) for index, offset in enumerate(strong[side]))


def _rate(side: int, text: str, offset: int) -> float:
    """不过, 无不 and 未几 are often rightly translated with no negative, and 不久 renders 寻."""
    table, (alone, *contexts) = rates(("kept", "given")[side]), context_keys(text, offset)
    before, after = (table.get(key, table.get(alone, 0.0)) for key in contexts)
    return min(after, (before + after) / 2)


def check_negation(pair: Comparison) -> Iterator[Finding]:
    for side, offset, is_matched in negatives(pair):
        # Two together say "all", and may rightly go together.
        if is_matched or _DOUBLE.search((pair.ancient, pair.modern)[side], max(0, offset - 1), offset + 2):
            continue
        if side == 0 and _rate(0, pair.ancient, offset) >= _USUALLY_KEPT:
            yield Finding("negation", (offset, offset + 1), pair.gap_in_modern(offset))
        elif side == 1 and _rate(1, pair.modern, offset) >= _USUALLY_GIVEN:
            yield Finding("negation", pair.gap_in_ancient(offset), (offset, offset + 1))
