"""Fit the constants in hf_ancient/alignment/scoring.py, by maximising the probability of gold alignments.

Usage: python tools/fit_aligner.py FOLDER, where FOLDER holds clean.jsonl and gaps.jsonl.
"""

import argparse
import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize

from hf_ancient.alignment import lattice as kinds
from hf_ancient.alignment.lattice import Edges, Lattice
from hf_ancient.alignment.scoring import GAP_WEIGHTS, PAIR_WEIGHTS
from hf_ancient.alignment.search import compact, gap_adjustment, near_best_edges, opens_gap, posteriors
from hf_ancient.alignment.side import build_side

# Not infinite, as some gold beads are wrong or have shapes that the lattice lacks.
COST_OF_DISAGREEING = 9.0
PULL_TO_START = 0.3


@dataclass
class Example:
    graph: Edges
    size: int
    features: np.ndarray
    disagrees: np.ndarray


def disagreement(lattice: Lattice, edges: Edges, gold: list[Any], strict: bool) -> np.ndarray:
    """With `strict`, a small gold pair must be matched whole; otherwise any tiling of it agrees."""
    homes = np.full(len(lattice.ancient) + 1, -1), np.full(len(lattice.modern) + 1, -2)
    whole = np.zeros(len(gold) + 1, int)
    for number, (rows, columns) in enumerate(gold):
        if rows and columns:
            homes[0][rows] = homes[1][columns] = number
            whole[number] = len(rows) + len(columns) if strict and len(rows) + len(columns) <= 5 else 0
    top, bottom, left, right = lattice.corners(edges.sources // 2, edges.targets // 2)
    home = homes[0][top]
    inside = (home == homes[0][bottom - 1]) & (home == homes[1][left]) & (home == homes[1][right - 1])
    inside &= (whole[home] == 0) | (whole[home] == bottom - top + right - left)
    skips_paired = ((bottom > top) & (home >= 0)) | ((right > left) & (homes[1][left] >= 0))
    return np.where(edges.kinds == kinds.PAIR, ~inside, skips_paired)


def example(source: list[str], target: list[str], gold: list[Any], strict: bool) -> Example | None:
    ancient, modern = build_side(source)[0], build_side(target)[0]
    if (len(ancient), len(modern)) != (len(source), len(target)):
        return None
    lattice = Lattice(ancient, modern)
    edges, lag = near_best_edges(lattice, 16)
    is_pair = edges.kinds == kinds.PAIR
    features = np.zeros((len(lag), len(PAIR_WEIGHTS) + len(GAP_WEIGHTS)))
    corners = lattice.corners(edges.sources[is_pair] // 2, edges.targets[is_pair] // 2)
    features[is_pair, : len(PAIR_WEIGHTS)] = lattice.scorer.features(*corners).T
    gaps = features[:, len(PAIR_WEIGHTS) :]
    gaps[:] = edges.kinds[:, None] == np.arange(kinds.GAP, kinds.FREE)
    gaps[(edges.kinds == kinds.FREE) & (edges.targets == lattice.end)] = [0, -1, 1, 0]
    adjustment = gap_adjustment(lattice, edges, lag)
    graph, size = compact(edges._replace(scores=adjustment * opens_gap(edges)))
    return Example(graph, size, features, disagreement(lattice, edges, gold, strict))


def loss(weights: np.ndarray, start: np.ndarray, examples: list[Example]) -> tuple[float, np.ndarray]:
    value, gradient = PULL_TO_START * np.sum((weights - start) ** 2), 2 * PULL_TO_START * (weights - start)
    for item in examples:
        scores = item.graph.scores + item.features @ weights
        for sign, penalty in ((1, 0), (-1, COST_OF_DISAGREEING * item.disagrees)):
            chances, total = posteriors(item.graph._replace(scores=scores - penalty), item.size)
            value += sign * total
            gradient += sign * chances @ item.features
    return value, gradient


def fit(clean: list[Any], gaps: list[Any]) -> dict[str, float]:
    # The Shiji is paired sentence by sentence, the other books by passage.
    found = [example(doc["source"], doc["target"], doc["gold"], False) for doc in clean + gaps]
    found += [example(doc["source"][:60], other["target"][:60], [], False) for doc, other in pairwise(clean)]
    examples = [item for item in found if item]
    start = np.array([*PAIR_WEIGHTS.values(), *GAP_WEIGHTS.values()])
    scale = 1 / np.maximum(1, np.abs(np.concatenate([item.features for item in examples])).max(0)) ** 0.7

    def scaled_loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = loss(point * scale, start, examples)
        return value, gradient * scale

    result = minimize(scaled_loss, start / scale, jac=True, method="L-BFGS-B", options={"maxiter": 50})
    return dict(zip([*PAIR_WEIGHTS, *GAP_WEIGHTS], (result.x * scale).round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    clean, gaps = (
        [json.loads(line) for line in (folder / name).read_bytes().splitlines()]
        for name in ("clean.jsonl", "gaps.jsonl")
    )
    print(json.dumps(fit(clean, gaps), indent=4))


if __name__ == "__main__":
    main()
