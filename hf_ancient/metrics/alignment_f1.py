"""Precision, recall and F1 of sentence alignments, in percent.

Each prediction and reference is one document's beads, and a bead is two lists of sentence indices.
With `tiled`, predicted pairs that exactly tile one coarser gold pair count as that pair.
"""

from typing import Any

import datasets
import evaluate

from hf_ancient.alignment.accuracy import accuracy


class AlignmentF1(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        beads = datasets.List(datasets.List(datasets.List(datasets.Value("int64"))))
        features = datasets.Features({"predictions": beads, "references": beads})
        return evaluate.MetricInfo(description=__doc__, citation="", features=features)

    def _compute(  # type: ignore[override]
        self, predictions: list[Any], references: list[Any], tiled: bool = True
    ) -> dict[str, float]:
        return accuracy(zip(predictions, references, strict=True), tiled)
