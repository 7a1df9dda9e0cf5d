"""What `Trainer` is told about the device, the processes and the trackers."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import Seq2SeqTrainingArguments
from transformers.integrations import INTEGRATION_TO_CALLBACK, get_available_reporting_integrations

from ..backends.hardware import fast_dtype
from ..errors import InputError
from .recipes import Recipe

_GPU_WORKERS = 4


class OneDeviceArguments(Seq2SeqTrainingArguments):
    @property
    def n_gpu(self) -> int:
        """Several GPUs take one process each, as a batch that is ready-made can't be dealt out."""
        return min(super().n_gpu, 1)


def check_trackers(names: Sequence[str]) -> None:
    for name in names:
        if name not in INTEGRATION_TO_CALLBACK:
            raise InputError(f"there is no tracker {name!r}; choose from {', '.join(INTEGRATION_TO_CALLBACK)}")
        if name not in get_available_reporting_integrations():
            raise InputError(f"the tracker {name} isn't installed; install it with: pip install {name}")


def loader_workers(device: torch.device) -> int:
    return 0 if device.type == "cpu" else _GPU_WORKERS


def training_arguments(
    output: Path, recipe: Recipe, steps: int, seed: int, device: torch.device, trackers: Sequence[str]
) -> Any:
    arguments = OneDeviceArguments(
        output_dir=str(output),
        max_steps=steps,
        max_grad_norm=recipe.max_grad_norm,
        per_device_train_batch_size=1,
        train_sampling_strategy="sequential",
        use_cpu=device.type == "cpu",
        fp16=fast_dtype(device) == torch.float16,
        seed=seed,
        logging_strategy="no",
        logging_nan_inf_filter=False,
        save_strategy="no",
        save_total_limit=1,
        remove_unused_columns=False,
        dataloader_pin_memory=device.type == "cuda",
        dataloader_num_workers=loader_workers(device),
        ddp_find_unused_parameters=True,
        disable_tqdm=True,
        report_to=list(trackers) or "none",
    )
    arguments.gradient_accumulation_steps = math.ceil(recipe.batches_per_step / arguments.world_size)
    return arguments
