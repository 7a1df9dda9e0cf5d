"""BLEU against the number of training pairs, as a table and a plot."""

from itertools import product
from pathlib import Path

from matplotlib.figure import Figure

from ..common import print_table
from .setting import DIRECTIONS, MODELS, PAIRS, copying_bleu, paper_arguments, paper_parser, scored

SIZES = (5000, 10_000, 20_000, PAIRS)
PUBLISHED = {"zh": (3.00, 9.69, 16.31, 26.95), "lzh": (2.40, 10.14, 18.47, 36.34)}


def plot(path: Path, scores: dict[str, dict[str, list[float]]], copying: dict[str, float]) -> None:
    """`scores` are by direction, then by the model's title."""
    figure = Figure(figsize=(5 * len(scores), 3.8), layout="constrained")
    for axes, to in zip(figure.subplots(1, len(scores), sharey=True, squeeze=False)[0], scores, strict=True):
        for title, curve in scores[to].items():
            axes.plot(SIZES, curve, "o-", label=title)
        axes.plot(SIZES, PUBLISHED[to], "s--", label="The paper, on its own data")
        axes.axhline(copying[to], color="grey", linestyle=":", label="Copying the source")
        axes.set(title=DIRECTIONS[to], xlabel="Training pairs", ylabel="BLEU", xscale="log")
        axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
        axes.minorticks_off()
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, fontsize="small")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = paper_parser(__doc__, ["zh"])
    # Beside the baseline, the curve shows at which sizes the additions matter.
    parser.add_argument("--models", nargs="+", choices=MODELS, default=["untied", "local"])
    parser.add_argument("--plot", type=Path, help="default: table4.png in the work folder")
    arguments = paper_arguments(parser)
    runs = scored(arguments, product(arguments.models, arguments.to, SIZES))
    scores = {
        to: {MODELS[name].title: [runs[name, to, size]["bleu"] for size in SIZES] for name in arguments.models}
        for to in arguments.to
    }
    copying = {to: copying_bleu(arguments, to) for to in arguments.to}
    for to in arguments.to:
        curves = scores[to] | {"The paper": list(PUBLISHED[to]), "Copying the source": [copying[to]] * len(SIZES)}
        header = [DIRECTIONS[to], *(f"{size:,}" for size in SIZES)]
        print_table(header, [[title, *curve] for title, curve in curves.items()])
    plot(arguments.plot or arguments.work / "table4.png", scores, copying)


if __name__ == "__main__":
    main()
