"""What copying and local attention add, at equal passes."""

import numpy as np

from ..common import print_table
from ..runs import Scores
from .bootstrap import gain_interval
from .setting import DIRECTIONS, MODELS, PAIRS, copying_bleu, paper_parser, scored

PUBLISHED = {
    "zh": {"untied": 23.10, "copying": 26.41, "local": 26.95},
    "lzh": {"untied": 31.20, "copying": 35.66, "local": 36.34},
}


def _gain(run: Scores, rival: Scores | None) -> str:
    if rival is None:
        return ""
    low, high = gain_interval(run["resampled"], rival["resampled"])
    return f"{run['bleu'] - rival['bleu']:+.2f} ({low:+.2f} to {high:+.2f})"


def _last_pass(run: Scores, passes: float) -> str:
    before = np.interp(run["steps"][-1] * (1 - 1 / passes), run["steps"], run["dev_losses"])
    return f"{before:.3f} → {run['dev_losses'][-1]:.3f}"


def _diagnosis(run: Scores) -> list[float]:
    searches = (search[name] for search in (run, run["greedy"]) for name in ("length_ratio", "looping"))
    return [run["rare_kept"], run["bleu_without_rarest"], *run["bleu_by_length"], *searches, run["greedy"]["bleu"]]


def main() -> None:
    parser = paper_parser(__doc__, list(DIRECTIONS))
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    arguments = parser.parse_args()
    runs = scored(arguments, ((name, to, PAIRS) for to in arguments.to for name in arguments.models))
    for to in arguments.to:
        rows = []
        for name in arguments.models:
            run, rival = runs[name, to, PAIRS], runs.get((MODELS[name].rival or "", to, PAIRS))
            scores = [run["bleu"], _gain(run, rival), PUBLISHED[to].get(name, "")]
            rows.append([MODELS[name].title, *scores, _last_pass(run, arguments.passes), run["core_minutes"]])
        rows.append(["Copying the source", copying_bleu(arguments, to), *[""] * 4])
        header = ["BLEU", "Gain, with its 95% interval", "The paper", "Dev loss in the last pass", "Core-minutes"]
        print_table([DIRECTIONS[to], *header], rows)
        header = ["Rare characters kept, %", "BLEU with the paper's unknowns", "BLEU, short", "BLEU, long"]
        header += ["Length", "Loops, %", "Greedy: length", "Loops, %", "BLEU"]
        rows = [[MODELS[name].title, *_diagnosis(runs[name, to, PAIRS])] for name in arguments.models]
        print_table([DIRECTIONS[to], *header], rows)


if __name__ == "__main__":
    main()
