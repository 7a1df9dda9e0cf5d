"""Where a model looks while it writes a sentence."""

from typing import NamedTuple

import torch

from ..engine.preprocessing import Preprocessing
from ..text.script import STAND_INS, fold, has_han
from .base import Backend
from .own import OwnBackend

MAX_CHARACTERS = 200


class Attention(NamedTuple):
    """`weights` has a row for each piece of the output and a column for each piece of the source."""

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
    texts = [source, translation[: 2 * MAX_CHARACTERS]]
    encoded = tokenizer(_as_read(texts, set(backend.traits.vocabulary)), return_offsets_mapping=True)
    source_ids, output_ids = encoded["input_ids"]
    found = model(
        torch.tensor([source_ids], device=model.device),
        decoder_input_ids=torch.tensor([[start, *output_ids[:-1]]], device=model.device),
        output_attentions=True,
    ).cross_attentions
    if found is None:
        return None
    (columns, in_column), (rows, in_row) = map(_pieces, texts, (spans[:-1] for spans in encoded["offset_mapping"]))
    weights = in_row @ found[0][0, 0, :-1, :-1].float().cpu() @ in_column.T / in_row.sum(1, keepdim=True)
    return Attention(columns, rows, weights.tolist(), is_cut)


def _as_read(texts: list[str], vocabulary: set[str]) -> list[str]:
    """Character for character as a Chinese model gets them: Simplified, with stand-ins for those that it lacks."""
    if not vocabulary.issuperset(STAND_INS):
        return list(map(fold, texts)) if vocabulary else texts
    unknown = dict.fromkeys(each for each in fold(texts[0]) if has_han(each) and each not in vocabulary)
    stand_ins = str.maketrans(dict(zip(unknown, STAND_INS, strict=False)))
    return [fold(text).translate(stand_ins) for text in texts]


def _pieces(text: str, spans: list[tuple[int, int]]) -> tuple[list[str], torch.Tensor]:
    """The user's own text for the tokens, and which tokens each piece has. The bytes of a character share one."""
    pieces = list(dict.fromkeys(spans))
    members = torch.tensor([[float(span == piece) for span in spans] for piece in pieces])
    return [text[start:end] for start, end in pieces], members.reshape(len(pieces), len(spans))
