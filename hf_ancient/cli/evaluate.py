"""Score one system, or compare several, on pairs with known translations."""

import argparse
import json
from pathlib import Path
from typing import Any

from ..text.languages import language_code
from ..text.plurals import counted
from . import options

_PASSED_ON = ("to", "split", "by", "beams", "output", "device", "server", "prompt", "memory")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_pairs(parser)
    parser.add_argument("--to", type=language_code, metavar="LANG", help="default: the language of the target side")
    parser.add_argument("--split", default="test", metavar="NAME", help="of a corpus or dataset (default: test)")
    parser.add_argument(
        "--model", action="append", default=[], help="may be repeated; the package has default, copy-lstm and char-lstm"
    )
    parser.add_argument(
        "--hypotheses",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a system's output, a line a pair",
    )
    parser.add_argument("--by", choices=("book", "origin"), help="also give BLEU for each of these")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="save each system's hypotheses here")
    options.add_beams(parser)
    options.add_device(parser)
    options.add_server(parser)
    options.add_memory(parser, "use its translations, and count the test sentences that it holds")


def run(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from ..translation.evaluation import evaluate_systems

    with tqdm(unit=" sentences", delay=2, leave=False, disable=None) as bar:
        report = evaluate_systems(
            options.parallel_data(arguments),
            arguments.model,
            arguments.hypotheses,
            on_progress=bar.update,
            server_fields=dict(arguments.server_field),
            **{name: getattr(arguments, name) for name in _PASSED_ON},
        )
    print(json.dumps(report, ensure_ascii=False, indent=1) if arguments.json else _as_text(report))


def _as_text(report: dict[str, Any]) -> str:
    from tabulate import tabulate

    systems = [*report["systems"], report["copy"] | {"name": "copying the source"}]
    titles = {
        "bleu": "BLEU",
        "bleu_lowercase": "BLEU, lower case",
        "chrf": "chrF",
        "ter": "TER",
        "character": "CharacTER",
    }
    titles |= {"length_ratio": "Length ratio", "p_value": "p, against the first"}
    columns = [name for name in titles if any(name in system for system in systems)]
    table = [[system["name"], *map(system.get, columns)] for system in systems]
    formats = ["", *(".3f" if name in ("character", "p_value") else ".2f" for name in columns)]
    held = (
        f"; the memory held {report['held_by_memory']} of them, whole or in part" if "held_by_memory" in report else ""
    )
    parts = [
        f"{counted(report['pairs'], 'pair')}, into {report['language']}" + held,
        tabulate(table, ["System", *map(titles.get, columns)], floatfmt=formats),
    ]
    if groups := report.get("groups"):
        table = [
            [group, size, *(system["bleu_by_group"][group] for system in systems)] for group, size in groups.items()
        ]
        parts.append(tabulate(table, ["BLEU for", "Pairs", *(system["name"] for system in systems)], floatfmt=".2f"))
    parts.append("\n".join(f"{titles[name]}: {signature}" for name, signature in report["signatures"].items()))
    return "\n\n".join(parts)
