"""Sentences through a sequence-to-sequence model in torch, in batches of similar length."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch

from ..engine.preprocessing import Preprocessing
from ..engine.running import Hypothesis, longest_output
from ..models.modeling_translator import TranslatorModel
from .torch_network import torch_engine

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
def generate(
    model: Any,
    tokenizer: Any,
    sources: Sequence[str],
    scored: bool = False,
    on_progress: Callable[[int], Any] | None = None,
    **options: Any,
) -> list[Hypothesis]:
    """Translate each source in one piece. Our own models use the engine's search, if it has all the `options`."""
    if not sources:
        return []
    card = None
    if isinstance(model, TranslatorModel):
        engine = torch_engine(model, tokenizer)
        if search := (card := engine.card).search(options):
            return engine.translate(sources, search, on_progress)
    start = options.get("decoder_start_token_id", model.generation_config.decoder_start_token_id)
    preprocessing = Preprocessing(card, start)
    encoded = tokenizer(list(map(preprocessing.apply, sources)))["input_ids"]
    beams = options.get("num_beams") or model.generation_config.num_beams or 1
    if beams == 1:  # Or transformers warns that the model's settings for a beam go unused.
        options |= {"length_penalty": 1.0, "early_stopping": False}
    outputs = [Hypothesis("")] * len(sources)
    for batch in length_batches([len(ids) for ids in encoded], beams):
        inputs = tokenizer.pad({"input_ids": [encoded[index] for index in batch]}, return_tensors="pt").to(model.device)
        limit = min(
            longest_output(inputs["input_ids"].shape[1]), getattr(model.config, "max_position_embeddings", 1 << 30)
        )
        found = _from_generate(model, tokenizer, inputs, scored, options | {"max_length": limit})
        for index, best in zip(batch, found, strict=True):
            outputs[index] = best._replace(text=preprocessing.undo(best.text, sources[index]))
        if on_progress:
            on_progress(len(batch))
    return outputs


def _from_generate(model: Any, tokenizer: Any, inputs: Any, scored: bool, options: dict[str, Any]) -> list[Hypothesis]:
    inputs = {name: inputs[name] for name in ("input_ids", "attention_mask")}
    generated = model.generate(**inputs, **options)
    texts = tokenizer.batch_decode(generated, skip_special_tokens=True)
    confidences = _confidences(model, inputs, generated) if scored else [None] * len(texts)
    return [Hypothesis(*found) for found in zip(texts, confidences, strict=True)]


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
