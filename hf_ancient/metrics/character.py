"""CharacTER (Wang et al., 2016): character edits after word shifts, over the output's length. Lower is better."""

from collections.abc import Iterator
from functools import partial
from statistics import fmean
from typing import Any

import evaluate
from rapidfuzz.distance import Levenshtein, Prefix

from hf_ancient.metrics import text_pairs


def _shifts(words: list[str], reference: list[str]) -> Iterator[list[str]]:
    """Each order that moves one phrase to where the reference has it."""
    for start, word in enumerate(words):
        for goal in (place for place, other in enumerate(reference) if other == word and place != start):
            end = start + Prefix.similarity(words[start:], reference[goal:])
            rest = words[:start] + words[end:]
            yield rest[:goal] + words[start:end] + rest[goal:]


def _shift_cost(original: list[str], shifted: list[str]) -> float:
    """Each phrase that ends up later than it began costs the mean length of its words."""
    cost, start = 0.0, 0
    while start < len(original):
        word, size = original[start], 1
        if word != shifted[start] and word in shifted[start:]:
            size = Prefix.similarity(original[start:], shifted[shifted.index(word, start) :])
            cost += fmean(map(len, original[start : start + size]))
        start += size
    return cost


def sentence_score(prediction: str, reference: str) -> float:
    original, wanted = prediction.split(), reference.split()
    if not original:
        return float(bool(wanted))
    distance = partial(Levenshtein.distance, wanted)
    words = original
    while distance(best := min(_shifts(words, wanted), key=distance, default=words)) < distance(words):
        words = best
    text = " ".join(words)
    return min(1.0, (Levenshtein.distance(text, " ".join(wanted)) + _shift_cost(original, words)) / len(text))


class CharacTer(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return text_pairs.text_metric_info(__doc__)

    def _compute(self, predictions: list[str], references: text_pairs.References) -> dict[str, Any]:  # type: ignore[override]
        rows = zip(predictions, text_pairs.as_lists(references), strict=True)
        return {
            "score": fmean(min(sentence_score(prediction, one) for one in several) for prediction, several in rows),
            "signature": "case:mixed|tok:space|cap:1",
        }
