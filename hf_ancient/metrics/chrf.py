"""chrF by sacreBLEU."""

from typing import Any

import evaluate
import sacrebleu

from hf_ancient.metrics import text_pairs


class Chrf(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return text_pairs.text_metric_info(__doc__)

    def _compute(  # type: ignore[override]
        self, predictions: list[str], references: text_pairs.References
    ) -> dict[str, Any]:
        metric = sacrebleu.CHRF()
        return text_pairs.sacrebleu_result(metric, predictions, references)
