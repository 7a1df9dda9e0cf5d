"""Translate an argument, a file or standard input, line for line."""

import argparse
import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from ..text.output_script import SCRIPTS
from . import options

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_text_input(parser)
    parser.add_argument("--to", metavar="LANG", help="modern (zh), ancient (lzh), or another model's language")
    parser.add_argument("--format", choices=("text", "side-by-side", "jsonl"), default="text")
    parser.add_argument("--year", help="the year in which the text starts: 90, -403 or 崇宁四年")
    parser.add_argument("--dates", choices=("resolve", "keep"), default="resolve", help="keep leaves 干支 days alone")
    parser.add_argument("--script", choices=SCRIPTS, default="auto", help="default: the input's")
    options.add_beams(parser)
    options.add_languages(parser, "those of a checkpoint that doesn't record them")
    options.add_server(parser)


def run(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from ..dates.tracking import DateTracker
    from ..formats.files import format_suffix
    from ..formats.outputs import open_output
    from ..formats.sgml import SGML_SUFFIXES, fill_sgml, read_sgml
    from .text_io import input_lines, is_typed, without_end

    lines: Any = map(without_end, input_lines(arguments))
    is_sgml = arguments.input and format_suffix(arguments.input) in SGML_SUFFIXES
    sgml = read_sgml(arguments.input, arguments.encoding) if is_sgml else None
    DateTracker(arguments.year)  # Refuse a bad year before the model loads.

    from ..translation.api import line_text

    translator = options.translator(arguments)
    settings = {name: getattr(arguments, name) for name in ("to", "year", "dates", "script", "beams")}
    settings["interactive"] = typed = is_typed(arguments)
    counts: Counter[bool] = Counter()
    with tqdm(unit=" sentences", delay=2, leave=False, disable=typed) as bar, open_output(arguments.output) as output:
        translated = _counted(
            translator.translate_documents(
                [sgml.segments if sgml else lines],
                scored=arguments.format == "jsonl",
                on_progress=bar.update,
                **settings,
            ),
            counts,
        )
        if sgml and arguments.format == "text":
            language = translator.target_language(arguments.to) or "any"
            output.write(fill_sgml(sgml, list(map(line_text, translated)), language))
        else:
            for line in translated:
                output.write(
                    line_text(line) + "\n" if arguments.format == "text" else _by_sentence(line, arguments.format)
                )
    if arguments.format == "text" and (translator.is_chinese or counts[True]):
        sys.stdout.flush()
        how = "; --format side-by-side shows which and why" * bool(counts[True])
        logger.info("%d of %d sentences to check%s", counts[True], counts.total(), how)


def _counted(lines: Iterable[Any], counts: Counter[bool]) -> Iterator[Any]:
    from ..translation.results import WARNINGS

    for line in lines:
        counts.update(not WARNINGS.isdisjoint(sentence.flags) for sentence in line)
        yield line


def _by_sentence(line: list[Any], style: str) -> str:
    from ..formats.escaping import json_line, spreadsheet_cell

    if style == "jsonl":
        return "".join(json_line(asdict(sentence)) for sentence in line)
    rows = ((sentence.source, sentence.translation, ",".join(sentence.flags)) for sentence in line)
    return (
        "".join("\t".join(spreadsheet_cell(" ".join(cell.split())) for cell in row).rstrip("\t") + "\n" for row in rows)
        or "\n"
    )
