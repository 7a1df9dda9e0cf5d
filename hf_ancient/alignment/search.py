"""The best path through a lattice, and how much of all paths' probability each of its steps has."""

from math import exp, inf, log, log1p

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from .beads import Link
from .lattice import GAP, LONG_GAP_START, PAIR, Edges, Lattice
from .verse import VerseScorer

_BEAM = 10.0
_CLEAR_MARGIN = 6.0
_GAPPY_RATE = 0.05
_PRIOR_GAPS = 0.02
# Below this a pair is more likely to mislead a reviewer than to help one.
MIN_PAIR_CONFIDENCE = 0.15
_MIN_VERSE_CONFIDENCE = 0.02


def _distances(
    sources: np.ndarray, targets: np.ndarray, costs: np.ndarray, start: int, size: int, limit: float
) -> np.ndarray:
    # Sorted here, as scipy's own conversion spends longer on checks than the search takes.
    order, firsts = np.argsort(sources, kind="stable"), np.zeros(size + 1, np.int32)
    np.cumsum(np.bincount(sources, minlength=size), out=firsts[1:])
    graph = csr_array((costs[order], targets[order].astype(np.int32), firsts), shape=(size, size))
    return dijkstra(graph, indices=start, limit=limit)


def near_best_edges(lattice: Lattice, beam: float) -> tuple[Edges, np.ndarray]:
    """The edges on paths within `beam` of the best, sorted by source, and how far behind each is."""
    edges, band = lattice.edges, lattice.band
    # Every path consumes all the text, so a toll on what an edge consumes changes no choice. It makes
    # the costs positive, as Dijkstra's search needs.
    consumed = lattice.ancient.offsets[band.rows] + lattice.modern.offsets[band.columns]
    potential = np.repeat(10.0 * consumed, 2)
    potential[1::2] += 10
    costs = potential[edges.targets] - potential[edges.sources] - edges.scores
    before = _distances(edges.sources, edges.targets, costs, lattice.start, len(potential), inf)
    # What each edge loses against the best way to its target. The search back then stays near the best path.
    with np.errstate(invalid="ignore"):
        loss = np.maximum(0, before[edges.sources] + costs - before[edges.targets])
    near = np.flatnonzero(loss < beam)
    after = _distances(edges.targets[near], edges.sources[near], loss[near], lattice.end, len(potential), beam)
    lag = loss + after[edges.targets]
    kept = np.flatnonzero(lag < beam)
    kept = kept[np.argsort(edges.sources[kept], kind="stable")]
    return edges.where(kept), lag[kept]


def sum_paths(sources: list[int], targets: list[int], scores: list[float], size: int) -> list[float]:
    """For each vertex, the log of the summed weight of the paths that reach it from the first source."""
    totals = [-inf] * size
    totals[sources[0]] = 0.0
    for source, target, score in zip(sources, targets, scores, strict=True):
        new, old = totals[source] + score, totals[target]
        if old == -inf:
            totals[target] = new
        else:
            totals[target] = old + log1p(exp(new - old)) if old > new else new + log1p(exp(old - new))
    return totals


def posteriors(edges: Edges, size: int) -> tuple[np.ndarray, float]:
    """The probability of each edge, and the log of the weight of all paths. Edges are sorted by source."""
    sources, targets, scores = (column.tolist() for column in edges[:3])
    forward = np.array(sum_paths(sources, targets, scores, size))
    # The last edge ends at the last vertex, and backwards every vertex is complete before it is used.
    backward = np.array(sum_paths(targets[::-1], sources[::-1], scores[::-1], size))
    total = forward[targets[-1]]
    return np.exp(forward[edges.sources] + edges.scores + backward[edges.targets] - total), total


def _best_path(edges: Edges, size: int) -> list[int]:
    sources, targets, scores = (column.tolist() for column in edges[:3])
    best, arrival = [-inf] * size, [-1] * size
    best[sources[0]] = 0.0
    for index, (source, target, score) in enumerate(zip(sources, targets, scores, strict=True)):
        if best[source] + score > best[target]:
            best[target], arrival[target] = best[source] + score, index
    path = [arrival[targets[-1]]]
    while (index := arrival[sources[path[-1]]]) >= 0:
        path.append(index)
    return path[::-1]


def opens_gap(edges: Edges) -> np.ndarray:
    return (edges.kinds == GAP) | (edges.kinds == LONG_GAP_START)


def gap_adjustment(lattice: Lattice, edges: Edges, lag: np.ndarray) -> float:
    """How much likelier than in a text with holes a gap is here, in nats, going by the clear gaps.

    In a complete translation a sentence that matches nothing is a free rendering, and should merge.
    """
    pairs, on_best = edges.kinds == PAIR, lag < 1e-6
    top, bottom, left, right = lattice.corners(edges.sources // 2, edges.targets // 2)
    gaps = on_best & (edges.kinds == GAP)
    clear = 0.0
    for starts, stops, size in ((top, bottom, len(lattice.ancient)), (left, right, len(lattice.modern))):
        # What it would cost to pair a sentence after all, as the first or the last of a bead.
        margin = np.full(size, _BEAM)
        np.minimum.at(margin, starts[pairs], lag[pairs])
        np.minimum.at(margin, stops[pairs] - 1, lag[pairs])
        skipped = np.unique(starts[gaps & (stops > starts)])
        clear += np.sum(1 / (1 + np.exp(2 * (_CLEAR_MARGIN - margin[skipped]))))
    rate = (clear + _PRIOR_GAPS) / (np.sum(pairs & on_best) + _PRIOR_GAPS / _GAPPY_RATE)
    return log(min(1, rate / _GAPPY_RATE))


def compact(edges: Edges) -> tuple[Edges, int]:
    """Number the vertices in use from 0, and count them."""
    used, numbers = np.unique(np.append(edges.sources, edges.targets), return_inverse=True)
    return edges._replace(sources=numbers[: len(edges.sources)], targets=numbers[len(edges.sources) :]), len(used)


def align_block(lattice: Lattice) -> tuple[list[Link], np.ndarray, np.ndarray]:
    """The pairs on the best path, then each ancient and each modern sentence's chance of having no partner."""
    edges, lag = near_best_edges(lattice, _BEAM)
    edges.scores[opens_gap(edges)] += gap_adjustment(lattice, edges, lag)
    graph, size = compact(edges)
    chances, _ = posteriors(graph, size)

    top, bottom, left, right = lattice.corners(edges.sources // 2, edges.targets // 2)
    path = np.array(_best_path(graph, size))
    path = path[(edges.kinds[path] == PAIR) & (chances[path] >= MIN_PAIR_CONFIDENCE)]
    if not len(path) and isinstance(lattice.scorer, VerseScorer):
        # A short poem can be rendered with hardly a shared character, so its likeliest pairs are worth showing.
        path = np.array(_best_path(graph._replace(scores=graph.scores - 100 * (graph.kinds != PAIR)), size))
        path = path[(edges.kinds[path] == PAIR) & (chances[path] >= _MIN_VERSE_CONFIDENCE)]
    columns = (column[path].tolist() for column in (top, bottom, left, right, chances.round(4)))
    paired = chances * (edges.kinds == PAIR)
    return (
        list(zip(*columns, strict=True)),
        _chance_unmatched(top, bottom, paired, len(lattice.ancient)),
        _chance_unmatched(left, right, paired, len(lattice.modern)),
    )


def _chance_unmatched(starts: np.ndarray, stops: np.ndarray, chances: np.ndarray, size: int) -> np.ndarray:
    covered = np.cumsum(np.bincount(starts, chances, size + 1) - np.bincount(stops, chances, size + 1))
    return np.clip(1 - covered[:-1], 0, 1).round(4)
