"""What one training run is to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from ..backends.hardware import choose_device
from .recipes import Recipe


@dataclass(frozen=True)
class Run:
    """
    Attributes:
        languages: Those of the pairs' source and target; for Chinese, the ancient one first.
        directions: The languages to translate into.
        start_from: A checkpoint to fine-tune.
        config_changes: Fields of that checkpoint's config to change.
        fit_batch: Divide each batch until it fits the GPU.
        fitted: The settings to fit to the size of the data.
        lora: Train an adapter, and leave the weights as they are.
        data_name: What to call the data in messages.
    """

    output: Path
    architecture: str
    recipe: Recipe
    languages: Sequence[str]
    directions: Sequence[str]
    max_steps: int | None = None
    minutes: float | None = None
    seed: int = 0
    start_from: Path | str | None = None
    embeddings_from: str | None = None
    resume: bool = False
    compile: bool = False
    checkpoint_minutes: float = 10
    data_name: str = "the data"
    device: torch.device = field(default_factory=choose_device)
    report_to: Sequence[str] = ()
    config_changes: dict[str, Any] = field(default_factory=dict)
    fit_batch: bool = False
    lora: bool = False
    preset: str = "default"
    fitted: Sequence[str] = ()
    base_name: str | None = None
