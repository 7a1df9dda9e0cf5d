"""What each repair gains on the dev pairs, and how many correct references it changes."""

from collections.abc import Sequence
from typing import Any

from hf_ancient.backends.base import Backend, Job, Segment
from hf_ancient.dates.sexagenary import has_converted_days
from hf_ancient.engine.running import Hypothesis
from hf_ancient.text.bleu import bleu_score
from hf_ancient.text.script import fold
from hf_ancient.translation.api import load_translator, translate_with
from hf_ancient.translation.options import Options
from hf_ancient.translation.repairs import REPAIRS
from hf_ancient.translation.translator import Translator

from .common import argument_parser, print_table, sentence_pairs


class Remembering:
    """So that the model runs once, and only the repairs differ."""

    def __init__(self, backend: Backend) -> None:
        self.backend, self.traits = backend, backend.traits
        self.found: dict[Any, Hypothesis] = {}

    def translate(self, segments: Sequence[Segment], job: Job) -> list[Hypothesis]:
        new = [segment for segment in segments if segment not in self.found]
        self.found.update(zip(new, self.backend.translate(new, job), strict=True))
        return [self.found[segment] for segment in segments]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model")
    arguments = parser.parse_args()
    every_pair = [(fold(pair.source), fold(pair.target)) for pair in sentence_pairs(arguments.data, "dev")]
    sources, references = zip(*(pair for pair in every_pair if not has_converted_days(*pair)), strict=True)
    backend = Remembering(load_translator(arguments.model).backend)

    def outputs(repairs: Any, checked: bool = False) -> list[str]:
        return translate_with(
            Translator(backend, repairs), sources, Options(dates="keep", classics=False, checked=checked)
        )

    def compare(name: str, better: list[str], worse: list[str]) -> list[Any]:
        gain = bleu_score(better, references).score - bleu_score(worse, references).score
        return [name, sum(one != other for one, other in zip(better, worse, strict=True)), gain]

    repaired, rows = outputs(REPAIRS), []
    for repair in REPAIRS:
        without = outputs([other for other in REPAIRS if other is not repair])
        spoilt = sum(repair.apply(source, reference) != reference for source, reference in every_pair)
        rows.append([*compare(repair.apply.__name__, repaired, without), 1000 * spoilt / len(every_pair)])
    rows.append([*compare("a candidate that passes the checks", outputs(REPAIRS, checked=True), repaired), ""])
    print_table(["Repair", f"Outputs changed, of {len(sources)}", "BLEU gained", "References changed, in 1,000"], rows)


if __name__ == "__main__":
    main()
