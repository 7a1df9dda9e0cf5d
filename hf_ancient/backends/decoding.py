"""Sentences through a sequence-to-sequence model, in batches of similar length."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from typing import Any

import torch

from ..models import CopyTransformerForConditionalGeneration
from .base import Hypothesis
from .beam_search import Found, Search, beam_search
from .preprocessing import Preprocessing

BATCH_TOKENS = 4000
MAX_BATCH_ROWS = 256
_GPU_SCALE = 8
_NO_BEARING = (
    "by_direction",
    "eos_token_id",
    "pad_token_id",
    "use_cache",
    "transformers_version",
    "_from_model_config",
)


def length_batches(lengths: Sequence[int], beams: int = 1, scale: int = 1) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        rows = (len(batch) + 1) * beams
        if batch and (rows > scale * MAX_BATCH_ROWS or rows * lengths[index] > scale * BATCH_TOKENS):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


@torch.inference_mode()
def generate(
    model: Any,
    tokenizer: Any,
    sources: Sequence[str],
    scored: bool = False,
    on_progress: Callable[[int], Any] | None = None,
    **options: Any,
) -> list[Hypothesis]:
    """Translate each source in one piece. `options` go to `generate()`."""
    if not sources:
        return []
    start = options.get("decoder_start_token_id", model.generation_config.decoder_start_token_id)
    preprocessing = Preprocessing(model.config, start)
    encoded = tokenizer(list(map(preprocessing.apply, sources)))["input_ids"]
    beams = options.get("num_beams") or model.generation_config.num_beams or 1
    if beams == 1:  # Or transformers warns that the model's settings for a beam go unused.
        options |= {"length_penalty": 1.0, "early_stopping": False}
    is_small_on_gpu = model.device.type == "cuda" and isinstance(model, CopyTransformerForConditionalGeneration)
    outputs = [Hypothesis("")] * len(sources)
    for batch in length_batches([len(ids) for ids in encoded], beams, _GPU_SCALE if is_small_on_gpu else 1):
        inputs = tokenizer.pad({"input_ids": [encoded[index] for index in batch]}, return_tensors="pt").to(model.device)
        limit = min(3 * inputs["input_ids"].shape[1] + 12, getattr(model.config, "max_position_embeddings", 1 << 30))
        if (search := _quick_search(model, options | {"max_length": limit})) is not None:
            found = [_from_beams(tokenizer, each) for each in beam_search(model, inputs["input_ids"], search)]
        else:
            found = _from_generate(model, tokenizer, inputs, scored, options | {"max_length": limit})
        for index, (best, *others) in zip(batch, found, strict=True):
            outputs[index] = best._replace(text=preprocessing.undo(best.text, sources[index]), others=tuple(others))
        if on_progress:
            on_progress(len(batch))
    return outputs


def _quick_search(model: Any, options: dict[str, Any]) -> Search | None:
    """None if the model, or any setting, needs `generate()` itself."""
    stored = model.generation_config.to_diff_dict()
    settings = {name: value for name, value in (stored | options).items() if name not in _NO_BEARING and value}
    known = {field.name for field in fields(Search)}
    if not isinstance(model, CopyTransformerForConditionalGeneration) or settings.keys() - known:
        return None
    settings["length_penalty"] = (stored | options).get("length_penalty", 1.0)
    return None if settings.get("early_stopping") == "never" else Search(**settings)


def _from_beams(tokenizer: Any, outputs: list[Found]) -> list[Hypothesis]:
    texts = tokenizer.batch_decode([found.ids for found in outputs], skip_special_tokens=True)
    return [
        Hypothesis(text, round(math.exp(sum(logs) / len(logs)), 4), surprises=tuple(-log for log in logs))
        for text, (_, _, logs) in zip(texts, outputs, strict=True)
    ]


def _from_generate(
    model: Any, tokenizer: Any, inputs: Any, scored: bool, options: dict[str, Any]
) -> list[list[Hypothesis]]:
    inputs = {name: inputs[name] for name in ("input_ids", "attention_mask")}
    generated = model.generate(**inputs, **options)
    texts = tokenizer.batch_decode(generated, skip_special_tokens=True)
    confidences = _confidences(model, inputs, generated) if scored else [None] * len(texts)
    return [[Hypothesis(*found)] for found in zip(texts, confidences, strict=True)]


def _confidences(model: Any, inputs: Any, generated: torch.Tensor) -> list[Any]:
    """One more pass over the finished outputs is far smaller than keeping every step's scores."""
    results = []
    end = model.generation_config.eos_token_id
    end_ids = torch.tensor([] if end is None else end, device=generated.device)
    for rows in torch.arange(len(generated)).split(32):
        ids = generated[rows]
        logits = model(**{name: value[rows] for name, value in inputs.items()}, decoder_input_ids=ids[:, :-1]).logits
        surprise = torch.nn.functional.cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none")
        # Not by the padding's id: where that is 0, beam search fills rows with the end token.
        ends = torch.isin(ids[:, 1:], end_ids)
        real = ends.cumsum(1) == ends
        results += (-(surprise.view_as(real) * real).sum(1) / real.sum(1).clamp(min=1)).exp().tolist()
    return [round(confidence, 4) for confidence in results]
