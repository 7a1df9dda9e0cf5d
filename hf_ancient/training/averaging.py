"""A running average of the weights, which is as good as a cooled-down model at any step."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from transformers import TrainerCallback

from .run_folder import saving_failed

FILE_NAME = "average.safetensors"


class WeightAverage(TrainerCallback):
    """Over about the last `steps` steps; with 0, the weights themselves."""

    def __init__(self, model: torch.nn.Module, steps: int) -> None:
        self.steps = steps
        self.weights = {name: weight for name, weight in model.named_parameters() if steps and weight.requires_grad}
        self.averages = {name: weight.detach().clone() for name, weight in self.weights.items()}

    def restore(self, checkpoint: Path) -> None:
        if self.steps and (checkpoint / FILE_NAME).is_file():
            for name, saved in load_file(checkpoint / FILE_NAME).items():
                self.averages[name].copy_(saved)

    @torch.no_grad()
    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if not self.steps:
            return
        # A young run averages over its last third or so, or its start would weigh too much.
        share = max(1 / self.steps, 3 / (state.global_step + 2))
        for name, weight in self.weights.items():
            self.averages[name].lerp_(weight, share)
        # Before the trainer's own files, the last of which marks the checkpoint as whole.
        if control.should_save and args.should_save:
            folder = Path(args.output_dir, f"checkpoint-{state.global_step}")
            folder.mkdir(exist_ok=True)
            try:
                save_file(self.averages, folder / FILE_NAME)
            except SafetensorError as error:
                raise saving_failed(args.output_dir, error) from error

    @contextmanager
    def applied(self) -> Iterator[None]:
        self._swap()
        try:
            yield
        finally:
            self._swap()

    @torch.no_grad()
    def _swap(self) -> None:
        for name, weight in self.weights.items():
            held = weight.clone()
            weight.copy_(self.averages[name])
            self.averages[name] = held
