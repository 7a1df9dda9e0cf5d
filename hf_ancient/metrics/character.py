"""CharacTER (Wang et al., 2016): character edits after word shifts, over the output's length. Lower is better."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

import evaluate
from rapidfuzz.distance import Levenshtein

from hf_ancient.metrics import text_pairs


def _shifts(words: list[str], reference: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each way to move a phrase to where the reference has it: the new order, and the phrase."""
    for start, word in enumerate(words):
        for goal in (place for place, other in enumerate(reference) if other == word and place != start):
            pairs = list(zip(words[start:], reference[goal:], strict=False))
            size = next((count for count, (one, other) in enumerate(pairs) if one != other), len(pairs))
            phrase, rest = words[start : start + size], words[:start] + words[start + size :]
            yield rest[:goal] + phrase + rest[goal:], phrase


def sentence_score(prediction: str, reference: str) -> float:
    words, wanted = prediction.split(), reference.split()
    if not words:
        return float(bool(wanted))
    shift_cost = 0.0
    while shifts := list(_shifts(words, wanted)):
        shifted, phrase = min(shifts, key=lambda shift: Levenshtein.distance(shift[0], wanted))
        if Levenshtein.distance(shifted, wanted) >= Levenshtein.distance(words, wanted):
            break
        words = shifted
        shift_cost += fmean(map(len, phrase))
    text = " ".join(words)
    return min(1.0, (Levenshtein.distance(text, " ".join(wanted)) + shift_cost) / len(text))


class CharacTer(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return text_pairs.text_metric_info(__doc__)

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, Any]:  # type: ignore[override]
        return {
            "score": fmean(map(sentence_score, predictions, references)),
            "signature": "case:mixed|tok:space|cap:1",
        }
