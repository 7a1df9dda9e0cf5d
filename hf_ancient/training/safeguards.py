"""Stopping a run before it can spoil its weights or its last checkpoint."""

from typing import Any

import torch
from transformers import TrainerCallback

from ..errors import InputError

_REMEDY = "train into another folder with a lower --set learning_rate"


class StopIfNotFinite(TrainerCallback):
    def on_pre_optimizer_step(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        # The gradients show it in every process at once. In float16 an overflow is routine, and the step is skipped.
        gradients = [weight.grad for weight in model.parameters() if weight.grad is not None]
        if not args.fp16 and not torch.nn.utils.get_total_norm(gradients).isfinite():
            raise InputError(
                f"{args.output_dir}: the loss is not finite at step {state.global_step + 1}, so training stopped "
                f"and saved nothing more; {_REMEDY}"
            )

    def on_step_end(self, args: Any, state: Any, control: Any, model: Any = None, **kwargs: Any) -> None:
        if control.should_save and not all(weight.isfinite().all() for weight in model.parameters()):
            raise InputError(f"{args.output_dir}: the weights are not finite, so they were not saved; {_REMEDY}")
