"""Greedy and beam search, with the results of `generate()`. Finished sentences leave the batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .network import Floats, Ids, Network

END = 1
_DEAD, _FLOOR = np.float32(-1e9), np.float32(1e-12)
# A penalty on repeats may rule out many of the likeliest tokens, so more are looked at.
_SPARE_TOKENS = 16


@dataclass(frozen=True)
class Search:
    """The fields mean what they do in a `GenerationConfig`."""

    decoder_start_token_id: int
    num_beams: int = 1
    min_length: int = 0
    length_penalty: float = 1.0
    early_stopping: bool = False
    repetition_penalty: float = 1.0
    encoder_repetition_penalty: float = 1.0


class Found(NamedTuple):
    """An output, with its end token and without its start token."""

    score: float
    ids: list[int]
    log_probs: list[float]


def _source_factors(ids: Ids, penalty: float, term_end: int | None) -> Floats:
    """What multiplies the log-probability of the token at each source position. Padding and repeats are ruled out."""
    sentence = ids
    # Copying a term is no laziness, so only the sentence's own tokens are ever discouraged.
    if term_end is not None and penalty < 1:
        sentence = np.where((ids == term_end)[:, ::-1].cumsum(1)[:, ::-1] > 0, 0, ids)
    factors = np.where((ids[:, :, None] == sentence[:, None]).any(-1), 1 / penalty, 1.0)
    is_repeat = np.tril(ids[:, :, None] == ids[:, None], -1).any(-1)
    return np.where(is_repeat | (ids == 0), np.inf, factors).astype(np.float32)


def _best(scores: Floats, count: int) -> Ids:
    """The places of each row's highest scores, in order."""
    if count == 1:
        return scores.argmax(1)[:, None]
    places = np.argpartition(scores, -count, 1)[:, -count:]
    return np.take_along_axis(places, np.argsort(-np.take_along_axis(scores, places, 1), 1, kind="stable"), 1)


def _open_rows(is_open: np.ndarray) -> Ids:
    """With the last of them moved into the places of the closed ones, so that a decoder has few rows to copy."""
    rows = np.arange(is_open.sum())
    rows[~is_open[: len(rows)]] = len(rows) + np.flatnonzero(is_open[len(rows) :])
    return rows


def beam_search(
    network: Network,
    ids: Ids,
    search: Search,
    limits: Ids,
    term_end: int | None = None,
    banned: Sequence[Sequence[int]] = (),
) -> list[list[Found]]:
    """Each source's finished outputs, best first. `limits` has the most tokens that each may get.

    No output has any of the `banned` runs of tokens.
    """
    beams = search.num_beams
    # Twice as many candidates as beams, so that enough go on however many end.
    count = 2 * beams if beams > 1 else 1
    others = count + (_SPARE_TOKENS if search.repetition_penalty != 1 or banned else 0)
    decoder = network.encode(ids, beams)
    factors = _source_factors(ids, search.encoder_repetition_penalty, term_end)[:, None]
    finished: list[list[Found]] = [[] for _ in ids]
    # These have a row for each open sentence. `worst` is the score to beat, once it has enough finished outputs.
    sentences: Ids = np.arange(len(ids))
    worst = np.full(len(ids), -np.inf)
    tokens = np.full((len(ids), beams), search.decoder_start_token_id)
    paths, path_logs = np.zeros((len(ids), beams, 0), np.int64), np.zeros((len(ids), beams, 0), np.float32)
    totals = np.full((len(ids), beams), _DEAD)
    totals[:, 0] = 0  # The beams start out alike, so only the first counts.

    for length in range(1, limits.max() + 1):
        chances, other_ids = decoder.step(tokens, others)
        choices = np.concatenate([np.broadcast_to(ids[:, None], (*tokens.shape, ids.shape[1])), other_ids], 2)
        log_probs = np.minimum(np.log(chances + _FLOOR), -_FLOOR)
        scores = log_probs.copy()
        scores[:, :, : ids.shape[1]] *= factors
        if search.repetition_penalty != 1:
            scores[(choices[..., None] == paths[:, :, None]).any(-1)] *= search.repetition_penalty
        for *start, last in (run for run in banned if len(run) <= length):
            has_started = (paths[:, :, length - 1 - len(start) :] == start).all(2)
            scores[has_started[:, :, None] & (choices == last)] = _DEAD
        if length < search.min_length:
            scores[choices == END] = _DEAD
        scores = (np.maximum(scores, _DEAD) + totals[:, :, None]).reshape(len(ids), -1)

        rows, places = np.arange(len(ids))[:, None], _best(scores, count)
        parents, columns = np.divmod(places, choices.shape[2])
        scores, tokens, logs = scores[rows, places], choices[rows, parents, columns], log_probs[rows, parents, columns]
        ends = (tokens == END) | (length >= limits)[:, None]
        scale = length**search.length_penalty
        for row, rank in zip(*ends[:, :beams].nonzero(), strict=True):
            parent, outputs = parents[row, rank], finished[sentences[row]]
            path = [*paths[row, parent].tolist(), int(tokens[row, rank])]
            path_log = [*path_logs[row, parent].tolist(), float(logs[row, rank])]
            outputs[:] = sorted([*outputs, Found(float(scores[row, rank]) / scale, path, path_log)], reverse=True)[
                :beams
            ]
            if len(outputs) == beams:
                worst[row] = np.inf if search.early_stopping or beams == 1 else outputs[-1].score

        going = np.argsort(ends, 1, kind="stable")[:, :beams]
        totals, tokens, parents = np.where(ends, _DEAD, scores)[rows, going], tokens[rows, going], parents[rows, going]
        paths = np.concatenate([paths[rows, parents], tokens[..., None]], 2)
        path_logs = np.concatenate([path_logs[rows, parents], logs[rows, going][..., None]], 2)
        is_open = (totals[:, 0] / scale > worst) & (length < limits)
        if not is_open.any():
            break
        kept = None if is_open.all() else _open_rows(is_open)
        if kept is not None:
            ids, factors, limits, sentences, worst = (
                ids[kept],
                factors[kept],
                limits[kept],
                sentences[kept],
                worst[kept],
            )
            totals, tokens, parents = totals[kept], tokens[kept], parents[kept]
            paths, path_logs = paths[kept], path_logs[kept]
        decoder.keep(kept, parents)
    return finished
