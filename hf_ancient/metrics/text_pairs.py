"""What the metrics over translations and their references share."""

from collections.abc import Sequence
from typing import Any

import datasets
import evaluate

from ..text.script import has_han


def text_metric_info(description: str) -> evaluate.MetricInfo:
    text = datasets.Value("string")
    return evaluate.MetricInfo(
        description=description,
        citation="",
        features=datasets.Features({"predictions": text, "references": text}),
    )


def is_chinese(references: Sequence[str]) -> bool:
    return 2 * sum(map(has_han, references)) > len(references)


def sacrebleu_result(metric: Any, predictions: Sequence[str], references: Sequence[str]) -> dict[str, Any]:
    result = metric.corpus_score(list(predictions), [list(references)])
    extra = {"length_ratio": result.ratio} if hasattr(result, "ratio") else {}
    return {"score": result.score, "signature": str(metric.get_signature()), **extra}
