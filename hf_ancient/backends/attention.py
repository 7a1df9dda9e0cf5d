"""Where a model looks while it writes a sentence."""

from typing import NamedTuple

import torch

from ..engine.preprocessing import Preprocessing
from .base import Backend
from .own import OwnBackend

MAX_CHARACTERS = 200


class Attention(NamedTuple):
    """`weights` has a row for each output token and a column for each source token."""

    source: list[str]
    output: list[str]
    weights: list[list[float]]
    is_cut: bool = False


@torch.inference_mode()
def attention(backend: Backend, source: str, translation: str, to: str | None) -> Attention | None:
    """The model's attention over the start of a sentence. None for a model without any."""
    if not isinstance(backend, OwnBackend):
        return None
    model, tokenizer = backend.checkpoint()
    start = model.config.start_token_id(to)
    is_cut = len(source) > MAX_CHARACTERS or len(translation) > 2 * MAX_CHARACTERS
    source = Preprocessing(backend.engine.card, start).apply(source[:MAX_CHARACTERS])
    source_ids, output_ids = tokenizer([source, translation[: 2 * MAX_CHARACTERS]])["input_ids"]
    found = model(
        torch.tensor([source_ids], device=model.device),
        decoder_input_ids=torch.tensor([[start, *output_ids[:-1]]], device=model.device),
        output_attentions=True,
    ).cross_attentions
    if found is None:
        return None
    columns, rows = ([tokenizer.decode([token]) for token in ids[:-1]] for ids in (source_ids, output_ids))
    return Attention(columns, rows, found[0][0, 0, :-1, :-1].tolist(), is_cut)
