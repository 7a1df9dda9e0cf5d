"""What copying and local attention add, at equal budgets."""

from ..common import print_table
from .setting import DIRECTIONS, MODELS, PAIRS, TITLES, bleu, paper_parser, trained

PUBLISHED = {
    "plain": {"zh": 23.10, "lzh": 31.20},
    "copying": {"zh": 26.41, "lzh": 35.66},
    "local": {"zh": 26.95, "lzh": 36.34},
}


def main() -> None:
    arguments = paper_parser(__doc__).parse_args()
    models = trained(arguments, ((model, to, PAIRS) for model in MODELS for to in DIRECTIONS))
    rows = [
        [
            TITLES[model],
            *(bleu(arguments, models[model, to, PAIRS], to) for to in DIRECTIONS),
            *PUBLISHED[model].values(),
        ]
        for model in MODELS
    ]
    rows.append(["Copying the source", *(bleu(arguments, None, to) for to in DIRECTIONS), "", ""])
    print_table(["Model", *DIRECTIONS.values(), *(f"{title}, the paper" for title in DIRECTIONS.values())], rows)


if __name__ == "__main__":
    main()
