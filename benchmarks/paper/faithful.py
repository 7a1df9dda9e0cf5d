"""Table 3's three rows as the paper trained them, each for as many steps, and with its best weights on dev."""

from itertools import zip_longest
from pathlib import Path

from ..common import print_table
from ..runs import Scores, experiment_parser
from .setting import FAITHFUL, PAIRS, copying_bleu, paper_arguments, scored
from .table3 import PUBLISHED, gain

STEPS = 25_500


def _points(run: Scores) -> list[str]:
    curve = zip(run["steps"], run["dev_losses"], run["dev_bleus"], strict=True)
    return [
        f"{step:,}: {loss:.3f}, {bleu:.2f}{' (kept)' if step == run['kept_step'] else ''}" for step, loss, bleu in curve
    ]


def plot(path: Path, runs: dict[str, Scores]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.8), layout="constrained")
    for axes, key, title in zip(figure.subplots(1, 2), ("dev_losses", "dev_bleus"), ("loss", "BLEU"), strict=True):
        for name, run in runs.items():
            axes.plot(run["steps"], run[key], "o-", label=FAITHFUL[name].title)
        axes.set(xlabel="Steps of 64 pairs", ylabel=f"Dev {title}")
    figure.axes[0].legend()
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = experiment_parser(__doc__)
    # Steps and not time, so that a slower row, or a slower machine, doesn't learn less.
    parser.add_argument("--steps", type=int, default=STEPS, help="for each model (default: about 3 core-hours' worth)")
    parser.add_argument("--pairs", type=int, default=PAIRS, help="default: as many as the paper had")
    parser.add_argument("--models", nargs="+", choices=FAITHFUL, default=list(FAITHFUL))
    parser.add_argument("--plot", type=Path, help="also draw the curves into this file")
    parser.set_defaults(preset="paper")
    arguments = paper_arguments(parser)
    found = scored(arguments, ((name, "zh", arguments.pairs) for name in arguments.models))
    runs = {name: run for (name, _, _), run in found.items()}
    published = dict(zip(FAITHFUL, PUBLISHED["zh"].values(), strict=True))
    rows = []
    for name, run in runs.items():
        scores = [run["bleu"], gain(run, runs.get(FAITHFUL[name].rival or "")), published[name], run["rare_kept"]]
        rows.append(
            [FAITHFUL[name].title, *scores, f"{run['kept_step']:,} of {run['steps'][-1]:,}", run["core_minutes"]]
        )
    rows.append(["Copying the source", copying_bleu(arguments, "zh"), *[""] * 5])
    header = [
        "BLEU",
        "Gain, with its 95% interval",
        "The paper",
        "Rare characters kept, %",
        "Step kept",
        "Core-minutes",
    ]
    print_table(["To modern", *header], rows)
    curves = enumerate(zip_longest(*map(_points, runs.values()), fillvalue=""), 1)
    header = ["Checkpoint (step: dev loss, dev BLEU)", *(FAITHFUL[name].title for name in runs)]
    print_table(header, [[number, *points] for number, points in curves])
    if arguments.plot:
        plot(arguments.plot, runs)


if __name__ == "__main__":
    main()
