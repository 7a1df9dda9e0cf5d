"""The graph of every plausible alignment of a block.

Each node of the band is two vertices: `2 * node` inside a long gap, and `2 * node + 1` outside one.
Every edge leads to a higher vertex.
"""

from typing import NamedTuple

import numpy as np

from .band import Band, band_round_anchors
from .scoring import GAP_WEIGHTS, HEADING_GAP, PairScorer
from .side import Side
from .verse import VerseScorer, is_verse

PAIR, GAP, LONG_GAP_START, LONG_GAP_AT_END, LONG_GAP_STEP, FREE = range(6)
MERGES = np.array([*((1, k) for k in range(2, 10)), *((k, 1) for k in range(2, 7)), (2, 2), (2, 3), (3, 2)])
_MAX_REGRET = 6.0
_MAX_RATIO_DEVIATION = 4.0
_HOPELESS = -10.0


class Edges(NamedTuple):
    sources: np.ndarray
    targets: np.ndarray
    scores: np.ndarray
    kinds: np.ndarray

    def where(self, chosen: np.ndarray) -> "Edges":
        return Edges(*(column[chosen] for column in self))


class Lattice:
    def __init__(self, ancient: Side, modern: Side) -> None:
        self.ancient, self.modern = ancient, modern
        self.band, *anchors = band_round_anchors(ancient, modern)
        self.scorer = (VerseScorer if is_verse(ancient) else PairScorer)(ancient, modern, *anchors)
        self.start, self.end = 1, 2 * len(self.band) - 1
        groups = [self._pairs(), *self._gaps()]
        self.edges = Edges(*map(np.concatenate, zip(*groups, strict=True)))

    def corners(self, sources: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, ...]:
        """The top, bottom, left and right of each edge between two nodes."""
        rows, columns = self.band.rows, self.band.columns
        return rows[sources], rows[targets], columns[sources], columns[targets]

    def _pairs(self) -> Edges:
        """Score every 1:1 bead in the band, then merges only between the cuts that those leave plausible."""
        band = self.band
        targets = band.find(band.rows + 1, band.columns + 1)
        sources = np.flatnonzero(targets >= 0)
        targets = targets[sources]
        scores = self.scorer.score(*self.corners(sources, targets))
        regret = _regret(band, band.rows[sources], band.columns[sources], scores)
        merge_sources, merge_targets = self._merges(regret < _MAX_REGRET)
        scores = np.append(scores, self.scorer.score(*self.corners(merge_sources, merge_targets)))
        sources, targets = np.append(sources, merge_sources), np.append(targets, merge_targets)
        return Edges(2 * sources + 1, 2 * targets + 1, scores, np.full(len(scores), PAIR)).where(scores > _HOPELESS)

    def _merges(self, plausible: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        band, cuts = self.band, np.flatnonzero(plausible)
        targets = band.find(band.rows[cuts, None] + MERGES[:, 0], band.columns[cuts, None] + MERGES[:, 1])
        found = (targets >= 0) & plausible[targets]
        sources, targets = cuts[np.nonzero(found)[0]], targets[found]
        top, bottom, left, right = corners = self.corners(sources, targets)
        rows, columns = self.ancient.walls, self.modern.walls
        allowed = (rows[top] == rows[bottom - 1]) & (columns[left] == columns[right - 1])
        allowed &= np.abs(self.scorer.ratio_deviation(*self.scorer.lengths(*corners))) < _MAX_RATIO_DEVIATION
        return sources[allowed], targets[allowed]

    def _gaps(self) -> list[Edges]:
        band = self.band
        below = band.find(band.rows + 1, band.columns)
        down, across = np.flatnonzero(below >= 0), np.flatnonzero(band.columns < band.high[band.rows])
        inside, next_inside = 2 * np.append(down, across), 2 * np.append(below[down], across + 1)
        heading = np.append(self.ancient.headings[band.rows[down]], self.modern.headings[band.columns[across]])
        nodes = 2 * np.arange(len(band))
        # A preface or an afterword is likelier than a hole in the middle. The one at the end is repaid on leaving.
        starts = np.where(inside == 0, LONG_GAP_AT_END, LONG_GAP_START)
        weights = np.array([0, *GAP_WEIGHTS.values(), 0])
        leaving = np.where(nodes + 1 == self.end, weights[LONG_GAP_AT_END] - weights[LONG_GAP_START], 0)
        steps = np.full(len(inside), LONG_GAP_STEP)
        return [
            Edges(
                inside + 1,
                next_inside + 1,
                np.where(heading, HEADING_GAP, weights[GAP]),
                np.where(heading, FREE, GAP),
            ),
            Edges(inside + 1, next_inside, weights[starts], starts),
            Edges(inside, next_inside, weights[steps], steps),
            Edges(nodes, nodes + 1, leaving, np.full(len(nodes), FREE)),
        ]


def _regret(band: Band, rows: np.ndarray, columns: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each node, the evidence lost by cutting there between a nearby sentence and its best partner."""
    sides = []
    for own, other, count in ((rows, columns, band.rows[-1]), (columns, rows, band.columns[-1])):
        # A spare entry at the end serves the cuts before the first sentence and after the last.
        best, runner_up, partner = np.zeros(count + 1), np.zeros(count + 1), np.zeros(count + 1, int)
        np.maximum.at(best, own, scores)
        leads = scores == best[own]
        partner[own[leads]] = other[leads]
        np.maximum.at(runner_up, own, np.where(other == partner[own], 0, scores))
        # A lead counts for less where the runner-up is strong too, as in formulaic text.
        sides.append(((best - runner_up) ** 2 / np.maximum(best, 1), partner))
    total = np.zeros(len(band))
    cuts = band.rows, band.columns
    for (lead, partner), (_, chosen), cut, other_cut in zip(sides, sides[::-1], cuts, cuts[::-1], strict=True):
        # Part of a merge can look best beside a stranger, but the stranger then prefers someone else.
        lead = lead * (chosen[partner] == np.arange(len(lead)))
        total += lead[cut - 1] * (partner[cut - 1] >= other_cut) + lead[cut] * (partner[cut] < other_cut)
    return total
