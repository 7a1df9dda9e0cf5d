"""What the tables share: the training pairs, the models and their scores."""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from hf_ancient.backends.decoding import generate
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.errors import InputError
from hf_ancient.pairs.pair import Pair
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.text.bleu import bleu_score
from hf_ancient.text.punctuation import strip_marks
from hf_ancient.training.recipes import Recipe

from ..common import sentence_pairs
from ..runs import Scores, experiment_parser, hf_ancient, scored_runs, write_pairs
from . import diagnosis
from .bootstrap import resampled_bleu

PAIRS = 53_140
HELD_OUT = 2000
EXAMPLE = "六月辛卯，中山王焉薨。"
DIRECTIONS = {"zh": "To modern", "lzh": "To ancient"}
BEAMS = 4
# The paper's optimiser leaves some models so brief that they need a larger penalty.
LARGEST_PENALTY = {"short": 3, "paper": 6}
# As in the paper, the pairs are neither cleaned nor varied.
RECIPE = {"clean": False, "noise": False}
# An average of the weights in place of a cool-down, so that the dev loss shows where learning stops.
TUNING = {
    "short": {"learning_rate": 2e-3, "batch_tokens": 2000, "dropout": 0.1, "cooldown": 0, "average_steps": 700},
    "paper": {},
}


class Model(NamedTuple):
    title: str
    config: dict[str, bool]
    rival: str | None = None
    """The model that lacks only what this one adds."""


_TIED = {"tied_output": True}
MODELS = {
    "untied": Model("Sequence to sequence", {"copying": False, "local_attention": False, "tied_output": False}),
    "tied": Model("With tying", _TIED | {"copying": False, "local_attention": False}, "untied"),
    "copying": Model("With tying and copying", _TIED | {"local_attention": False}, "tied"),
    "local": Model("With tying, copying and local attention", _TIED | {"absolute_pivot": True}, "copying"),
    "stepping": Model("With tying, copying and a pivot that steps", _TIED | {"absolute_pivot": False}, "copying"),
}
# The paper's own rows, for its preset, which ties nothing and has its pivot.
FAITHFUL = {
    "baseline": Model("Sequence to sequence", {"copying": False, "local_attention": False}),
    "pointer": Model("With copying", {"local_attention": False}, "baseline"),
    "whole": Model("With copying and local attention", {}, "pointer"),
}

Choice = tuple[str, str, int]
"""A model, its direction and its number of pairs."""


def paper_parser(description: str | None, directions: Sequence[str] = ()) -> argparse.ArgumentParser:
    """A table that has a choice of directions gives its default `directions`."""
    parser = experiment_parser(description)
    parser.add_argument("--passes", type=float, default=5, help="how often each model reads its pairs")
    parser.add_argument(
        "--preset", choices=TUNING, default="short", help="`paper` has its optimiser, which needs far more passes"
    )
    if directions:
        parser.add_argument("--to", nargs="+", choices=DIRECTIONS, default=directions)
    parser.set_defaults(steps=None)
    return parser


def paper_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """A corpus, by its folder or its name for `fetch`, is laid out as a data folder where its runs are kept."""
    arguments = parser.parse_args()
    arguments.prefix = ""
    if not (arguments.data / "classical").is_dir():
        try:
            corpus = ParallelData([arguments.data])
            name = corpus.paths[0].resolve().name
            arguments.prefix, arguments.data = f"{name}-", arguments.work / f"from-{name}"
            arguments.work = arguments.data
            _lay_out(corpus, arguments.data)
        except InputError as error:
            raise SystemExit(str(error)) from error
    return arguments


def _sample(pairs: Iterable[Pair], size: int) -> list[Pair]:
    usable = [
        pair
        for pair in pairs
        if max(len(pair.source), len(pair.target)) <= Recipe.max_characters
        and strip_marks(EXAMPLE) not in strip_marks(pair.source)
    ]
    return random.Random(0).sample(usable, min(size, len(usable)))


def _lay_out(corpus: ParallelData, folder: Path) -> None:
    if (folder / "sample.jsonl").exists():
        return
    if not corpus.splits() >= {"train", "validation", "test"}:
        raise InputError(
            f"{corpus}: this is neither a data folder nor a corpus with three splits; see `corpus --splits`"
        )
    for split, name in (("validation", "dev"), ("test", "test")):
        write_pairs(folder / "classical" / f"{name}.jsonl", _sample(corpus.read(split), HELD_OUT))
    write_pairs(folder / "sample.jsonl", _sample(corpus.read("train"), PAIRS))


@cache
def training_pairs(data: Path, work: Path) -> list[Pair]:
    """A random sample of the aligned passages, as large as the paper's corpus."""
    sample, corpus, classical = work / "sample.jsonl", work / "corpus", data / "classical"
    if not sample.exists():
        if not corpus.exists():
            held_out = [f"--exclude={classical / split}.jsonl" for split in ("dev", "test")]
            hf_ancient("corpus", classical / "passages", "-o", corpus, *held_out)
        write_pairs(sample, _sample(ParallelData([corpus]).read("train"), PAIRS))
    return list(ParallelData([sample]).read("train"))


def _options(arguments: argparse.Namespace, model: str, to: str, size: int) -> list[object]:
    if not (pairs := arguments.work / f"pairs-{size}.jsonl").exists():
        if len(sample := training_pairs(arguments.data, arguments.work)) < size:
            raise SystemExit(f"the experiment needs {size:,} training pairs, and the sample has {len(sample):,}")
        write_pairs(pairs, sample[:size])
    settings = RECIPE | TUNING[arguments.preset] | (MODELS | FAITHFUL)[model].config
    if arguments.steps:
        budget = [f"--max-steps={arguments.steps}", "--set=keep_best=true"]
    else:
        budget = [f"--set=epochs={arguments.passes}"]
    return [
        pairs,
        *("--dev", arguments.data / "classical/dev.jsonl", "--to", to),
        *("--arch", "copy-lstm", "--preset", arguments.preset, *budget),
        *("--checkpoint-minutes", (2 + 10 * size / PAIRS) / arguments.threads),
        *(f"--set={name}={value}" for name, value in settings.items()),
    ]


def _sides(data: Path, split: str, to: str) -> tuple[list[str], list[str]]:
    pairs = sentence_pairs(data, split)
    ancient, modern = [pair.source for pair in pairs], [pair.target for pair in pairs]
    return (ancient, modern) if to == "zh" else (modern, ancient)


def _search(checkpoint: tuple[Any, Any], sources: Sequence[str], beams: int, penalty: float = 1.0) -> list[str]:
    return [each.text for each in generate(*checkpoint, sources, num_beams=beams, length_penalty=penalty)]


def _best_penalty(checkpoint: tuple[Any, Any], data: Path, to: str, largest: int) -> float:
    """Chosen for each model on half of dev, so that none loses merely by writing too little or too much."""
    sources, references = (side[::2] for side in _sides(data, "dev", to))
    penalties = map(float, range(largest + 1))
    return max(penalties, key=lambda each: bleu_score(_search(checkpoint, sources, BEAMS, each), references).score)


def _measure(arguments: argparse.Namespace, folder: Path, to: str, size: int) -> Scores:
    """Without the repairs that `translate` makes."""
    sources, references = _sides(arguments.data, arguments.split, to)
    ancient = sources if to == "zh" else references
    counts = Counter(
        "".join(pair.source + pair.target for pair in training_pairs(arguments.data, arguments.work)[:size])
    )
    unknown = diagnosis.rarest("".join(ancient), counts, diagnosis.UNKNOWN_SHARE)
    checkpoint = load_checkpoint(folder)
    penalty = _best_penalty(checkpoint, arguments.data, to, LARGEST_PENALTY[arguments.preset])
    example, *outputs = _search(checkpoint, [EXAMPLE, *sources], BEAMS, penalty)

    def summary(texts: list[str]) -> Scores:
        bleu = bleu_score(texts, references)
        return {"bleu": bleu.score, "length_ratio": bleu.ratio, "looping": diagnosis.looping(sources, texts)}

    return summary(outputs) | {
        "length_penalty": penalty,
        "greedy": summary(_search(checkpoint, sources, 1)),
        "rare_kept": diagnosis.rare_kept(sources, outputs, references, counts),
        "bleu_without_rarest": diagnosis.bleu_without(unknown, outputs, references),
        "bleu_by_length": diagnosis.bleu_by_length(list(map(len, ancient)), outputs, references),
        **({"example": example} if to == "zh" else {}),
        "resampled": resampled_bleu(outputs, references),
    }


def scored(arguments: argparse.Namespace, choices: Iterable[Choice]) -> dict[Choice, Scores]:
    """As in the paper, a model has one direction."""
    budget = f"{arguments.steps}steps" if arguments.steps else f"{arguments.passes:g}"
    names = {arguments.prefix + "-".join([*map(str, choice), arguments.preset, budget]): choice for choice in choices}
    runs = {name: partial(_options, arguments, *choice) for name, choice in names.items()}
    scores = scored_runs(arguments, runs, lambda name, folder: _measure(arguments, folder, *names[name][1:]))
    return dict(zip(names.values(), scores, strict=True))


def copying_bleu(arguments: argparse.Namespace, to: str) -> float:
    return bleu_score(*_sides(arguments.data, arguments.split, to)).score
