"""Score one system, or compare several, on pairs with known translations."""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..text.languages import language_code
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_pairs(parser)
    parser.add_argument("--to", type=language_code, metavar="LANG", help="default: the language of the target side")
    parser.add_argument("--split", default="test", metavar="NAME", help="of a corpus (default: test)")
    parser.add_argument("--model", action="append", default=[], help='may be repeated; "default" is the shipped model')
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
    options.add_beams(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..formats.pair import Pair
    from ..formats.parallel import ParallelData

    data = ParallelData(arguments.data, arguments.source, arguments.target, arguments.languages, arguments.encoding)
    translators = []
    if names := arguments.model or ([] if arguments.hypotheses else ["default"]):
        from ..translation.api import load_translator

        # A checkpoint that doesn't record its languages is taken to go the way that is asked for.
        way = data.languages[::-1] if arguments.to == data.languages[0] else data.languages
        translators = [load_translator(name, way) for name in names]
        if translators[0].is_own and not arguments.languages:
            data = replace(data, given_languages=translators[0].languages)
    first, second = data.languages
    to = arguments.to or second
    if to not in (first, second):
        raise InputError(f"{data}: the pairs are {first} and {second}, not {to}; correct --to, or give --languages")

    rows = list(data.read_all(arguments.split))
    kept = [row for row, pair in enumerate(rows) if pair.source.strip() and pair.target.strip()]
    if not kept:
        raise InputError(f"{data}: no row has both its sides; check the files")
    pairs = [rows[row] if to == second else Pair(rows[row].target, rows[row].source, *rows[row][2:]) for row in kept]
    given = [(str(path), _read_hypotheses(path, arguments.encoding, len(rows), kept)) for path in arguments.hypotheses]
    made = [
        (name, _translate(translator, pairs, to, arguments.beams))
        for name, translator in zip(names, translators, strict=True)
    ]

    from ..metrics.comparison import compare

    report = {"language": to} | compare(pairs, made + given, arguments.by)
    print(json.dumps(report, ensure_ascii=False, indent=1) if arguments.json else _as_text(report))


def _read_hypotheses(path: Path, encoding: str, count: int, kept: list[int]) -> list[str]:
    from ..formats.files import format_suffix, read_lines
    from ..formats.sgml import SGML_SUFFIXES, read_sgml

    lines = (
        read_sgml(path, encoding).segments if format_suffix(path) in SGML_SUFFIXES else list(read_lines(path, encoding))
    )
    # A blank line is an empty translation, unless it comes after the last pair.
    if len(lines) < count or any(line.strip() for line in lines[count:]):
        raise InputError(f"{path}: it has {len(lines)} lines for {count} pairs; give one line for each pair")
    return [lines[row] for row in kept]


def _translate(translator: Any, pairs: list[Any], to: str, beams: int | None) -> list[str]:
    from tqdm import tqdm

    from ..text.output_script import traditional_lead
    from ..translation.api import translate_with

    script = "auto"
    if translator.is_chinese:
        script = "traditional" if traditional_lead("".join(pair.target for pair in pairs)) > 0 else "simplified"
    with tqdm(unit=" sentences", delay=2, leave=False) as bar:
        sources = [pair.source for pair in pairs]
        return translate_with(
            translator, sources, to=to, dates="keep", script=script, beams=beams, on_progress=bar.update
        )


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
    parts = [
        f"{report['pairs']} pairs, into {report['language']}",
        tabulate(table, ["System", *map(titles.get, columns)], floatfmt=formats),
    ]
    if groups := report.get("groups"):
        table = [
            [group, size, *(system["bleu_by_group"][group] for system in systems)] for group, size in groups.items()
        ]
        parts.append(tabulate(table, ["BLEU for", "Pairs", *(system["name"] for system in systems)], floatfmt=".2f"))
    parts.append("\n".join(f"{titles[name]}: {signature}" for name, signature in report["signatures"].items()))
    return "\n\n".join(parts)
