"""Translate an argument, a file or standard input, line for line."""

import argparse
import logging
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from ..text.output_script import SCRIPTS
from . import options

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_text_input(parser)
    options.add_model(parser)
    parser.add_argument("--to", metavar="LANG", help="modern (zh), ancient (lzh), or another model's language")
    parser.add_argument("--format", choices=("text", "side-by-side", "jsonl"), default="text")
    options.add_year(parser)
    parser.add_argument(
        "--dates",
        choices=("resolve", "western", "keep"),
        default="resolve",
        help="western adds the Western date; keep leaves 干支 days alone",
    )
    parser.add_argument("--wrapped", action="store_true", help="read hard-wrapped lines as running text")
    parser.add_argument("--script", choices=SCRIPTS, default="auto", help="default: the input's")
    options.add_beams(parser)
    options.add_languages(parser, "those of a checkpoint that doesn't record them")
    options.add_server(parser)


def run(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from ..dates.years import starting_readings
    from ..formats.files import format_suffix
    from ..formats.outputs import open_output
    from ..formats.sgml import SGML_SUFFIXES, fill_sgml, read_sgml
    from .text_io import input_lines, is_typed, without_end

    lines: Any = map(without_end, input_lines(arguments))
    is_sgml = arguments.input and format_suffix(arguments.input) in SGML_SUFFIXES
    sgml = read_sgml(arguments.input, arguments.encoding) if is_sgml else None
    if arguments.year is not None:
        starting_readings(arguments.year)  # Refuse a bad year before the model loads.

    from ..translation.api import line_text

    translator = options.translator(arguments)
    settings = {name: getattr(arguments, name) for name in ("to", "year", "dates", "script", "beams", "wrapped")}
    settings["interactive"] = typed = is_typed(arguments)
    summary = _Summary()
    with tqdm(unit=" sentences", delay=2, leave=False, disable=typed) as bar, open_output(arguments.output) as output:
        translated = summary.count(
            translator.translate_documents(
                [sgml.segments if sgml else lines],
                scored=arguments.format == "jsonl",
                on_progress=bar.update,
                **settings,
            )
        )
        if sgml and arguments.format == "text":
            language = translator.target_language(arguments.to) or "any"
            output.write(fill_sgml(sgml, list(map(line_text, translated)), language))
        else:
            for line in translated:
                output.write(
                    line_text(line) + "\n" if arguments.format == "text" else _by_sentence(line, arguments.format)
                )
    if arguments.format == "text" and (translator.is_chinese or summary.to_check):
        sys.stdout.flush()
        summary.report()


@dataclass
class _Summary:
    sentences: int = 0
    to_check: int = 0
    days_kept: int = 0
    first_kept: str = ""

    def count(self, lines: Iterable[Any]) -> Iterator[Any]:
        from ..translation.results import WARNINGS

        for line in lines:
            self.sentences += len(line)
            self.to_check += sum(not WARNINGS.isdisjoint(sentence.flags) for sentence in line)
            for date in (date for sentence in line for date in sentence.dates if date.day is None):
                self.days_kept += 1
                self.first_kept = self.first_kept or f"{date.written} in line {date.line}: {date.reason}"
            yield line

    def report(self) -> None:
        if self.days_kept:
            others = f", and {self.days_kept - 1} more that the dates command lists" * (self.days_kept > 1)
            logger.info("day left as it is: %s%s", self.first_kept, others)
        how = "; --format side-by-side shows which and why" * bool(self.to_check)
        logger.info("%d of %d sentences to check%s", self.to_check, self.sentences, how)


def _by_sentence(line: list[Any], style: str) -> str:
    from ..formats.escaping import json_line, spreadsheet_cell

    if style == "jsonl":
        return "".join(json_line(asdict(sentence)) for sentence in line)
    rows = ((sentence.source, sentence.translation, ",".join(sentence.flags)) for sentence in line)
    return (
        "".join("\t".join(spreadsheet_cell(" ".join(cell.split())) for cell in row).rstrip("\t") + "\n" for row in rows)
        or "\n"
    )
