"""The second paper's system, what each addition gives it, and our Transformer, trained on Finnish-English."""

import argparse
import json
import lzma
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import sacrebleu
from rapidfuzz import fuzz, process

from hf_ancient import translate
from hf_ancient.engine.card import locate
from hf_ancient.pairs.pair import Pair
from hf_ancient.training.run_folder import read_history

from .common import finnish_pairs, print_table
from .runs import Scores, experiment_parser, scored_runs, write_pairs

_ADDITIONS = {"embedding_size": 128, "global_attention": True, "bidirectional": True, "num_layers": 2}
_BARE = {"embedding_size": None, "global_attention": False, "bidirectional": False, "num_layers": 1}


def _lstm(additions: int) -> list[str]:
    """The default optimiser and batches, with the first few additions."""
    config = _BARE | dict(list(_ADDITIONS.items())[:additions])
    return ["--arch=char-lstm", *(f"--set={name}={json.dumps(value)}" for name, value in config.items())]


ABLATION = {
    "paper": ["--arch=char-lstm", "--preset=paper"],
    **{name: _lstm(count) for count, name in enumerate(["muon", *_ADDITIONS])},
}
# These train for as many passes as their presets say.
SYSTEMS = ABLATION | {
    "char-lstm": ["--arch=char-lstm"],
    "copy-transformer": ["--arch=copy-transformer", "--preset=subwords"],
}
TESTS = {"dev": ["dev"], "test": ["test-tatoeba", "newstest2018"]}
SUBMISSION = "JUCBNMT.5559"
# The share of letters in common, in order: "Are we on schedule?" and "We're back on schedule." reach it in Finnish.
PARAPHRASE = 80


def _letters(pairs: Sequence[Pair], side: int) -> list[str]:
    return [re.sub(r"\W", "", pair[:2][side].casefold()) for pair in pairs]


def without_paraphrases(pairs: Sequence[Pair], held_out: Sequence[Pair]) -> list[Pair]:
    """The pairs of which neither side is nearly that of a held-out pair."""
    is_near = np.zeros(len(pairs), bool)
    for side in (0, 1):
        ours, theirs = _letters(pairs, side), _letters(held_out, side)
        for start in range(0, len(ours), 5000):
            some = slice(start, start + 5000)
            likeness = process.cdist(ours[some], theirs, scorer=fuzz.ratio, score_cutoff=PARAPHRASE, dtype=np.uint8)
            is_near[some] |= likeness.any(1)
    return [pair for pair, near in zip(pairs, is_near, strict=True) if not near]


def _run_name(arguments: argparse.Namespace, system: str) -> str:
    if arguments.core_minutes:
        return f"fi-en-{system}-{arguments.core_minutes:g}min"
    return f"fi-en-{system}-{arguments.passes:g}" if system in ABLATION else f"fi-en-{system}"


def _budget(arguments: argparse.Namespace, system: str) -> list[str]:
    if arguments.core_minutes:
        return [f"--minutes={arguments.core_minutes}"]
    return [f"--set=epochs={arguments.passes}"] if system in ABLATION else []


def _write_training_pairs(data: Path, path: Path) -> None:
    held_out = finnish_pairs(data, "test-tatoeba") + finnish_pairs(data, "dev")
    write_pairs(path, without_paraphrases(finnish_pairs(data, "train"), held_out), ("fi", "en"))


def _options(arguments: argparse.Namespace, system: str) -> list[object]:
    if not (pairs := arguments.work / "fi-en.jsonl").exists():
        _write_training_pairs(arguments.data, pairs)
    data = [pairs, "--dev", arguments.data / "fi-en/dev.jsonl.xz", "--languages", "fi", "en"]
    return [*data, *SYSTEMS[system], *_budget(arguments, system), "--checkpoint-minutes=20"]


def scores(outputs: Sequence[str], pairs: Sequence[Pair]) -> list[float]:
    metrics = sacrebleu.BLEU(lowercase=True), sacrebleu.BLEU(), sacrebleu.CHRF()
    return [metric.corpus_score(outputs, [[pair.target for pair in pairs]]).score for metric in metrics]


def submitted(folder: Path) -> list[str]:
    with lzma.open(folder / "newstest2018-systems.jsonl.xz") as lines:
        return [json.loads(line)[SUBMISSION] for line in lines]


def main() -> None:
    parser = experiment_parser(__doc__)
    parser.add_argument("--passes", type=float, default=1, help="for each model that shows what an addition gives")
    parser.add_argument("--core-minutes", type=float, help="give every model this long instead")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--model", help="train nothing, and score this one, such as char-lstm")
    parser.add_argument("--write-pairs", type=Path, metavar="FILE", help="only write the training pairs")
    arguments = parser.parse_args()
    if arguments.write_pairs:
        return _write_training_pairs(arguments.data, arguments.write_pairs)
    folder = arguments.data / "fi-en"
    tests = {name: finnish_pairs(arguments.data, name) for name in TESTS[arguments.split]}

    def measure(name: str, model: Path | str) -> Scores:
        return {
            test: scores(translate([pair.source for pair in pairs], model=model), pairs)
            for test, pairs in tests.items()
        }

    if model := arguments.model:
        hours = sum(run["core_hours"] for run in read_history(Path(locate(model))))
        results = {model: {"core_minutes": round(60 * hours), **measure(model, model)}}
    else:
        runs = {_run_name(arguments, system): partial(_options, arguments, system) for system in arguments.systems}
        results = dict(zip(arguments.systems, scored_runs(arguments, runs, measure), strict=True))
    for test, pairs in tests.items():
        rows = [[system, run["core_minutes"], *run[test]] for system, run in results.items()]
        rows.append(["Copying", "", *scores([pair.source for pair in pairs], pairs)])
        if test == "newstest2018":
            rows.append(["The paper's submission", "ten GPU-days", *scores(submitted(folder), pairs)])
        print_table([test, "Core-minutes", "BLEU, lower case", "BLEU", "chrF"], rows)


if __name__ == "__main__":
    main()
