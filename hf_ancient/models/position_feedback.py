"""Where in the source the output so far came from, worked out from the token ids alone.

Nothing here is learnt or sampled, so one pass over a whole target equals decoding it step by step.
"""

import torch
from torch import Tensor

FEATURE_COUNT = 3


def _one_later(values: Tensor) -> Tensor:
    """Move each value to the next source position."""
    return torch.cat([values[..., :1] * 0, values[..., :-1]], -1)


def hide_terms(source_ids: Tensor, end_id: int, rendering_id: int, pad_id: int) -> Tensor:
    """Blank the terms before a sentence, but for their renderings.

    A term repeats words of the sentence, and the decoder's place must stay in the sentence when it writes them.
    """
    positions = torch.arange(1, source_ids.shape[1] + 1, device=source_ids.device)
    so_far = positions * (positions <= positions[:, None])
    last_end, last_sign = (((source_ids == sign)[:, None] * so_far).amax(-1) for sign in (end_id, rendering_id))
    return source_ids.masked_fill((positions <= last_end[:, -1:]) & (last_sign <= last_end), pad_id)


def start_tracing(source_ids: Tensor, mask: Tensor) -> dict[str, Tensor]:
    """The state for `trace_copies`, before any output."""
    nothing = torch.zeros_like(source_ids[:, None], dtype=torch.float32)
    # Counts down to 0 when the output has used this token as often as the source has up to here.
    occurrence = (source_ids[:, :, None] == source_ids[:, None]).float().tril().sum(-1)[:, None]
    matches = torch.cat([nothing, nothing], 1)
    return {
        "traced": source_ids.masked_fill(~mask, -1),
        "matches": matches,
        "turn": occurrence,
        "used": nothing.clone(),
    }


def trace_copies(ids: Tensor, state: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """Find the source position that each of `ids` was probably copied from, and advance `state`.

    Returns:
        origin: (batch, target_len, source_len). A row sums to 1, or to 0 if the source lacks the token.
        features: (batch, target_len, source_len, FEATURE_COUNT). How far each position is the origin,
            is the one after it, and has been used.
    """
    match = (ids[:, :, None] == state["traced"][:, None]).float()
    matches = torch.cat([state["matches"], match], 1)
    bigram = _one_later(matches[:, 1:-1])
    skip_gram = _one_later(_one_later(matches[:, :-2]))
    after_insertion = _one_later(matches[:, :-2])
    turn = state["turn"] - match.cumsum(1)
    weight = match * (3 * bigram + 1.5 * skip_gram + 1.5 * after_insertion + 2 * (turn == 0)).exp()
    origin = weight / weight.sum(-1, keepdim=True).clamp(min=1)
    used = state["used"] + origin.cumsum(1)

    state.update(matches=matches[:, -2:], turn=turn[:, -1:], used=used[:, -1:])
    return origin, torch.stack([origin, _one_later(origin), used.clamp(max=1)], -1)
