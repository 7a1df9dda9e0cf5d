"""Table 2 of the ancient Chinese paper: its supervised log-linear baseline, beside `lcs` and the default.

Every other document of the clean set trains the baseline, by averaged perceptron; the rest test all methods.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from hf_ancient.alignment.aligner import align_quietly
from hf_ancient.metrics import AlignmentF1

from .common import data_folder, gold_documents, print_table

SHAPES = [(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (1, 0), (0, 1)]
GROUPS = {"length": [0, 1], "pattern": list(range(3, 3 + len(SHAPES))), "co-occurrence": [2]}
PAPER_F1 = [83.7, 32.5, 98.3, 91.8, 98.8, 98.2, 99.2]
Step = tuple[int, int, int]  # row, column, index in SHAPES


class Grid:
    """The length and co-occurrence features of every possible bead."""

    def __init__(self, ancient: list[str], modern: list[str], ratio: float) -> None:
        self.size = len(ancient), len(modern)
        alphabet = {character: index for index, character in enumerate(set("".join(ancient)) & set("".join(modern)))}
        self.features = []
        for height, width in SHAPES:
            (old, old_length), (new, new_length) = (
                self._runs(ancient, height, alphabet),
                self._runs(modern, width, alphabet),
            )
            expected, actual = ratio * old_length[:, None], new_length[None]
            deviation = np.abs(actual - expected) / np.sqrt(actual + expected + 1)
            dice = 2 * (old @ new.T) / (old_length[:, None] + actual + 1)
            self.features.append(np.stack([deviation / 3, deviation**2 / 9, 3 * dice], -1).astype(np.float32))

    @staticmethod
    def _runs(sentences: list[str], size: int, alphabet: dict[str, int]) -> tuple[np.ndarray, np.ndarray]:
        runs = ["".join(sentences[start : start + size]) for start in range(len(sentences) - size + 1)]
        present = np.zeros((len(runs), len(alphabet)), np.float32)
        for row, run in enumerate(runs):
            present[
                row,
                [alphabet[character] for character in run if character in alphabet and character.isalnum()],
            ] = 1
        return present, np.array(list(map(len, runs)))

    def total(self, path: list[Step]) -> np.ndarray:
        return sum(
            np.append(self.features[shape][row, column], np.eye(len(SHAPES))[shape]) for row, column, shape in path
        )  # type: ignore[return-value]

    def best_path(self, weights: np.ndarray) -> list[Step]:
        scores = [features @ weights[:3] + weights[3 + shape] for shape, features in enumerate(self.features)]
        best = np.full((self.size[0] + 1, self.size[1] + 1), -np.inf)
        best[0, 0] = 0
        for row in range(len(best)):
            for (height, width), score in zip(SHAPES[:-1], scores, strict=False):
                if height <= row and score.size:
                    reached = best[row - height, : score.shape[1]] + score[row - height]
                    np.maximum(best[row, width:], reached, out=best[row, width:])
            skipped = np.append(0, np.cumsum(scores[-1][row]))
            best[row] = np.maximum.accumulate(best[row] - skipped) + skipped
        path: list[Step] = []
        row, column = self.size
        while row or column:
            steps = [(row - h, column - w, shape) for shape, (h, w) in enumerate(SHAPES) if h <= row and w <= column]
            path.append(max(steps, key=lambda step: round(best[step[:2]] + scores[step[2]][step[:2]], 6)))
            row, column, _ = path[-1]
        return path[::-1]


def training_stretches(document: dict[str, Any], ratio: float) -> Iterator[tuple[Grid, list[Step]]]:
    """Runs of up to 40 gold beads, all of shapes that the model has."""
    run: list[Any] = []
    for rows, columns in [*document["gold"], ([], [])]:
        known = (len(rows), len(columns)) in SHAPES
        run += [(rows, columns)] * known
        if run and (not known or len(run) == 40):
            top, left = run[0][0][0], run[0][1][0]
            grid = Grid(
                document["source"][top : run[-1][0][-1] + 1],
                document["target"][left : run[-1][1][-1] + 1],
                ratio,
            )
            yield (
                grid,
                [(old[0] - top, new[0] - left, SHAPES.index((len(old), len(new)))) for old, new in run],
            )
            run = []


def train(examples: list[tuple[Grid, list[Step]]], used: list[int]) -> np.ndarray:
    weights, summed = np.zeros((2, 3 + len(SHAPES)))
    for grid, gold in examples * 10:
        weights[used] += (grid.total(gold) - grid.total(grid.best_path(weights)))[used]
        summed += weights
    return summed / (10 * len(examples))


def main() -> None:
    documents = gold_documents(data_folder(__doc__), "clean")
    training, test = documents[::2], documents[1::2]
    lengths = [sum(len("".join(document[side])) for document in training) for side in ("source", "target")]
    ratio = lengths[1] / lengths[0]
    examples = [example for document in training for example in training_stretches(document, ratio)]
    grids = [Grid(document["source"], document["target"], ratio) for document in test]

    systems: dict[str, Any] = {}
    for names in (names for size in (1, 2, 3) for names in combinations(GROUPS, size)):
        weights = train(examples, [index for name in names for index in GROUPS[name]])
        systems[", ".join(names)] = [
            [
                [range(row, row + SHAPES[shape][0]), range(column, column + SHAPES[shape][1])]
                for row, column, shape in grid.best_path(weights)
            ]
            for grid in grids
        ]
    for method in ("lcs", "default"):
        aligned = (align_quietly(document["source"], document["target"], method) for document in test)
        systems[f"`{method}`"] = [[[bead.ancient_ids, bead.modern_ids] for bead in beads] for beads in aligned]
    gold = [document["gold"] for document in test]
    rows = []
    for (name, found), paper in zip(systems.items(), [*PAPER_F1, 99.4, ""], strict=True):
        predictions = [[list(map(list, bead)) for bead in beads] for beads in found]
        rows.append([name, *AlignmentF1().compute(predictions=predictions, references=gold).values(), str(paper)])
    print_table(["Features or method", "Precision", "Recall", "Tiled F1", "The paper's F1"], rows)


if __name__ == "__main__":
    main()
