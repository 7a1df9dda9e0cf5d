"""Fit the aligner's constants, by maximising the probability of gold alignments.

python -m tools.fit_aligner DATA            # those of hf_ancient/alignment/scoring.py
python -m tools.fit_aligner DATA --verse    # those of verse.py
python -m tools.fit_aligner DATA --folds 4  # tiled F1 with constants that have not seen the document
"""

import argparse
import json
import lzma
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize

from benchmarks.common import gold_documents, print_table
from hf_ancient.alignment import lattice as kinds
from hf_ancient.alignment.accuracy import accuracy
from hf_ancient.alignment.aligner import align_quietly
from hf_ancient.alignment.lattice import Edges, Lattice
from hf_ancient.alignment.layout import lay_out_text
from hf_ancient.alignment.scoring import GAP_WEIGHTS, PAIR_WEIGHTS
from hf_ancient.alignment.search import compact, gap_adjustment, near_best_edges, opens_gap, posteriors
from hf_ancient.alignment.side import Side, build_side
from hf_ancient.alignment.verse import VERSE_WEIGHTS, is_verse
from hf_ancient.corpus.filters import wording

# Not infinite, as some gold beads are wrong or have shapes that the lattice lacks.
COST_OF_DISAGREEING = 9.0
PULL_TO_START = 0.3


@dataclass
class Example:
    graph: Edges
    size: int
    features: np.ndarray
    disagrees: np.ndarray


def disagreement(lattice: Lattice, edges: Edges, gold: list[Any]) -> np.ndarray:
    """Any tiling of a gold pair agrees with it."""
    homes = np.full(len(lattice.ancient) + 1, -1), np.full(len(lattice.modern) + 1, -2)
    for number, (rows, columns) in enumerate(gold):
        if rows and columns:
            homes[0][rows] = homes[1][columns] = number
    top, bottom, left, right = lattice.corners(edges.sources // 2, edges.targets // 2)
    home = homes[0][top]
    inside = (home == homes[0][bottom - 1]) & (home == homes[1][left]) & (home == homes[1][right - 1])
    skips_paired = ((bottom > top) & (home >= 0)) | ((right > left) & (homes[1][left] >= 0))
    return np.where(edges.kinds == kinds.PAIR, ~inside, skips_paired)


def line_disagreement(lattice: Lattice, edges: Edges, lines: list[tuple[range, range]]) -> np.ndarray:
    """Only some lines have gold, and each may be a part of a pair. The translations skip no single sentence."""
    top, bottom, left, right = lattice.corners(edges.sources // 2, edges.targets // 2)
    wrong = edges.kinds == kinds.GAP
    for rows, columns in lines:
        touched = [
            (low < each.stop) & (high > np.maximum(low, each.start))
            for each, low, high in ((rows, top, bottom), (columns, left, right))
        ]
        # Otherwise one pair for the whole poem would agree with everything.
        wrong |= (touched[0] != touched[1]) | (touched[0] & (bottom - top > len(rows)))
    return wrong


def prose_example(source: list[str], target: list[str], gold: list[Any]) -> Example | None:
    ancient, modern = build_side(source)[0], build_side(target)[0]
    if (len(ancient), len(modern)) != (len(source), len(target)) or is_verse(ancient):
        return None
    return example(ancient, modern, lambda lattice, edges: disagreement(lattice, edges, gold))


def verse_example(work: dict[str, Any], translated: dict[str, Any]) -> Example | None:
    """With another work's translation, every pair is wrong."""
    sides, places = [], []
    for side, text in enumerate((work["ancient"], translated["modern"])):
        layout = lay_out_text(text)
        built, kept = build_side(sentences := layout.sentences(), layout.asides, layout.headings)
        wordings = [wording(sentences[index]) for index in kept]
        ends, whole = list(accumulate(map(len, wordings))), "".join(wordings)
        spans = [(whole.find(line), len(line)) for line in (wording(pair[side]) for pair in work["gold"])]
        places.append(
            [
                range(bisect_right(ends, at), bisect_right(ends, at + size - 1) + 1) if at >= 0 else range(0)
                for at, size in spans
            ]
        )
        sides.append(built)
    lines = [(rows, columns) for rows, columns in zip(*places, strict=True) if rows and columns]
    if not (is_verse(sides[0]) and len(sides[1])):
        return None
    if work is not translated:
        return example(sides[0], sides[1], lambda _, edges: edges.kinds == kinds.PAIR)
    return (
        example(sides[0], sides[1], lambda lattice, edges: line_disagreement(lattice, edges, lines)) if lines else None
    )


def example(ancient: Side, modern: Side, judge: Callable[[Lattice, Edges], np.ndarray]) -> Example:
    lattice = Lattice(ancient, modern)
    count = len(lattice.scorer.weights)
    edges, lag = near_best_edges(lattice, 16)
    is_pair = edges.kinds == kinds.PAIR
    features = np.zeros((len(lag), count + len(GAP_WEIGHTS)))
    corners = lattice.corners(edges.sources[is_pair] // 2, edges.targets[is_pair] // 2)
    features[is_pair, :count] = lattice.scorer.features(*corners).T
    gaps = features[:, count:]
    gaps[:] = edges.kinds[:, None] == np.arange(kinds.GAP, kinds.FREE)
    gaps[(edges.kinds == kinds.FREE) & (edges.targets == lattice.end)] = [0, -1, 1, 0]
    adjustment = gap_adjustment(lattice, edges, lag)
    graph, size = compact(edges._replace(scores=adjustment * opens_gap(edges)))
    return Example(graph, size, features, judge(lattice, edges))


def loss(weights: np.ndarray, start: np.ndarray, examples: list[Example]) -> tuple[float, np.ndarray]:
    value, gradient = PULL_TO_START * np.sum((weights - start) ** 2), 2 * PULL_TO_START * (weights - start)
    for item in examples:
        scores = item.graph.scores + item.features @ weights
        for sign, penalty in ((1, 0), (-1, COST_OF_DISAGREEING * item.disagrees)):
            chances, total = posteriors(item.graph._replace(scores=scores - penalty), item.size)
            value += sign * total
            gradient += sign * chances @ item.features
    return value, gradient


def fit_prose(clean: list[Any], gaps: list[Any], start: dict[str, float]) -> dict[str, float]:
    found = [prose_example(doc["source"], doc["target"], doc["gold"]) for doc in clean + gaps]
    found += [prose_example(doc["source"][:60], other["target"][:60], []) for doc, other in pairwise(clean)]
    return fit([item for item in found if item], start)


def fit_verse(path: Path) -> dict[str, float]:
    works = [work for work in map(json.loads, lzma.decompress(path.read_bytes()).splitlines()) if work["gold"]]
    found = [verse_example(work, work) for work in works] + [verse_example(*pair) for pair in pairwise(works[::8])]
    # Gold lines never show a gap, so gaps cost what they do in prose.
    return fit([item for item in found if item], VERSE_WEIGHTS | GAP_WEIGHTS, fixed=len(GAP_WEIGHTS))


def cross_validate(sets: list[list[Any]], folds: int) -> list[float]:
    """Each fit starts from nought. Only the candidate beads that it chooses among come from today's constants."""
    today, results = PAIR_WEIGHTS | GAP_WEIGHTS, [list[Any]() for _ in sets]
    for fold in range(folds):
        clean, gaps = ([doc for number, doc in enumerate(docs) if number % folds != fold] for docs in sets)
        use(fit_prose(clean, gaps, dict.fromkeys(today, 0.0)))
        for documents, result in zip(sets, results, strict=True):
            for doc in documents[fold::folds]:
                beads = align_quietly(doc["source"], doc["target"])
                result.append(([(bead.ancient_ids, bead.modern_ids) for bead in beads], doc["gold"]))
        use(today)
    return [accuracy(result)["f1"] for result in results]


def use(constants: dict[str, float]) -> None:
    for weights in (PAIR_WEIGHTS, GAP_WEIGHTS):
        weights.update({name: constants[name] for name in weights})


def fit(examples: list[Example], constants: dict[str, float], fixed: int = 0) -> dict[str, float]:
    """The last `fixed` constants stay as they are."""
    start = np.array(list(constants.values()))
    scale = 1 / np.maximum(1, np.abs(np.concatenate([item.features for item in examples])).max(0)) ** 0.7

    def scaled_loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = loss(point * scale, start, examples)
        return value, gradient * scale

    bounds = [(None, None)] * (len(start) - fixed) + [(value, value) for value in (start / scale)[len(start) - fixed :]]
    result = minimize(scaled_loss, start / scale, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 60})
    return dict(zip(constants, (result.x * scale).round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--verse", action="store_true")
    parser.add_argument("--folds", type=int)
    arguments = parser.parse_args()
    clean, gaps = (gold_documents(arguments.data, name) for name in ("clean", "gaps"))
    if arguments.folds:
        print_table(["clean", "gaps"], [cross_validate([clean, gaps], arguments.folds)])
    elif arguments.verse:
        print(json.dumps(fit_verse(arguments.data / "literature/works.jsonl.xz"), indent=4))
    else:
        print(json.dumps(fit_prose(clean, gaps, PAIR_WEIGHTS | GAP_WEIGHTS), indent=4))


if __name__ == "__main__":
    main()
