"""BLEU by sacreBLEU. Chinese references are tokenised as Chinese unless `tokenize` says otherwise."""

from typing import Any

import evaluate

from hf_ancient.metrics import text_pairs
from hf_ancient.text.bleu import bleu_for


class Bleu(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return text_pairs.text_metric_info(__doc__)

    def _compute(  # type: ignore[override]
        self,
        predictions: list[str],
        references: text_pairs.References,
        tokenize: str | None = None,
        lowercase: bool = False,
    ) -> dict[str, Any]:
        metric = bleu_for(text_pairs.first_of_each(references), tokenize, lowercase)
        return text_pairs.sacrebleu_result(metric, predictions, references)
