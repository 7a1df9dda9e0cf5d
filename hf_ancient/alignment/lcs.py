"""The paper's aligner: the beads whose longest common subsequences add up to the most (its equation 3)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from .anchors import cut_into_blocks
from .beads import Link
from .side import build_side

# In the order that wins ties.
_PAIRS = [(1, 1), *(shape for k in range(2, 6) for shape in ((1, k), (k, 1)))]
_EXACT_CELLS = 250_000
_BLOCK = 100


def align_lcs(ancient: Sequence[str], modern: Sequence[str]) -> list[Link]:
    """Exact up to 500 sentences a side. Longer texts are first cut at anchors, to keep the time linear."""
    corners = [(0, 0), (len(ancient), len(modern))]
    if len(ancient) * len(modern) > _EXACT_CELLS:
        (old, rows), (new, columns) = build_side(ancient), build_side(modern)
        rows, columns = np.append(rows, len(ancient)), np.append(columns, len(modern))
        corners[1:1] = [
            (int(rows[row]), int(columns[column])) for row, column in cut_into_blocks(old, new, _BLOCK)[1:-1]
        ]
    return [
        (top + row, top + row + height, left + column, left + column + width, None)
        for (top, left), (bottom, right) in pairwise(corners)
        for row, column, height, width in _best_pairs(ancient[top:bottom], modern[left:right])
    ]


def _runs(sentences: Sequence[str], size: int) -> list[str]:
    return ["".join(sentences[start : start + size]) for start in range(len(sentences) - size + 1)]


def _best_pairs(ancient: Sequence[str], modern: Sequence[str]) -> list[tuple[int, int, int, int]]:
    overlaps = {
        (height, width): cdist(_runs(ancient, height), _runs(modern, width), scorer=LCSseq.similarity, dtype=np.int32)
        for height, width in _PAIRS
        if height <= len(ancient) and width <= len(modern)
    }
    best = np.zeros((len(ancient) + 1, len(modern) + 1), np.int32)
    for row in range(1, len(ancient) + 1):
        best[row] = best[row - 1]
        for (height, width), overlap in overlaps.items():
            if height <= row:
                np.maximum(
                    best[row, width:],
                    best[row - height, :-width] + overlap[row - height],
                    out=best[row, width:],
                )
        np.maximum.accumulate(best[row], out=best[row])

    pairs = []
    row, column = len(ancient), len(modern)
    while row and column:
        for (height, width), overlap in overlaps.items():
            start = row - height, column - width
            if min(start) >= 0 and best[start] + overlap[start] == best[row, column]:
                pairs.append((*start, height, width))
                row, column = start
                break
        else:
            row, column = (row - 1, column) if best[row - 1, column] == best[row, column] else (row, column - 1)
    return pairs[::-1]
