"""The kinds of batch that a run learns from, and the dev pairs that it is scored on."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import torch

from ..dates.sexagenary import has_converted_days
from ..models.modeling_translator import IGNORED
from ..pairs.pair import Pair
from ..text.languages import is_classical_pair
from .data.batching import Batch, PunctuationTask, TranslationTask
from .data.classical_cleaning import VERSE
from .data.cleaning import select_pairs
from .data.truecasing import apply_truecasing
from .recipes import Recipe, for_dev

MAX_DEV_PAIRS = 1000


def _translation_task(
    table: pa.Table, language: str, config: Any, tokenizer: Any, recipe: Recipe, seed: int
) -> TranslationTask:
    if language == config.languages[0]:
        nothing = pa.repeat(pa.scalar("", pa.large_string()), len(table))
        table = pa.table(
            {"source": table["target"], "target": table["source"], "terms": nothing, "genre": table["genre"]}
        )
    to_modern = language != config.languages[0] and is_classical_pair(config.languages)
    if not to_modern:
        recipe = replace(recipe, terse_below=0.0, terse_by_genre={})
    return TranslationTask(table, config.start_token_id(language), tokenizer, recipe, seed, to_modern)


def _fit_for(table: pa.Table, language: str, config: Any) -> pa.Table:
    """A model that learnt to turn prose into verse would leave half of it out."""
    is_verse = pc.equal(table["genre"], VERSE)
    if language == config.languages[0] and is_classical_pair(config.languages) and pc.any(is_verse).as_py():
        return table.filter(pc.invert(is_verse))
    return table


def training_tasks(
    table: pa.Table, directions: Sequence[str], config: Any, tokenizer: Any, recipe: Recipe, seed: int
) -> dict[Any, float]:
    """Each kind of batch, with its share."""
    tasks: dict[Any, float] = {}
    shares = (1 - recipe.reverse_share, recipe.reverse_share) if len(directions) == 2 else (1.0,)
    for language, share in zip(directions, shares, strict=True):
        own_recipe = recipe if language == directions[0] else replace(recipe, genre_weights={})
        pairs = _fit_for(table, language, config) or table
        tasks[_translation_task(pairs, language, config, tokenizer, own_recipe, seed)] = share
    if config.punctuation_marks and recipe.punctuation_share:
        task = PunctuationTask(table["source"], config.punctuation_marks, tokenizer, recipe, seed)
        tasks[task] = recipe.punctuation_share / (1 - recipe.punctuation_share)
    return tasks


class Lesson(NamedTuple):
    """A model, with all that it is to learn from and be scored on.

    Attributes:
        tasks: Each kind of batch, with its share.
        dev_pairs: For BLEU, by target language, turned so that they translate into it.
        dev_batches: For the loss, cleaned as the training pairs are, by target language and genre: `zh_verse`.
        translate: Takes sources and a target language.
    """

    model: Any
    tokenizer: Any
    tasks: dict[Any, float]
    dev_pairs: dict[str, Sequence[Pair]]
    dev_batches: dict[str, list[Batch]]
    translate: Callable[[Sequence[str], str], list[str]]


def _spread(count: int) -> range:
    return range(0, count, math.ceil(count / MAX_DEV_PAIRS) or 1)


def dev_batches(
    dev: Sequence[Pair], directions: Sequence[str], config: Any, tokenizer: Any, recipe: Recipe
) -> dict[str, list[Batch]]:
    classical = is_classical_pair(config.languages)
    table = apply_truecasing(select_pairs(dev, recipe, classical).table, config.languages, config.truecasing)
    plain = for_dev(recipe)
    batches = {}
    for language in directions:
        pairs = _fit_for(table, language, config)
        for genre in sorted(set(pairs["genre"].to_pylist())):
            some = pairs.filter(pc.equal(pairs["genre"], genre))
            task = _translation_task(some.take(list(_spread(len(some)))), language, config, tokenizer, plain, 0)
            name = f"{language}_{genre}".rstrip("_")
            batches[name] = [task(index, random.Random(index)) for index in range(len(task.buckets))]
    return batches


def dev_pairs(
    dev: Sequence[Pair], languages: Sequence[str], directions: Sequence[str], recipe: Recipe
) -> dict[str, Sequence[Pair]]:
    if is_classical_pair(languages):
        # The model keeps 干支 days, so references that convert them would only add noise.
        dev = [pair for pair in dev if not has_converted_days(pair.source, pair.target)]
    dev = [pair for pair in dev if max(len(pair.source), len(pair.target)) <= recipe.max_characters]
    forward = [dev[index] for index in _spread(len(dev))]
    backward = [Pair(pair.target, pair.source) for pair in forward]
    return {language: forward if language == languages[1] else backward for language in directions}


@torch.no_grad()
def summed_loss(model: Any, batches: Sequence[Batch]) -> tuple[float, int]:
    """With the number of tokens that it is summed over."""
    total, count = 0.0, 0
    for batch in batches:
        inputs = {name: value.to(model.device) if torch.is_tensor(value) else value for name, value in batch.items()}
        tokens = int((batch["labels"] != IGNORED).sum())
        total, count = total + model(**inputs).loss.item() * tokens, count + tokens
    return total, count
