"""`Seq2SeqTrainer` over ready-made batches, with a readable log."""

import json
import logging
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate.utils import gather_object
from transformers import PrinterCallback, Seq2SeqTrainer

from ..backends.hardware import trains_in_bf16
from ..errors import InputError
from ..pairs.pair import Pair
from ..text.bleu import bleu_score
from .averaging import WeightAverage
from .best_weights import BestWeights
from .budget import Budget
from .data.batching import Batch
from .run_folder import saving_failed
from .safeguards import StopIfNotFinite
from .tasks import Lesson, summed_loss

LOG_NAME = "training_log.jsonl"
_SAMPLES = 2
logger = logging.getLogger(__name__)


class TranslatorTrainer(Seq2SeqTrainer):
    """Each item of the training set is a whole batch."""

    def __init__(
        self, budget: Budget, average: WeightAverage, best: BestWeights | None, lesson: Lesson, **arguments: Any
    ) -> None:
        super().__init__(callbacks=[budget, StopIfNotFinite(), average], data_collator=itemgetter(0), **arguments)
        self.remove_callback(PrinterCallback)
        self.budget, self.average, self.best, self.lesson = budget, average, best, lesson
        # Batches are of one size and some have no labels, so a step takes the mean of their mean losses.
        self.model_accepts_loss_kwargs = False
        self.uses_bf16 = trains_in_bf16(self.model, self.args.device)

    def compute_loss_context_manager(self) -> Any:
        # Not `bf16=True`, which would cover decoding too, where every step has new shapes to compile.
        if self.args.fp16:  # The trainer does this itself, as it must also scale the loss.
            return super().compute_loss_context_manager()
        return torch.autocast(self.args.device.type, torch.bfloat16, enabled=self.uses_bf16)

    def floating_point_ops(self, inputs: Any) -> int:
        return 0  # The stock estimate counts the parameters again for every batch.

    def train(self, *arguments: Any, **keywords: Any) -> Any:
        try:
            return super().train(*arguments, **keywords)
        except InputError:
            raise
        except Exception as error:
            if self.control.should_save and not self.control.should_evaluate:
                raise saving_failed(self.args.output_dir, error) from error
            if isinstance(error, torch.OutOfMemoryError):
                raise InputError(
                    f"{self.args.device} is out of memory; --set a smaller batch_tokens, and more batches_per_step"
                ) from error
            raise

    def evaluate(self, *arguments: Any, **keywords: Any) -> dict[str, float]:
        self.model.eval()
        with self.average.applied():
            report = {
                language: self._score(language, pairs) for language, pairs in self.lesson.dev_pairs.items() if pairs
            }
            losses = {f"eval_{name}_loss": self._loss(batches) for name, batches in self.lesson.dev_batches.items()}
            if self.best and report and self.args.should_save:
                self.best.offer(self.state.global_step, fmean(scores["bleu"] for scores in report.values()))
        metrics = losses | {f"eval_{language}_bleu": scores["bleu"] for language, scores in report.items()}
        self.log({"dev": report, **metrics})
        self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def _loss(self, batches: Sequence[Batch]) -> float:
        with self.accelerator.split_between_processes(list(batches)) as share:
            totals = gather_object([summed_loss(self.model, share)])
        return round(sum(loss for loss, _ in totals) / sum(count for _, count in totals), 4)

    def _score(self, language: str, pairs: Sequence[Pair]) -> dict[str, Any]:
        sources, references = [pair.source for pair in pairs], [pair.target for pair in pairs]
        # Uneven shares, where a sampler would repeat rows to even them out.
        with self.accelerator.split_between_processes(sources) as share:
            outputs = gather_object(self.lesson.translate(share, language))
        score = bleu_score(outputs, references)
        return {
            "pairs": len(outputs),
            "bleu": round(score.score, 2),
            "copy_bleu": round(bleu_score(sources, references).score, 2),
            "length_ratio": round(score.ratio, 3),
            "samples": list(zip(sources[:_SAMPLES], outputs, strict=False)),
        }

    def log(self, logs: dict[str, Any], start_time: float | None = None) -> None:
        self.control.should_log = False
        if not logs.keys() & {"loss", "dev"}:
            return
        minutes, core_hours = self.budget.seconds / 60, self.budget.core_seconds / 3600
        clocks = {"minutes": round(minutes, 2), "core_hours": round(core_hours, 3)}
        # Trackers take numbers only, and the history takes the samples too.
        super().log({name: value for name, value in (clocks | logs).items() if name != "dev"})
        entry = self.state.log_history[-1] = {"step": self.state.global_step} | clocks | logs
        if not self.is_world_process_zero():
            return
        with Path(self.args.output_dir, LOG_NAME).open("a", encoding="utf-8") as log:
            print(json.dumps(entry, ensure_ascii=False), file=log)
        if "loss" in logs:
            logger.info("step %d, %.1f min: loss %.4f", self.state.global_step, minutes, logs["loss"])
        if losses := {name[5:-5]: loss for name, loss in logs.items() if name.endswith("_loss")}:
            logger.info("dev loss: %s", ", ".join(f"{name} {loss:.4f}" for name, loss in losses.items()))
        for language, scores in logs.get("dev", {}).items():
            logger.info("dev BLEU to %s: %.2f (copying: %.2f)", language, scores["bleu"], scores["copy_bleu"])
            for source, output in scores["samples"]:
                logger.info("  %s → %s", source, output)
