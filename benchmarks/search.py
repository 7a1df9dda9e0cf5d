"""Dev BLEU for settings of the search, to choose those of the shipped generation_config.json."""

from itertools import product

from hf_ancient.dates.sexagenary import has_converted_days
from hf_ancient.text.bleu import bleu_score
from hf_ancient.translation.api import load_translator, translate_with
from hf_ancient.translation.options import Options

from .common import argument_parser, print_table, sentence_pairs


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model")
    parser.add_argument("--to", choices=("zh", "lzh"), default="zh")
    parser.add_argument("--every", type=int, default=1, help="take one dev pair in so many")
    parser.add_argument("--length", type=float, nargs="+", default=[1.0, 1.5, 2.0], help="length penalties")
    parser.add_argument(
        "--copying", type=float, nargs="+", default=[0.7, 0.85, 1.0], help="encoder repetition penalties"
    )
    arguments = parser.parse_args()
    pairs = [pair[:2] for pair in sentence_pairs(arguments.data, "dev") if not has_converted_days(*pair[:2])]
    sources, references = zip(
        *(pair if arguments.to == "zh" else pair[::-1] for pair in pairs[:: arguments.every]), strict=True
    )
    translator, rows = load_translator(arguments.model), []
    tuned = translator.backend.engine.card.generation["by_direction"][arguments.to]  # type: ignore[attr-defined]
    for length, copying in product(arguments.length, arguments.copying):
        tuned.update(length_penalty=length, encoder_repetition_penalty=copying)
        bleu = bleu_score(
            translate_with(translator, sources, Options(arguments.to, dates="keep", classics=False)), references
        )
        rows.append([length, copying, bleu.score, bleu.ratio])
    print_table(["length_penalty", "encoder_repetition_penalty", "BLEU", "Length ratio"], rows)


if __name__ == "__main__":
    main()
