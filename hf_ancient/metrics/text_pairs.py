"""What the metrics over translations and their references share."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import datasets
import evaluate

from ..errors import InputError

References = Sequence[str | Sequence[str]]


def text_metric_info(description: str) -> evaluate.MetricInfo:
    """Each prediction has one reference, or a list of them."""
    text = datasets.Value("string")
    forms = [datasets.Features({"predictions": text, "references": form}) for form in (datasets.List(text), text)]
    return evaluate.MetricInfo(description=description, citation="", features=forms)


def as_lists(references: References) -> list[list[str]]:
    lists = [[reference] if isinstance(reference, str) else list(reference) for reference in references]
    if not all(lists):
        raise InputError("a prediction has no reference; give each one or more")
    return lists


def first_of_each(references: References) -> list[str]:
    return [some[0] for some in as_lists(references)]


def sacrebleu_result(metric: Any, predictions: Sequence[str], references: References) -> dict[str, Any]:
    # sacreBLEU takes None where a prediction has fewer references than the others.
    result = metric.corpus_score(list(predictions), list(zip_longest(*as_lists(references))))
    extra = {"length_ratio": result.ratio} if hasattr(result, "ratio") else {}
    return {"score": result.score, "signature": str(metric.get_signature()), **extra}
