"""Translate an argument, a file or standard input, line for line."""

import argparse
import csv
import logging
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, TextIO

from ..errors import InputError
from ..text.languages import ANCIENT, MODERN, language_code
from ..text.overlap import with_marks
from ..text.plurals import counted
from ..words.output_script import SCRIPTS
from . import options
from .output_formats import text_format

logger = logging.getLogger(__name__)
_FORMATS = {".tsv": "side-by-side", ".jsonl": "jsonl", ".html": "html", ".htm": "html", ".docx": "docx"}
_MOST_DIFFERENCES = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_text_input(parser)
    options.add_model(parser)
    parser.add_argument(
        "--to", metavar="LANG", help="modern (zh), ancient (lzh), en with a chat model, or another model's language"
    )
    parser.add_argument(
        "--format",
        choices=("text", "side-by-side", "jsonl", "html", "docx"),
        help="default: by -o's extension, or text; docx is a handout with notes",
    )
    options.add_memory(parser, "use its translation where it has the passage")
    options.add_glossary(parser)
    parser.add_argument("--notes", action="store_true", help="give the hard words' senses and readings")
    parser.add_argument("--no-classics", action="store_true", help="let the model translate the classics too")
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
    from ..documents.reader import MARKUP_SUFFIXES
    from ..library.memory import open_memory
    from ..pairs.glossaries import read_glossary
    from ..pairs.sgml import SGML_SUFFIXES, fill_sgml, read_sgml
    from ..reports.handout import check_handout, write_handout
    from ..storage.files import format_suffix, memory_encoding, two_encodings
    from ..storage.outputs import open_output
    from .text_io import input_lines, is_typed, without_end

    arguments.format = text_format(arguments, _FORMATS)
    is_handout = arguments.format == "docx"
    if is_handout:
        if not arguments.output or arguments.output.suffix.lower() != ".docx":
            raise InputError("a handout is a Word file, and needs that extension; give -o FILE.docx")
        check_handout(arguments.output)
    lines: Any = map(without_end, input_lines(arguments, keeps_markup=arguments.format == "text"))
    is_sgml = arguments.input and format_suffix(arguments.input) in SGML_SUFFIXES
    sgml = read_sgml(arguments.input, two_encodings(arguments.encoding)[0]) if is_sgml else None
    if arguments.year is not None:
        starting_readings(arguments.year)  # Refuse a bad year before the model loads.

    entries = read_glossary(arguments.glossary, two_encodings(arguments.encoding)[1]) if arguments.glossary else None
    searched = MODERN if language_code(arguments.to or "") == ANCIENT else ANCIENT
    memory = open_memory(arguments.memory, searched, memory_encoding(arguments.encoding))

    from ..reports.reading import Reading
    from ..reports.reading_page import write_reading_page
    from ..translation.api import line_text
    from ..translation.options import Options

    translator = options.translator(arguments)
    languages = translator.language_pair(arguments.to)
    notes = arguments.notes or (arguments.format in ("html", "docx") and languages == (ANCIENT, MODERN))
    typed = is_typed(arguments)
    # A server's replies are kept until the output is safe.
    when_done: list[Callable[[], object]] = []
    summary = _Summary()
    with (
        tqdm(unit=" sentences", delay=2, leave=False, disable=typed or None) as bar,
        open_output(None if is_handout else arguments.output) as output,
    ):
        settings = Options(
            **{name: getattr(arguments, name) for name in ("to", "year", "dates", "script", "beams", "wrapped")},
            glossary=entries,
            memory=memory,
            notes=notes,
            classics=not arguments.no_classics,
            as_records=arguments.format != "text",
            is_page=bool(arguments.input) and format_suffix(arguments.input) in MARKUP_SUFFIXES,
            interactive=typed,
            on_progress=bar.update,
            when_done=when_done,
        )
        translated = summary.count(translator.translate_documents([sgml.segments if sgml else lines], settings))
        if sgml and arguments.format == "text":
            language = translator.target_language(arguments.to) or "any"
            output.write(fill_sgml(sgml, "\n".join(map(line_text, translated)).split("\n"), language))
        elif arguments.format in ("html", "docx"):
            reading = Reading(languages, arguments.year, translated)
            title = arguments.input.stem if arguments.input and arguments.input.is_file() else None
            if is_handout:
                write_handout(reading, arguments.output, title)
            else:
                write_reading_page(reading, output, title)
        else:
            for line in translated:
                if arguments.format == "text":
                    output.write(line_text(line) + "\n")
                else:
                    _write_sentences(line, arguments.format, output)
    for action in when_done:
        action()
    if arguments.format == "text" and (translator.is_chinese or summary.to_check):
        sys.stdout.flush()
        summary.report()


@dataclass
class _Summary:
    sentences: int = 0
    to_check: int = 0
    origins: Counter[tuple[str, str]] = field(default_factory=Counter)
    differences: list[str] = field(default_factory=list)
    days_kept: int = 0
    first_kept: str = ""

    def count(self, lines: Iterable[Any]) -> Iterator[Any]:
        from ..translation.results import WARNINGS

        for line in lines:
            self.sentences += len(line)
            self.to_check += sum(not WARNINGS.isdisjoint(sentence.flags) for sentence in line)
            self.origins.update(sentence.origin for sentence in line)
            self.differences += [each.difference() for each in line if "differs" in each.flags]
            for date in (date for sentence in line for date in sentence.dates if date.day is None):
                self.days_kept += 1
                self.first_kept = self.first_kept or f"{date.written} in line {date.line}: {date.reason}"
            yield line

    def report(self) -> None:
        sentences = counted(self.sentences, "sentence")
        if self.days_kept:
            others = f", and {self.days_kept - 1} more that the dates command lists" * (self.days_kept > 1)
            logger.info("day left as it is: %s%s", self.first_kept, others)
        for kind, origin in (("memory", "the memory"), ("classics", "the classics, model-written")):
            places = Counter({place: count for (each, place), count in self.origins.items() if each == kind})
            if places:
                ((place, _),), others = places.most_common(1), " and others" if len(places) > 1 else ""
                logger.info("%d of %s from %s: %s%s", places.total(), sentences, origin, place, others)
        for difference in self.differences[:_MOST_DIFFERENCES]:
            logger.info("%s", difference)
        how = "; --format side-by-side shows which and why" * bool(self.to_check)
        logger.info("%d of %s to check%s", self.to_check, sentences, how)


def _write_sentences(line: list[Any], style: str, file: TextIO) -> None:
    from ..storage.escaping import json_line, spreadsheet_cell

    if style == "jsonl":
        file.writelines(json_line(asdict(sentence)) for sentence in line)
        return
    writer = csv.writer(file, delimiter="\t", lineterminator="\n")
    for sentence in line:
        row = sentence.source, sentence.translation, ",".join(sentence.flags), *_aids(sentence)
        cells = [spreadsheet_cell(" ".join(cell.split())) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        writer.writerow(cells)
    if not line:
        writer.writerow([])


def _aids(sentence: Any) -> tuple[str, str]:
    """What the memory or the classics have, with any differences in 【】; and the notes."""
    found = [sentence.published.place] if sentence.published else []
    if classic := sentence.classic:
        found.append(
            f"{classic.place} ≠ {with_marks(sentence.source, classic.differences)}"
            if classic.differences
            else classic.place
        )
    for near in sentence.near_matches:
        source = with_marks(near.source, [theirs for _, theirs in near.differences])
        found.append(f"≈ {source} → {near.translation} ({near.place})")
    return " ".join(found), "；".join(dict.fromkeys(map(str, sentence.notes)))
