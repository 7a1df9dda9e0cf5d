"""Sentence pairs that share rare character sequences. They keep the search near the right path."""

from bisect import bisect_right
from itertools import pairwise

import numpy as np

from .side import Side

_INDEX_BITS = 21
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_LARGEST_THIN_BLOCK = 500_000


def _tagged_grams(side: Side, size: int, tag: int) -> np.ndarray:
    """Each n-gram as one integer that sorts by its hash, then by side, then by sentence."""
    count = max(0, len(side.codes) - size + 1)
    grams = side.codes[:count].astype(np.uint64)
    for shift in range(1, size):
        grams <<= 16
        grams |= side.codes[shift : shift + count]
    grams *= _MIXER
    grams &= ~np.uint64((2 << _INDEX_BITS) - 1)
    owners = np.repeat(np.arange(len(side), dtype=np.uint32), np.diff(side.offsets))
    grams |= owners[:count] | np.uint32(tag << _INDEX_BITS)
    return grams[owners[:count] == owners[size - 1 :]]


def _votes(ancient: Side, modern: Side, size: int) -> np.ndarray:
    """One vote, `row * len(modern) + column`, for each n-gram that can be paired off by counting."""
    grams = np.concatenate([_tagged_grams(ancient, size, 0), _tagged_grams(modern, size, 1)])
    grams.sort()
    owners = grams.astype(np.uint32) & np.uint32((1 << _INDEX_BITS) - 1)
    grams >>= _INDEX_BITS
    # Runs of one n-gram on one side. An ancient run is followed by its modern one, if it has one.
    bounds = np.concatenate([[0], np.flatnonzero(grams[1:] != grams[:-1]) + 1, [len(grams)]])
    shared = np.flatnonzero((grams[bounds[1:-1]] ^ grams[bounds[1:-1] - 1]) == 1)
    left, middle, right = bounds[shared], bounds[shared + 1], bounds[shared + 2]
    # As often on both sides: the k-th goes with the k-th. Once and twice: with either.
    equal = middle - left == right - middle
    counts = (middle - left)[equal]
    rows = np.repeat(left[equal] - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    uneven = right - left == 3
    columns = np.concatenate([rows + np.repeat(counts, counts), middle[uneven], right[uneven] - 1])
    rows = np.concatenate([rows, left[uneven], middle[uneven] - 1])
    return owners[rows].astype(np.int64) * len(modern) + owners[columns]


def _longest_chain(columns: list[int]) -> list[int]:
    """The indices of a longest subsequence that never falls."""
    tails: list[int] = []
    ranks = []
    for column in columns:
        rank = bisect_right(tails, column)
        tails[rank : rank + 1] = (column,)
        ranks.append(rank)
    chain, wanted = [], len(tails) - 1
    for index in reversed(range(len(ranks))):
        if ranks[index] == wanted:
            chain.append(index)
            wanted -= 1
    return chain[::-1]


def find_anchors(ancient: Side, modern: Side, size: int, min_votes: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows (ancient sentences) and columns (modern ones) of a chain of anchors, both in order."""
    cells, votes = np.unique(_votes(ancient, modern, size), return_counts=True)
    rows, columns = np.divmod(cells[votes >= min_votes], max(1, len(modern)))
    chain = _longest_chain(columns.tolist())
    return rows[chain], columns[chain]


def cut_into_blocks(ancient: Side, modern: Side, size: int) -> list[tuple[int, int]]:
    """Corners, first to last, of blocks of about `size` sentences a side that can be aligned apart."""
    end = (len(ancient), len(modern))
    if max(end) <= size:
        return [(0, 0), end]
    rows, columns = find_anchors(ancient, modern, 3, 1)
    # Chance doesn't put three anchors in a row on a diagonal.
    diagonal = (np.diff(rows) == 1) & (np.diff(columns) == 1)
    safe = np.flatnonzero(diagonal[1:] & diagonal[:-1]) + 1
    candidates = [*zip(rows[safe].tolist(), columns[safe].tolist(), strict=True), end]
    corners = [(0, 0)]
    for here, after in pairwise(candidates):
        if max(after[0] - corners[-1][0], after[1] - corners[-1][1]) > size:
            corners.append(here)
    blocks = pairwise([*corners, end])
    return [(0, 0), *(corner for start, stop in blocks for corner in _even_cuts(start, stop, size))]


def _even_cuts(start: tuple[int, int], stop: tuple[int, int], size: int) -> list[tuple[int, int]]:
    """Divide a stretch without anchors along its diagonal, so that its cost stays linear."""
    height, width = stop[0] - start[0], stop[1] - start[1]
    if max(height, width) <= 2 * size or (height + 1) * (width + 1) <= _LARGEST_THIN_BLOCK:
        return [stop]
    parts = -(-max(height, width) // size)
    return [(start[0] + height * k // parts, start[1] + width * k // parts) for k in range(1, parts + 1)]
