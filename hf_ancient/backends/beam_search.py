"""Greedy and beam search for `copy-transformer`, with the results of `generate()` in less time.

A sentence's beams share its source and their past, finished sentences leave the batch, and the best tokens are
found without making a distribution over the whole vocabulary.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from ..models.modeling_translator import DecoderCache, EncodedSource
from ..models.pointer import FLOOR, Prediction
from ..models.transformer_layers import MASKED, KeysAndValues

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


class _Past:
    """The keys and values of all of a sentence's beams, step after step.

    Each beam is shown only its own ancestors, so nothing is copied when the beams change places.
    """

    def __init__(self, config: Any, sentences: int, beams: int, steps: int, like: Tensor) -> None:
        heads = config.num_attention_heads
        shape = config.decoder_layers, 2, sentences, heads, steps * beams, config.hidden_size // heads
        self._store = like.new_empty(shape)
        self._own = MASKED * (1 - torch.eye(beams, device=like.device))
        self.unseen = self._own.expand(sentences, 1, beams, beams)

    def extend(self, layer: int, keys: Tensor, values: Tensor) -> KeysAndValues:
        end = self.unseen.shape[-1]
        known = self._store[layer, :, : len(keys), :, :end]
        known[0, :, :, -keys.shape[2] :], known[1, :, :, -keys.shape[2] :] = keys, values
        return known[0], known[1]

    def advance(self, parents: Tensor) -> None:
        inherited = self.unseen.gather(2, parents[:, None, :, None].expand_as(self.unseen))
        self.unseen = torch.cat([inherited, self._own.expand(len(parents), 1, -1, -1)], -1)

    def keep(self, sentences: Tensor) -> None:
        self.unseen = self.unseen[sentences]
        _compact(self._store[..., : self.unseen.shape[-1], :].movedim(2, 0), sentences)


def _compact(rows: Tensor, kept: Tensor) -> Tensor:
    """`rows[kept]`, in place. Only the rows that change places are copied."""
    moved = (kept != torch.arange(len(kept), device=kept.device)).nonzero()[:, 0]
    rows[moved] = rows[kept[moved]]
    return rows[: len(kept)]


def _fill_gaps(is_open: list[bool]) -> list[int]:
    """The open rows, with the last of them moved into the places of the closed ones."""
    count = sum(is_open)
    spare = (row for row in range(count, len(is_open)) if is_open[row])
    return [row if is_open[row] else next(spare) for row in range(count)]


def _best_tokens(prediction: Prediction, ids: Tensor, weights: Tensor, count: int, banned: int | None) -> Tensor:
    """For each beam, the `count` best tokens: (3, sentences, beams, count), as score, log-probability and id.

    Args:
        ids: (sentences, source_len), the source.
        weights: Like `ids`, the factor on each source token's log-probability.
    """
    assert prediction.gate is not None and prediction.attention is not None
    gate, generated = prediction.gate, prediction.scores.float().softmax(-1)
    size, same = generated.shape[-1], ids[:, :, None] == ids[:, None]
    is_barred = same.tril(-1).any(-1) | (ids == 0)
    # Id 0 is padding, which is never written, and so can stand for the ids that can't be generated.
    generated[..., 0] = 0
    if banned is not None:
        generated[..., banned] = 0
        is_barred |= ids == banned
    inside = (ids * (ids < size))[:, None].expand_as(prediction.attention)
    copied = prediction.attention @ same.float() * (1 - gate) + generated.gather(2, inside) * gate
    generated.scatter_(2, inside, 0)
    others, other_ids = generated.topk(min(count, size)) if count > 1 else generated.max(2, keepdim=True)
    log_probs = torch.cat([copied, others * gate], 2).add_(FLOOR).log_()
    factors = F.pad(weights.masked_fill(is_barred, torch.inf), (0, others.shape[2]), value=1)[:, None]
    scores, places = (log_probs.clamp(max=-FLOOR) * factors).clamp_(min=_DEAD).topk(count)
    tokens = torch.cat([ids[:, None].expand_as(inside), other_ids], 2)
    return torch.stack([scores, log_probs.gather(2, places), tokens.gather(2, places).float()])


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
    sentences, count = list(range(len(input_ids))), 2 * beams if beams > 1 else 1
    cache, past = (
        DecoderCache(),
        _Past(model.config, len(sentences), beams, search.max_length, source.last_hidden_state),
    )
    # The beams start out alike, so only the first counts. `paths` has each step's log-probability and id.
    totals = F.pad(torch.zeros(len(sentences), 1, device=device), (0, beams - 1), value=_DEAD)
    paths = torch.zeros(len(sentences), beams, 2, 0, device=device)
    tokens = torch.full((len(sentences), beams), search.decoder_start_token_id, device=device)
    for length in range(1, search.max_length):
        prediction, _ = model.run_decoder(tokens.reshape(-1, 1), source, cache, past.extend, past.unseen)
        cache.length += 1
        best = _best_tokens(prediction, source.source_ids, weights, count, end if length < search.min_length else None)
        scores, places = (totals[:, :, None] + best[0]).flatten(1).topk(count)
        steps = best[1:].flatten(2).gather(2, places.expand(2, -1, -1)).permute(1, 2, 0)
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
            for sentence, hope in zip(sentences, hopes, strict=True)
        ]
        if not any(is_open):
            break
        paths, parents = grown[rows, kept], parents.gather(1, kept)
        order = rows * beams + parents
        if not all(is_open):
            left = torch.tensor(_fill_gaps(is_open), device=device)
            sentences = [sentences[row] for row in left.tolist()]
            totals, paths, parents, order, weights = (each[left] for each in (totals, paths, parents, order, weights))
            source = EncodedSource(
                _compact(source.last_hidden_state, left), source.source_ids[left], source.source_mask[left]
            )
            cache.per_source = {
                name: _compact(value, left) if value.is_floating_point() else value[left]
                for name, value in cache.per_source.items()
            }
            past.keep(left)
        cache.reorder_cache(order.flatten())
        past.advance(parents)
        tokens = paths[:, :, 1, -1].long()
    return finished
