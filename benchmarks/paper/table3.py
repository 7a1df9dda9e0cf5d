"""What copying and local attention add, at equal passes."""

import numpy as np

from ..common import print_table
from ..runs import Scores
from .bootstrap import gain_interval
from .setting import DIRECTIONS, MODELS, PAIRS, copying_bleu, paper_arguments, paper_parser, scored

PUBLISHED = {
    "zh": {"untied": 23.10, "copying": 26.41, "local": 26.95},
    "lzh": {"untied": 31.20, "copying": 35.66, "local": 36.34},
}


def gain(run: Scores, rival: Scores | None) -> str:
    if rival is None:
        return ""
    low, high = gain_interval(run["resampled"], rival["resampled"])
    return f"{run['bleu'] - rival['bleu']:+.2f} ({low:+.2f} to {high:+.2f})"


def _last_pass(run: Scores, passes: float) -> str:
    before = np.interp(run["steps"][-1] * (1 - 1 / passes), run["steps"], run["dev_losses"])
    return f"{before:.3f} → {run['dev_losses'][-1]:.3f}"


def _diagnosis(run: Scores) -> dict[str, float]:
    return {
        "Rare characters kept, %": run["rare_kept"],
        "BLEU with the paper's unknowns": run["bleu_without_rarest"],
        "BLEU, short": run["bleu_by_length"][0],
        "BLEU, long": run["bleu_by_length"][1],
        "Length": run["length_ratio"],
        "Loops, %": run["looping"],
        "Greedy: BLEU": run["greedy"]["bleu"],
        "Greedy: length": run["greedy"]["length_ratio"],
        "Greedy: loops, %": run["greedy"]["looping"],
    }


def main() -> None:
    parser = paper_parser(__doc__, list(DIRECTIONS))
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    arguments = paper_arguments(parser)
    runs = scored(arguments, ((name, to, PAIRS) for to in arguments.to for name in arguments.models))
    for to in arguments.to:
        rows = []
        for name in arguments.models:
            run, rival = runs[name, to, PAIRS], runs.get((MODELS[name].rival or "", to, PAIRS))
            scores = [run["bleu"], gain(run, rival), PUBLISHED[to].get(name, "")]
            rows.append([MODELS[name].title, *scores, _last_pass(run, arguments.passes), run["core_minutes"]])
        rows.append(["Copying the source", copying_bleu(arguments, to), *[""] * 4])
        header = ["BLEU", "Gain, with its 95% interval", "The paper", "Dev loss in the last pass", "Core-minutes"]
        print_table([DIRECTIONS[to], *header], rows)
        found = [{DIRECTIONS[to]: MODELS[name].title} | _diagnosis(runs[name, to, PAIRS]) for name in arguments.models]
        print_table(list(found[0]), [list(row.values()) for row in found])


if __name__ == "__main__":
    main()
