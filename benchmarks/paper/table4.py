"""BLEU against the number of training pairs, as a table and a plot."""

from pathlib import Path

from matplotlib.figure import Figure

from ..common import print_table
from .setting import DIRECTIONS, MODELS, PAIRS, copying_bleu, paper_parser, scored

SIZES = (5000, 10_000, 20_000, PAIRS)
PUBLISHED = {"zh": (3.00, 9.69, 16.31, 26.95), "lzh": (2.40, 10.14, 18.47, 36.34)}


def plot(path: Path, scores: dict[str, list[float]], copying: dict[str, float]) -> None:
    figure = Figure(figsize=(4.5 * len(scores), 3.2), layout="constrained")
    for axes, to in zip(figure.subplots(1, len(scores), sharey=True, squeeze=False)[0], scores, strict=True):
        axes.plot(SIZES, scores[to], "o-", label="Here")
        axes.plot(SIZES, PUBLISHED[to], "s--", label="The paper, on its own data")
        axes.axhline(copying[to], color="grey", linestyle=":", label="Copying the source")
        axes.set(title=DIRECTIONS[to], xlabel="Training pairs", ylabel="BLEU", xscale="log")
        axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
        axes.minorticks_off()
    figure.axes[0].legend()
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = paper_parser(__doc__, ["zh"])
    parser.add_argument("--model", choices=MODELS, default="local")
    parser.add_argument("--plot", type=Path, help="default: table4.png in the work folder")
    arguments = parser.parse_args()
    runs = scored(arguments, ((arguments.model, to, size) for to in arguments.to for size in SIZES))
    scores = {to: [runs[arguments.model, to, size]["bleu"] for size in SIZES] for to in arguments.to}
    copying = {to: copying_bleu(arguments, to) for to in arguments.to}
    rows = []
    for to in arguments.to:
        rows += [[DIRECTIONS[to], *scores[to], copying[to]], [f"{DIRECTIONS[to]}, the paper", *PUBLISHED[to], ""]]
    print_table(["Pairs", *(f"{size:,}" for size in SIZES), "Copying the source"], rows)
    plot(arguments.plot or arguments.work / "table4.png", scores, copying)


if __name__ == "__main__":
    main()
