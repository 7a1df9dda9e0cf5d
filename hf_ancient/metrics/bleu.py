"""BLEU by sacreBLEU. Chinese references are tokenised as Chinese unless `tokenize` says otherwise."""

from typing import Any

import evaluate
import sacrebleu

from hf_ancient.metrics import text_pairs


class Bleu(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        return text_pairs.text_metric_info(__doc__)

    def _compute(  # type: ignore[override]
        self,
        predictions: list[str],
        references: list[str],
        tokenize: str | None = None,
        lowercase: bool = False,
    ) -> dict[str, Any]:
        tokenize = tokenize or ("zh" if text_pairs.is_chinese(references) else "13a")
        metric = sacrebleu.BLEU(tokenize=tokenize, lowercase=lowercase)
        return text_pairs.sacrebleu_result(metric, predictions, references)
