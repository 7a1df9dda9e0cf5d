"""Dev BLEU for settings of the search, to choose those of a packaged model's generation_config.json."""

from itertools import product
from pathlib import Path

from hf_ancient.dates.sexagenary import has_converted_days
from hf_ancient.engine.card import locate
from hf_ancient.storage.stored import read_json, write_json
from hf_ancient.text.bleu import bleu_score
from hf_ancient.translation.api import load_translator, translate_with
from hf_ancient.translation.options import Options

from .common import argument_parser, finnish_pairs, print_table, sentence_pairs


def _dev_pairs(data: Path, to: str) -> list[tuple[str, str]]:
    if to == "en":
        return [pair[:2] for pair in finnish_pairs(data, "dev")]
    pairs = [pair[:2] for pair in sentence_pairs(data, "dev") if not has_converted_days(*pair[:2])]
    return pairs if to == "zh" else [pair[::-1] for pair in pairs]


def save_settings(folder: Path, to: str, is_first_direction: bool, settings: dict[str, float]) -> None:
    """Stock `generate()` reads only the top level, and writes the first direction."""
    path = folder / "generation_config.json"
    generation = read_json(path, dict, "ship the model again")
    generation.setdefault("by_direction", {})[to] = settings
    write_json(path, generation | settings if is_first_direction else generation)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model")
    parser.add_argument("--to", choices=("zh", "lzh", "en"), help="default: the model's first direction")
    parser.add_argument("--every", type=int, default=1, help="take one dev pair in so many")
    parser.add_argument("--beams", type=int, nargs="+", help="widths of the search (default: the model's)")
    parser.add_argument("--length", type=float, nargs="+", default=[1.0, 1.5, 2.0], help="length penalties")
    parser.add_argument("--copying", type=float, nargs="+", help="encoder repetition penalties (Chinese: 0.85 1 1.15)")
    parser.add_argument("--save", action="store_true", help="write the best into the model's generation_config.json")
    arguments = parser.parse_args()
    translator, rows = load_translator(arguments.model), []
    to = str(translator.target_language(arguments.to))
    sources, references = zip(*_dev_pairs(arguments.data, to)[:: arguments.every], strict=True)
    generation = translator.backend.engine.card.generation  # type: ignore[attr-defined]
    tuned = generation.setdefault("by_direction", {}).setdefault(to, {})
    grid = {
        "length_penalty": arguments.length,
        "encoder_repetition_penalty": arguments.copying or ([0.85, 1.0, 1.15] if translator.is_chinese else [1.0]),
    }
    if arguments.beams:
        grid["num_beams"] = arguments.beams
    for values in product(*grid.values()):
        tuned.update(zip(grid, values, strict=True))
        bleu = bleu_score(translate_with(translator, sources, Options(to, dates="keep", classics=False)), references)
        rows.append([*values, bleu.score, bleu.ratio])
    print_table([*grid, "BLEU", "Length ratio"], rows)
    if arguments.save:
        best = max(rows, key=lambda row: row[-2])
        tuned.update(zip(grid, best[:-2], strict=True))
        save_settings(Path(locate(arguments.model)), to, to == translator.directions[0], tuned)


if __name__ == "__main__":
    main()
