"""Which modern word each classical character became: IBM Model 1 in both directions, trained to agree."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import rjieba
import torch
from torch import Tensor

CHARACTERS, WORDS = 8000, 48_000
ROUNDS, BATCH = 4, 400
# A word that holds the character is likely its rendering, however rare the two are.
COPY_BONUS = 0.1
UNEXPLAINED = 2e-4, 1e-3


class Aligned(NamedTuple):
    """
    Attributes:
        links: For each character of `ancient`, the index of its word, or -1.
        causes: For each word, the character that surely gave rise to it, or -1.
    """

    ancient: str
    words: list[str]
    links: list[int]
    causes: list[int]


class _Batch(NamedTuple):
    rows: list[tuple[str, list[str]]]
    characters: Tensor
    words: Tensor
    holds: Tensor


def _ids(counts: Counter[str], size: int) -> dict[str, int]:
    """Id 0 is for marks and all the rare ones."""
    common = [item for item, _ in counts.most_common() if item.isalpha()]
    return {item: number for number, item in enumerate(common[: size - 1], 1)}


def _batches(pairs: Sequence[tuple[str, str]]) -> Iterator[_Batch]:
    shared: dict[str, str] = {}
    rows = [(old, [shared.setdefault(word, word) for word in rjieba.cut(new, False)]) for old, new in pairs]
    rows = sorted((row for row in rows if len(row[0]) <= 80), key=lambda row: (len(row[0]) // 2, len(row[1])))
    character_ids = _ids(Counter("".join(ancient for ancient, _ in rows)), CHARACTERS)
    word_ids = _ids(Counter(word for _, words in rows for word in words), WORDS)
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        height, width = (max(map(len, side)) for side in zip(*batch, strict=True))
        characters = [[character_ids.get(item, 0) for item in old] + [-1] * (height - len(old)) for old, _ in batch]
        words = [[word_ids.get(item, 0) for item in new] + [-1] * (width - len(new)) for _, new in batch]
        points = np.array([old for old, _ in batch], f"U{height}").view(np.int32).reshape(len(batch), height, 1)
        letters = np.array([new + [""] * (width - len(new)) for _, new in batch], "U4").view(np.int32)
        holds = np.any([points == letters[:, None, place::4] for place in range(4)], 0) & (points > 0)
        yield _Batch(batch, torch.tensor(characters), torch.tensor(words), torch.from_numpy(holds))


def _posteriors(batch: _Batch, counts: Tensor, totals: Sequence[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """For each character and word: the cell of `counts`, the chance that the one chose the other, and the reverse."""
    characters, words = batch.characters[:, :, None], batch.words[:, None]
    places = [(torch.arange(ids.shape[1]) + 0.5) / (ids >= 0).sum(1, keepdim=True) for ids in batch[1:3]]
    near = (-6 * (places[0][:, :, None] - places[1][:, None]).abs()).exp() * ((characters >= 0) & (words >= 0))
    characters, words = characters.clamp(min=0), words.clamp(min=0)
    cells = characters * WORDS + words
    seen, copied = counts.take(cells), COPY_BONUS * batch.holds
    forward = (seen / totals[1][words] + copied) * near
    backward = (seen / totals[0][characters] + copied) * near
    forward /= forward.sum(2, keepdim=True) + UNEXPLAINED[0]
    backward /= backward.sum(1, keepdim=True) + UNEXPLAINED[1]
    return cells, forward, backward


def align_words(pairs: Sequence[tuple[str, str]]) -> Iterator[Aligned]:
    """In no particular order, and without the longest pairs."""
    batches = list(_batches(pairs))
    counts = torch.full((CHARACTERS, WORDS), 1e-3)
    for number in range(ROUNDS + 1):
        counts[0], counts[:, 0] = 0, 0
        # The constant keeps a rare word from explaining everything beside it.
        totals = [counts.sum(side) + 3 for side in (1, 0)] if number else [torch.ones(size) for size in counts.shape]
        fresh = torch.zeros(counts.numel() * (number < ROUNDS))
        for batch in batches:
            cells, forward, backward = _posteriors(batch, counts, totals)
            if number < ROUNDS:
                fresh.index_add_(0, cells.flatten(), (forward * backward).flatten())
            else:
                yield from _decide(batch, forward, backward)
        counts = fresh.view(-1, WORDS)


def _decide(batch: _Batch, forward: Tensor, backward: Tensor) -> Iterator[Aligned]:
    chance, links = forward.max(2)
    links[(chance < 0.5) | (backward.gather(2, links[:, :, None])[:, :, 0] < 0.05)] = -1
    chance, causes = backward.max(1)
    causes[chance < 0.8] = -1
    for (ancient, words), linked, caused in zip(batch.rows, links.tolist(), causes.tolist(), strict=True):
        yield Aligned(ancient, words, linked[: len(ancient)], caused[: len(words)])
