"""Greedy and beam search for `copy-transformer`, with the results of `generate()` at a fraction of its cost.

A sentence's beams share its source, finished sentences leave the batch, and the best tokens are found without
making a distribution over the whole vocabulary.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..models.modeling_translator import DecoderCache, EncodedSource
from ..models.pointer import FLOOR, Prediction

_DEAD = -1e9


@dataclass(frozen=True)
class Search:
    """The fields mean what they do in a `GenerationConfig`."""

    decoder_start_token_id: int
    max_length: int
    min_length: int = 0
    num_beams: int = 1
    length_penalty: float = 1.0
    early_stopping: bool = False
    encoder_repetition_penalty: float = 1.0


class Found(NamedTuple):
    score: float
    ids: list[int]
    log_probs: list[float]


def _best_tokens(prediction: Prediction, ids: Tensor, weights: Tensor, count: int, banned: int | None) -> Tensor:
    """For each row, the `count` best tokens: (3, rows, count), as score, log-probability and id.

    Args:
        ids: (rows, source_len), the source.
        weights: Like `ids`, the factor on each source token's log-probability.
    """
    assert prediction.gate is not None and prediction.attention is not None
    gate, generated = prediction.gate[:, 0], prediction.scores[:, 0].float().softmax(-1)
    size = generated.shape[1]
    # The spare id 0 is padding, which is never written.
    inside = ids * (ids < size)
    generated[:, 0] = 0
    same = ids[:, :, None] == ids[:, None]
    copied = (same * prediction.attention).sum(-1) * (1 - gate) + generated.gather(1, inside) * gate
    is_repeat = same.tril(-1).any(-1) | (ids == 0)
    if banned is not None:
        generated[:, banned] = 0
        is_repeat |= ids == banned
    others, other_ids = generated.scatter_(1, inside, 0).topk(min(count, size))
    log_probs = torch.cat([copied, others * gate], 1).add_(FLOOR).log_()
    factors = torch.cat([weights.masked_fill(is_repeat, torch.inf), torch.ones_like(others)], 1)
    scores, places = (log_probs.clamp(max=-FLOOR) * factors).clamp_(min=_DEAD).topk(count)
    return torch.stack([scores, log_probs.gather(1, places), torch.cat([ids, other_ids], 1).gather(1, places).float()])


def _source_weights(model: Any, source: Any, penalty: float) -> Tensor:
    """Copying a term is no laziness, so only the sentence's own tokens are discouraged."""
    ids = source.source_ids
    sentence = ids
    if signs := model.config.term_token_ids:
        sentence = ids.masked_fill((ids == signs[0]).flip(1).cumsum(1).flip(1) > 0, 0)
    return torch.where((ids[:, :, None] == sentence[:, None]).any(-1), 1 / penalty, 1.0)


@torch.inference_mode()
def beam_search(model: Any, input_ids: Tensor, search: Search) -> list[list[Found]]:
    """Each source's finished outputs, best first, with their end token and without their start token."""
    source: Any = model.encoder(input_ids)
    beams, end, device = search.num_beams, model.config.eos_token_id, input_ids.device
    weights = _source_weights(model, source, search.encoder_repetition_penalty)
    finished: list[list[Found]] = [[] for _ in input_ids]
    sentences = torch.arange(len(input_ids), device=device)
    # The first step has one beam a sentence. `paths` is (sentences, beams, 2, length): log-probabilities and ids.
    totals, paths = torch.zeros(len(sentences), 1, device=device), torch.zeros(len(sentences), 1, 2, 0, device=device)
    tokens, cache = torch.full((len(sentences), 1), search.decoder_start_token_id, device=device), DecoderCache()
    for length in range(1, search.max_length):
        prediction = model.decode(tokens.reshape(-1, 1), source, cache)
        cache.length += 1
        width, count = totals.shape[1], 2 * beams if beams > 1 else 1
        repeated = (tensor.repeat_interleave(width, 0) for tensor in (source.source_ids, weights))
        best = _best_tokens(
            prediction, next(repeated), next(repeated), count, end if length < search.min_length else None
        )
        scores, places = (totals[:, :, None] + best[0].view(-1, width, count)).flatten(1).topk(count)
        steps = best[1:].view(2, -1, width * count).gather(2, places.expand(2, -1, -1)).permute(1, 2, 0)
        parents, rows = places // count, torch.arange(len(sentences), device=device)[:, None]
        grown = torch.cat([paths[rows, parents], steps[..., None]], -1)
        ends = (steps[..., 1] == end) | (length == search.max_length - 1)

        for row, rank in ends[:, :beams].nonzero().tolist():
            log_probs, ids = grown[row, rank].tolist()
            score = scores[row, rank].item() / length**search.length_penalty
            outputs = finished[sentences[row]]
            outputs[:] = sorted([*outputs, Found(score, list(map(int, ids)), log_probs)], reverse=True)[:beams]
        totals, kept = scores.masked_fill(ends, _DEAD).topk(beams)
        hopes = (totals[:, 0] / length**search.length_penalty).tolist()
        is_open = [
            len(outputs := finished[sentence]) < beams or (not search.early_stopping and hope > outputs[-1].score)
            for sentence, hope in zip(sentences.tolist(), hopes, strict=True)
        ]
        if not any(is_open):
            break
        paths, order = grown[rows, kept], rows * width + parents.gather(1, kept)
        if not all(is_open):
            left = torch.tensor(is_open, device=device).nonzero()[:, 0]
            sentences, totals, paths, order, weights = (
                each[left] for each in (sentences, totals, paths, order, weights)
            )
            source = EncodedSource(source.last_hidden_state[left], source.source_ids[left], source.source_mask[left])
            cache.per_source = {name: value[left] for name, value in cache.per_source.items()}
        if beams > 1 or not all(is_open):
            cache.reorder_cache(order.flatten())
        tokens = paths[:, :, 1, -1].long()
    return finished
