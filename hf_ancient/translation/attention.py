"""Where a model looks while it writes a sentence."""

from typing import NamedTuple

import torch

from .preprocessing import Preprocessing
from .translator import Translator

MAX_CHARACTERS = 64


class Attention(NamedTuple):
    """`weights` has a row for each output token and a column for each source token."""

    source: list[str]
    output: list[str]
    weights: list[list[float]]


@torch.inference_mode()
def attention(translator: Translator, source: str, translation: str, to: str | None) -> Attention | None:
    """The pointer's attention over the start of a sentence. None for a model without one."""
    if not translator.is_own:
        return None
    model, tokenizer = translator.model, translator.tokenizer
    start = model.config.start_token_id(translator.target_language(to))
    source = Preprocessing(model.config, start).apply(source[:MAX_CHARACTERS])
    source_ids, output_ids = tokenizer([source, translation[: 2 * MAX_CHARACTERS]])["input_ids"]
    found = model(
        torch.tensor([source_ids], device=model.device),
        decoder_input_ids=torch.tensor([[start, *output_ids[:-1]]], device=model.device),
        output_attentions=True,
    ).cross_attentions
    if found is None:
        return None
    columns, rows = ([tokenizer.decode([token]) for token in ids[:-1]] for ids in (source_ids, output_ids))
    return Attention(columns, rows, found[0][0, 0, :-1, :-1].tolist())
