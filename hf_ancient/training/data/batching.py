"""An endless, reproducible sequence of batches in which little is padding."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from torch import Tensor

from ...engine.punctuator import last_tokens
from ...models.configuration_translator import PAD_ID
from ...models.modeling_translator import IGNORED
from ...models.tokenization import BYTES, has_subwords
from ...text.punctuation import ENCLOSING, MARKS, separate_marks
from ...text.script import folding
from ...text.terms import with_terms
from ..recipes import Recipe
from .sense_terms import given_hints, taught_hints
from .term_noise import Example, vary, withhold_terms

Batch = dict[str, Any]
MAX_PUNCTUATION_LENGTH = 160
# oneDNN compiles a kernel for each new shape, which takes half as long as the batch. These widths keep shapes few.
_WIDTHS = np.unique(np.ceil(6 * 1.125 ** np.arange(80))).astype(int)
_GOLDEN_RATIO = (5**0.5 - 1) / 2
# No UTF-8 text has this byte, so its token is free to start the decoder on a terse translation.
_TERSE_START = BYTES[0xFF]
_TERSE_SOFTNESS = 0.3


def padded_width(length: Any) -> Any:
    return _WIDTHS[np.searchsorted(_WIDTHS, length)]


def pad(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    width = padded_width(max(map(len, rows)))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows])


def token_counts(texts: pa.ChunkedArray, tokenizer: Any) -> np.ndarray:
    if has_subwords(tokenizer):
        slices = (texts[start : start + 10_000].to_pylist() for start in range(0, len(texts), 10_000))
        return np.array([len(ids) for some in slices for ids in tokenizer(some)["input_ids"]])
    # Close to the tokenizer's own counts, and far quicker: most characters it lacks take three bytes.
    known = {token for token in tokenizer.get_vocab() if len(token) == 1}
    known |= {variant for variant, plain in folding().items() if plain in known}
    unknown = "[^" + "".join(f"\\x{{{ord(character):x}}}" for character in sorted(known)) + "]"
    return pc.utf8_length(texts).to_numpy() + 2 * pc.count_substring_regex(texts, unknown).to_numpy() + 1


class LengthBuckets:
    """Deals the rows out in batches of similar length, shuffled anew for each epoch."""

    def __init__(self, lengths: Sequence[np.ndarray], recipe: Recipe, seed: Sequence[int]) -> None:
        buckets = [np.searchsorted(_WIDTHS, length) for length in lengths]
        # The second length runs up and down in turn, so a batch that spans two buckets stays even.
        self.keys = buckets[0] * 1000 + buckets[-1] * np.where(buckets[0] % 2, 1, -1)
        sizes = np.sum([_WIDTHS[bucket] for bucket in buckets], axis=0)[np.argsort(self.keys)]
        self.bounds = [0]
        while (start := self.bounds[-1]) < len(sizes):
            self.bounds.append(start + (recipe.batch_pairs or max(1, round(recipe.batch_tokens / sizes[start]))))
        self.seed = seed
        self.dealt = (-1, 0)
        self.short_count = int(np.searchsorted(self.bounds, len(sizes) / 2))
        self.short_first = min(recipe.short_first, 2 * self.short_count)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def rows(self, index: int) -> np.ndarray:
        count, index = (self.short_count, index) if index < self.short_first else (len(self), index - self.short_first)
        epoch, index = divmod(index, count)
        if (epoch, count) != self.dealt:
            rng = np.random.default_rng([*self.seed, epoch])
            self.dealt = epoch, count
            self.sorted_rows = np.argsort(self.keys + rng.random(len(self.keys)))
            self.order = rng.permutation(count)
        batch = self.order[index]
        return self.sorted_rows[self.bounds[batch] : self.bounds[batch + 1]]


def terse_chance(source: str, target: str, terse_below: float) -> float:
    """Half at `terse_below`, and graded: a list of names is short however well it is translated."""
    return (1 + math.tanh((terse_below - len(target) / len(source)) / _TERSE_SOFTNESS)) / 2


def weighted_rows(genres: pa.ChunkedArray, weights: Mapping[str, float], seed: int) -> np.ndarray:
    """Each row as often as its genre's weight says; a fraction goes by chance."""
    counts = np.ones(len(genres))
    for genre, weight in weights.items():
        counts[pc.equal(genres, genre).to_numpy()] = weight
    rounded = (counts + np.random.default_rng(seed).random(len(counts))).astype(int)
    return np.repeat(np.arange(len(counts)), rounded if rounded.any() else 1)


class TranslationTask:
    """`table` has `source`, `target`, `terms` and `genre`. Without `recipe.terms`, what only they show is left out."""

    def __init__(
        self, table: pa.Table, start_id: int, tokenizer: Any, recipe: Recipe, seed: int, to_modern: bool = False
    ) -> None:
        self.to_modern = to_modern
        self.table, self.start_id, self.tokenizer, self.recipe = table, start_id, tokenizer, recipe
        self.terse_id = tokenizer.convert_tokens_to_ids(_TERSE_START)
        self.rows = weighted_rows(table["genre"], recipe.genre_weights, seed)
        targets, sources = (token_counts(table[side], tokenizer) for side in ("target", "source"))
        if recipe.terms:
            term_lengths = pc.utf8_length(table["terms"]).to_numpy()
            sources = sources + term_lengths + (term_lengths > 0)
        self.buckets = LengthBuckets([targets[self.rows], sources[self.rows]], recipe, (seed, start_id))

    def __call__(self, index: int, rng: random.Random) -> Batch:
        rows = self.table.take(self.rows[self.buckets.rows(index)]).to_pylist()
        examples = [Example(row["source"], row["target"], tuple(row["terms"].split())) for row in rows]
        limits = [self.recipe.terse_by_genre.get(row["genre"], self.recipe.terse_below) for row in rows]
        # Judged without the restored surnames, or the real start token would stand for restoring them too.
        alone = list(map(withhold_terms, examples))
        starts = [
            self.terse_id if limit and rng.random() < terse_chance(source, target, limit) else self.start_id
            for (source, target, _), limit in zip(alone, limits, strict=True)
        ]
        examples = examples if self.recipe.terms else alone
        if self.recipe.noise:
            examples = vary(examples, self.recipe.terms, rng, self.to_modern)
        if self.recipe.terms and self.to_modern and self.recipe.sense_share:
            examples = self._with_senses(examples, rng)
        sources = self.tokenizer([with_terms(example.source, example.terms) for example in examples])["input_ids"]
        targets = self.tokenizer([example.target for example in examples])["input_ids"]
        return {
            "input_ids": pad(sources, PAD_ID),
            "decoder_input_ids": pad(
                [[start, *target[:-1]] for start, target in zip(starts, targets, strict=True)], PAD_ID
            ),
            "labels": pad(targets, IGNORED),
            "loss_only": True,
        }

    def _with_senses(self, examples: list[Example], rng: random.Random) -> list[Example]:
        """Without noise, as for the dev loss, every sentence gets all its hints, as in translating."""
        if not self.recipe.noise:
            return [each._replace(terms=each.terms + given_hints(each.source, each.terms)) for each in examples]
        if rng.random() >= self.recipe.sense_share:
            return examples
        return [each._replace(terms=each.terms + taught_hints(*each, rng)) for each in examples]


class PunctuationTask:
    """Runs of one to six neighbouring sentences, with their marks as the targets."""

    def __init__(self, sentences: pa.ChunkedArray, marks: str, tokenizer: Any, recipe: Recipe, seed: int) -> None:
        self.sentences, self.tokenizer = sentences, tokenizer
        self.classes = {mark: index for index, mark in enumerate(["", *marks])}
        bare = pc.replace_substring_regex(sentences, f"[{MARKS}{ENCLOSING}]", "")
        ends = np.cumsum(token_counts(bare, tokenizer) - 1)
        starts = np.concatenate([[0], ends[:-1]])
        rows = np.arange(len(ends))
        wanted = rows + np.random.default_rng(seed).choice([1, 1, 1, 2, 3, 4, 6], len(rows))
        fitting = np.searchsorted(ends, starts + MAX_PUNCTUATION_LENGTH, side="right")
        self.stops = np.maximum(rows + 1, np.minimum(wanted, fitting))
        self.buckets = LengthBuckets([ends[self.stops - 1] - starts + 1], recipe, (seed, 0))

    def __call__(self, index: int, rng: random.Random) -> Batch:
        runs = ("".join(self.sentences[row : self.stops[row]].to_pylist()) for row in self.buckets.rows(index))
        texts, marks = zip(*map(separate_marks, runs), strict=True)
        encoded = self.tokenizer(list(texts))
        targets = []
        for row, ids in enumerate(encoded["input_ids"]):
            labels = [IGNORED] * len(ids)
            for position, mark in zip(
                last_tokens(texts[row], ids, self.tokenizer.backend_tokenizer), marks[row], strict=True
            ):
                labels[position] = self.classes.get(mark, 0)
            targets.append(labels)
        return {"input_ids": pad(encoded["input_ids"], PAD_ID), "punctuation_targets": pad(targets, IGNORED)}


class BatchStream(torch.utils.data.Dataset):
    """Item `index` depends on the seed and the index alone, so resuming and sharding need no state."""

    CYCLE = 200

    def __init__(
        self, shares: dict[Callable[[int, random.Random], Batch], float], seed: int, first: int, length: int
    ) -> None:
        self.tasks, self.seed, self.first, self.length = list(shares), seed, first, length
        # Multiples of the golden ratio spread evenly, so every step sees about the same mixture.
        limits = np.cumsum(list(shares.values())) / sum(shares.values())
        self.turns: list[int] = np.searchsorted(limits, np.arange(self.CYCLE) * _GOLDEN_RATIO % 1).tolist()

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Batch:
        cycles, place = divmod(self.first + index, self.CYCLE)
        task = self.turns[place]
        earlier = cycles * self.turns.count(task) + self.turns[:place].count(task)
        return self.tasks[task](earlier, random.Random(f"{self.seed} {self.first + index}"))
