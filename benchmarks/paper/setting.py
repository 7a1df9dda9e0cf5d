"""What the tables share: the training pairs, the three models and their scores."""

import argparse
import random
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from hf_ancient.backends.decoding import generate
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.formats.pair import Pair
from hf_ancient.formats.parallel import ParallelData
from hf_ancient.text.bleu import bleu_score
from hf_ancient.text.punctuation import strip_marks
from hf_ancient.training.recipes import Recipe

from ..common import sentence_pairs
from ..runs import experiment_parser, hf_ancient, train_all, write_pairs

PAIRS = 53_140
# Smaller sets get a share of the budget in proportion, and so as many passes over their pairs as this one.
FULL_BUDGET_PAIRS = 20_000
EXAMPLE = "六月辛卯，中山王焉薨。"
DIRECTIONS = {"zh": "To modern", "lzh": "To ancient"}
# Each model's `copying` and `local_attention`.
MODELS = {"plain": (False, False), "copying": (True, False), "local": (True, True)}
TITLES = {"plain": "Sequence to sequence", "copying": "With copying", "local": "With local attention too"}

Choice = tuple[str, str, int]
"""A model, its direction and its number of pairs."""


def paper_parser(description: str | None) -> argparse.ArgumentParser:
    parser = experiment_parser(description, core_minutes=25)
    parser.add_argument("--preset", default="short", help="`paper` has its optimiser, which needs far longer")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    return parser


@cache
def training_pairs(data: Path, work: Path) -> list[Pair]:
    """A random sample of the aligned passages, as large as the paper's corpus."""
    sample, corpus, classical = work / "sample.jsonl", work / "corpus", data / "classical"
    if not sample.exists():
        if not corpus.exists():
            held_out = [f"--exclude={classical / split}.jsonl" for split in ("dev", "test")]
            hf_ancient("corpus", classical / "passages", "-o", corpus, *held_out)
        usable = [
            pair
            for pair in ParallelData([corpus]).read("train")
            if max(len(pair.source), len(pair.target)) <= Recipe.max_characters
            and strip_marks(EXAMPLE) not in strip_marks(pair.source)
        ]
        write_pairs(sample, random.Random(0).sample(usable, PAIRS))
    return list(ParallelData([sample]).read("train"))


def trained(arguments: argparse.Namespace, choices: Iterable[Choice]) -> dict[Choice, Path]:
    """As in the paper, a model has one direction, and the pairs are neither cleaned nor varied."""
    pairs, runs, shares = training_pairs(arguments.data, arguments.work), {}, {}
    for model, to, size in (choices := list(choices)):
        copying, local = MODELS[model]
        settings = {"copying": copying, "local_attention": local, "clean": False, "noise": False}
        run = f"{model}-{to}-{size}-{arguments.preset}"
        shares[run] = min(1, size / FULL_BUDGET_PAIRS)
        runs[run] = [
            write_pairs(arguments.work / f"pairs-{size}.jsonl", pairs[:size]),
            *("--dev", arguments.data / "classical/dev.jsonl", "--to", to),
            *("--arch", "copy-lstm", "--preset", arguments.preset),
            *(f"--set={name}={value}" for name, value in settings.items()),
        ]
    return dict(zip(choices, train_all(arguments, runs, shares).values(), strict=True))


def bare_outputs(model: Path, sources: Sequence[str]) -> list[str]:
    """Greedy, and without the repairs that `translate` makes."""
    return [found.text for found in generate(*load_checkpoint(model), sources)]


def bleu(arguments: argparse.Namespace, model: Path | None, to: str) -> float:
    """With no model, the score for copying the source."""
    pairs = sentence_pairs(arguments.data, arguments.split)
    ancient, modern = [pair.source for pair in pairs], [pair.target for pair in pairs]
    sources, references = (ancient, modern) if to == "zh" else (modern, ancient)
    return bleu_score(bare_outputs(model, sources) if model else sources, references).score
