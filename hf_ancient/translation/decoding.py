"""Sentences through `generate()`, in batches of similar length."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

BATCH_TOKENS = 4000
MAX_BATCH_ROWS = 256


def length_batches(lengths: Sequence[int], beams: int = 1) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        rows = (len(batch) + 1) * beams
        if batch and (rows > MAX_BATCH_ROWS or rows * lengths[index] > BATCH_TOKENS):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@torch.inference_mode()
def generate(model: Any, tokenizer: Any, sources: Sequence[str], **options: Any) -> list[str]:
    """Translate each source as it stands. `options` go to `generate()`."""
    if not sources:
        return []
    encoded = tokenizer(list(sources))["input_ids"]
    beams = options.get("num_beams") or model.generation_config.num_beams or 1
    outputs = [""] * len(sources)
    for batch in length_batches([len(ids) for ids in encoded], beams):
        inputs = tokenizer.pad({"input_ids": [encoded[index] for index in batch]}, return_tensors="pt")
        limit = 3 * inputs["input_ids"].shape[1] + 12
        generated = model.generate(**inputs.to(model.device), max_length=limit, **options)
        for index, text in zip(batch, tokenizer.batch_decode(generated, skip_special_tokens=True), strict=True):
            outputs[index] = text
    return outputs
