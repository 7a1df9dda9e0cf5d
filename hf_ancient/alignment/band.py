"""The part of the grid that the search visits.

Node (row, column) is the cut after `row` ancient and `column` modern sentences.
"""

import numpy as np

from .anchors import find_anchors
from .side import Side

_WHOLE_GRID = 150
_REACH = 14


class Band:
    """Row `r` holds the columns from `low[r]` to `high[r]`. Nodes are numbered row by row."""

    def __init__(self, low: np.ndarray, high: np.ndarray) -> None:
        self.low, self.high = low, high
        widths = high - low + 1
        self.first = np.cumsum(widths) - widths
        self.rows = np.repeat(np.arange(len(low)), widths)
        self.columns = np.arange(len(self.rows)) - (self.first - low)[self.rows]

    def __len__(self) -> int:
        return len(self.rows)

    def find(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The number of each node, or -1 outside the band."""
        clipped = np.minimum(rows, len(self.low) - 1)
        low = self.low[clipped]
        inside = (rows == clipped) & (columns >= low) & (columns <= self.high[clipped])
        return np.where(inside, self.first[clipped] + columns - low, -1)


def band_round_anchors(ancient: Side, modern: Side) -> tuple[Band, np.ndarray, np.ndarray]:
    """Also return the anchors' rows and columns."""
    height, width = len(ancient), len(modern)
    rows, columns = find_anchors(ancient, modern, 2, min_votes=2)
    if height * width <= _WHOLE_GRID:
        return Band(np.zeros(height + 1, int), np.full(height + 1, width)), rows, columns

    # A chance anchor seldom has a neighbour on its own diagonal.
    near = (np.abs(np.diff(columns - rows)) <= 1) & (np.diff(rows) <= 4)
    trusted = np.zeros(len(rows), bool)
    trusted[1:] |= near
    trusted[:-1] |= near
    rows, columns = rows[trusted], columns[trusted]

    # Each row may reach back to the second anchor above it and on to the second below, so that one
    # false anchor can't shut out the right path.
    every_row = np.arange(height + 1)
    above = np.searchsorted(rows, every_row)
    low = np.concatenate([[0, 0], columns])[above]
    high = np.concatenate([columns + 1, [width, width]])[above + 1]

    # Far from any anchor, keep to a strip along the diagonal between the nearest two.
    top, bottom = np.append(-1, rows)[above], np.append(rows, height)[above]
    left, right = np.append(0, columns)[above], np.append(columns, width)[above]
    slope = (right - left) / (bottom - top)
    centre, reach = left + slope * (every_row - top), _REACH * np.maximum(slope, 1) + 1
    far = bottom - top > _REACH
    low = np.where(far, np.maximum(low, (centre - reach).astype(int)), low)
    high = np.where(far, np.minimum(high, (centre + reach).astype(int)), high)
    # Whatever the anchors, a path must lead from corner to corner.
    low[0] = 0
    low = np.minimum.accumulate(low[::-1])[::-1]
    high = np.maximum.accumulate(np.maximum(high, np.append(low[1:], width)))
    return Band(low, high), rows, columns
