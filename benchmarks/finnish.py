"""The second paper's system beside ours, trained on Finnish-English at equal budgets."""

import json
import lzma
from collections.abc import Sequence
from pathlib import Path

import sacrebleu

from hf_ancient import translate
from hf_ancient.formats.records import read_records

from .common import print_table
from .runs import core_minutes, experiment_parser, train_all

SYSTEMS = {
    "char-lstm": ["--arch", "char-lstm", "--preset", "paper"],
    "copy-transformer": ["--arch", "copy-transformer", "--preset", "subwords"],
}
SUBMISSION = "JUCBNMT.5559"


def scores(outputs: Sequence[str], references: Sequence[str]) -> list[float]:
    metrics = sacrebleu.BLEU(lowercase=True), sacrebleu.BLEU(), sacrebleu.CHRF()
    return [metric.corpus_score(outputs, [references]).score for metric in metrics]


def submitted(folder: Path) -> list[str]:
    with lzma.open(folder / "newstest2018-systems.jsonl.xz") as lines:
        return [json.loads(line)[SUBMISSION] for line in lines]


def main() -> None:
    parser = experiment_parser(__doc__, core_minutes=60)
    parser.add_argument("--tests", nargs="+", default=["test-tatoeba", "newstest2018"], help="`dev`, when tuning")
    arguments = parser.parse_args()
    folder = arguments.data / "fi-en"
    data = [folder / "train.jsonl.xz", "--dev", folder / "dev.jsonl.xz", "--languages", "fi", "en"]
    models = train_all(arguments, {f"fi-en-{name}": [*data, *options] for name, options in SYSTEMS.items()})
    for test in arguments.tests:
        pairs = list(read_records(folder / f"{test}.jsonl.xz", [("fi", "en")]))
        sources, references = [pair.source for pair in pairs], [pair.target for pair in pairs]
        rows = [
            [f"`{name}`", core_minutes(model), *scores(translate(sources, model=model), references)]
            for name, model in zip(SYSTEMS, models.values(), strict=True)
        ]
        rows.append(["Copying", "", *scores(sources, references)])
        if test == "newstest2018":
            rows.append(["The paper's submission", "ten GPU-days", *scores(submitted(folder), references)])
        print_table([test, "Core-minutes", "BLEU, lower case", "BLEU", "chrF"], rows)


if __name__ == "__main__":
    main()
