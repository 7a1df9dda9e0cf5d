"""What copying and local attention add, at equal passes."""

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


def main() -> None:
    parser = paper_parser(__doc__, list(DIRECTIONS))
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    arguments = parser.parse_args()
    runs = scored(arguments, ((name, to, PAIRS) for to in arguments.to for name in arguments.models))
    for to in arguments.to:
        rows = []
        for name in arguments.models:
            run, rival = runs[name, to, PAIRS], runs.get((MODELS[name].rival or "", to, PAIRS))
            losses = " → ".join(f"{loss:.3f}" for _, loss in run["dev_losses"][-2:])
            scores = [run["bleu"], _gain(run, rival), PUBLISHED[to].get(name, ""), run["length_ratio"]]
            rows.append([MODELS[name].title, *scores, losses, run["core_minutes"]])
        rows.append(["Copying the source", copying_bleu(arguments, to), *[""] * 5])
        header = ["BLEU", "Gain, with its 95% interval", "The paper", "Length", "Last dev losses", "Core-minutes"]
        print_table([DIRECTIONS[to], *header], rows)


if __name__ == "__main__":
    main()
