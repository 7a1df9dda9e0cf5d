"""Translation edit rate by sacreBLEU, in percent. Lower is better."""

from typing import Any

import evaluate
import sacrebleu

from hf_ancient.metrics import text_pairs
from hf_ancient.text.bleu import is_chinese


class Ter(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return text_pairs.text_metric_info(__doc__)

    def _compute(  # type: ignore[override]
        self, predictions: list[str], references: text_pairs.References
    ) -> dict[str, Any]:
        chinese = is_chinese(text_pairs.first_of_each(references))
        metric = sacrebleu.TER(normalized=chinese, asian_support=chinese)
        return text_pairs.sacrebleu_result(metric, predictions, references)
