"""The paper's example sentence through each model."""

from hf_ancient import translate

from ..common import print_table
from .setting import EXAMPLE, MODELS, PAIRS, paper_arguments, paper_parser, scored

PUBLISHED = {"untied": "六月十六日，中山王刘裕去世。", "local": "六月二十二日，中山王刘焉逝世。"}
REFERENCE = "六月十二日，中山王刘焉逝世。"
YEAR = 90


def main() -> None:
    runs = scored(paper_arguments(paper_parser(__doc__)), ((model, "zh", PAIRS) for model in MODELS))
    rows = [[MODELS[model].title, run["example"], PUBLISHED.get(model, "")] for (model, _, _), run in runs.items()]
    rows.append([f"The shipped translator, with `--year {YEAR}`", translate(EXAMPLE, year=YEAR), ""])
    print_table([EXAMPLE, "Here", "The paper"], [*rows, ["Reference", "", REFERENCE]])


if __name__ == "__main__":
    main()
