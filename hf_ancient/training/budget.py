"""A budget in steps or minutes: it sets the learning rate, and when to log, save and stop."""

import math
import time
import warnings
from typing import Any

import torch
from accelerate.utils import reduce
from transformers import TrainerCallback
from transformers.trainer_callback import ExportableState

from .recipes import Recipe


class Budget(TrainerCallback, ExportableState):
    def __init__(self, recipe: Recipe, steps: int | None, minutes: float | None, checkpoint_minutes: float) -> None:
        self.recipe, self.steps, self.minutes = recipe, steps, minutes
        self.checkpoint_seconds = 60 * checkpoint_minutes
        self.seconds = 0.0
        self.core_seconds = 0.0

    def state(self) -> dict[str, float]:
        return {"seconds": self.seconds, "core_seconds": self.core_seconds}

    def restore(self, saved: dict[str, float]) -> None:
        self.seconds, self.core_seconds = saved["seconds"], saved["core_seconds"]

    def spent(self, step: int) -> float:
        return self.seconds / (60 * self.minutes) if self.minutes else step / (self.steps or 1)

    def learning_rate_factor(self, step: int) -> float:
        """Constant between a warm-up and a cool-down, so that a later run can take over from the weights."""
        warm = (step + 1) / (self.recipe.warmup_steps + 1)
        cool = (1 - self.spent(step)) / self.recipe.cooldown if self.recipe.cooldown else 1
        return max(0.0, min(1.0, warm, cool))

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        # A checkpoint has the rate that its own budget gave the next step, which after a cool-down is 0.
        scheduler = kwargs["lr_scheduler"]
        scheduler.last_epoch = state.global_step - 1
        with warnings.catch_warnings(action="ignore"):  # It would say that the optimiser must step first.
            scheduler.step()
        self.last_checkpoint = self.last_log = self.seconds
        self.clocks = time.monotonic(), time.process_time()

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        earlier, self.clocks = self.clocks, (time.monotonic(), time.process_time())
        # Processes share their clocks, or they would stop on different steps and wait for each other for ever.
        lapse = torch.tensor([now - then for now, then in zip(self.clocks, earlier, strict=True)], device=args.device)
        seconds, core_seconds = reduce(lapse, "sum").tolist()
        self.seconds += seconds / args.world_size
        self.core_seconds += core_seconds
        finished = self.spent(state.global_step) >= 1
        if finished or self.seconds - self.last_checkpoint >= self.checkpoint_seconds:
            control.should_log = control.should_evaluate = control.should_save = True
            self.last_checkpoint = self.seconds
        if math.floor(self.seconds / 60) > math.floor(self.last_log / 60):
            control.should_log = True
            self.last_log = self.seconds
        control.should_training_stop = finished
