"""How much a step through the grid is to be believed: a log-linear score over a few features."""

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from .side import QUOTED, Side

# In nats, fitted to the development alignments by tools/fit_aligner.py.
PAIR_WEIGHTS = {
    "shared characters": 0.766,
    "ancient characters": -0.347,
    "modern characters": -0.112,
    "odd length ratio": -0.825,
    "pair": -2.545,
    "merge": -2.056,
    "further sentences": 0.436,
    "several on both sides": -2.918,
    "only one asks": -1.357,
    "only one closes a speech": -2.135,
    "same first character": 0.687,
    "same last character": 2.542,
    "root of shared characters": 5.338,
    "shortfall from chance": 1.145,
    "root of all characters": -0.515,
}
GAP_WEIGHTS = {
    "gap": -1.439,
    "long gap": -7.525,
    "long gap at an end": -3.991,
    "sentence in a long gap": 0.126,
}
HEADING_GAP = 0.0
HEADING_WITH_TEXT = -5.0


def _smoothed_log_ratio(ancient_length: np.ndarray, modern_length: np.ndarray) -> np.ndarray:
    return np.log((modern_length + 1.5) / (ancient_length + 1))


class PairScorer:
    """Scores candidate beads, each given by the nodes at its corners."""

    weights, usual_log_ratio = PAIR_WEIGHTS, 0.47

    def __init__(self, ancient: Side, modern: Side, anchor_rows: np.ndarray, anchor_columns: np.ndarray) -> None:
        self.ancient, self.modern = ancient, modern
        self.texts = ancient.text(), modern.text()
        # This translator's wordiness, drawn towards the usual while anchors are few.
        ratios = _smoothed_log_ratio(np.diff(ancient.offsets)[anchor_rows], np.diff(modern.offsets)[anchor_columns])
        self.log_ratio = (ratios.sum() + 5 * self.usual_log_ratio) / (len(ratios) + 5)

    def ratio_deviation(self, ancient_length: np.ndarray, modern_length: np.ndarray) -> np.ndarray:
        """Roughly in standard deviations: the ratio of long sentences varies less."""
        spread = np.sqrt(0.035 + 0.5 / (ancient_length + modern_length))
        return (_smoothed_log_ratio(ancient_length, modern_length) - self.log_ratio) / spread

    def lengths(self, top: np.ndarray, bottom: np.ndarray, left: np.ndarray, right: np.ndarray) -> list[np.ndarray]:
        rows, columns = self.ancient.offsets, self.modern.offsets
        return [rows[bottom] - rows[top], columns[right] - columns[left]]

    def features(self, top: np.ndarray, bottom: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """One row for each of `weights`, one column for each bead."""
        old, new = self.ancient, self.modern
        shared = cpdist(
            stretches(self.texts[0], old, top, bottom),
            stretches(self.texts[1], new, left, right),
            scorer=LCSseq.similarity,
        )
        ancient_length, modern_length = self.lengths(top, bottom, left, right)
        height, width = bottom - top, right - left
        old_end, new_end = old.endings[bottom - 1], new.endings[right - 1]
        differences = (old_end ^ new_end) * (old_end * new_end != 0)
        return np.array(
            [
                shared,
                ancient_length,
                modern_length,
                np.log1p(self.ratio_deviation(ancient_length, modern_length) ** 2 / 4),
                np.ones(len(top)),
                height + width > 2,
                height + width - 2,
                np.minimum(height, width) > 1,
                differences % QUOTED != 0,
                differences >= QUOTED,
                old.codes[old.offsets[top]] == new.codes[new.offsets[left]],
                old.codes[old.offsets[bottom] - 2] == new.codes[new.offsets[right] - 2],
                np.sqrt(shared),
                np.maximum(0, 0.2 * ancient_length + 0.05 * modern_length - shared),
                np.sqrt(ancient_length + modern_length),
            ]
        )

    def score(self, top: np.ndarray, bottom: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        weights = np.fromiter(self.weights.values(), float)
        mismatched = self.ancient.headings[top] != self.modern.headings[left]
        # einsum, because a BLAS product this thin spends longer waking its threads than computing.
        return np.einsum("f,fb->b", weights, self.features(top, bottom, left, right)) + HEADING_WITH_TEXT * mismatched


def stretches(text: str, side: Side, starts: np.ndarray, stops: np.ndarray) -> list[str]:
    """The text of each run of sentences. Many beads share a run, and it is cut out only once."""
    keys = (stops - starts - 1) * len(side) + starts
    wanted = np.flatnonzero(np.bincount(keys))
    extra, first = np.divmod(wanted, len(side))
    spans = zip(side.offsets[first].tolist(), side.offsets[first + extra + 1].tolist(), strict=True)
    runs = np.empty(keys.max(initial=0) + 1, object)
    runs[wanted] = [text[start:stop] for start, stop in spans]
    return runs[keys].tolist()
