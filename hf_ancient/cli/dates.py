"""List a text's days with their Western dates."""

import argparse
import logging

from ..text.plurals import counted
from . import options
from .output_formats import output_format

logger = logging.getLogger(__name__)
_FORMATS = {".txt": "table", "": "table", ".csv": "csv", ".jsonl": "jsonl"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_text_input(parser)
    options.add_year(parser)
    parser.add_argument("--format", choices=("table", "csv", "jsonl"), help="default: by -o's extension, or table")


def run(arguments: argparse.Namespace) -> None:
    from ..dates.finding import find_dates
    from ..reports.date_lists import WRITERS
    from ..storage.outputs import open_output
    from .text_io import input_lines

    style = output_format(arguments, _FORMATS)
    dates = find_dates("".join(input_lines(arguments)), arguments.year)
    with open_output(arguments.output) as file:
        # Excel takes a CSV file without this mark for one in the system's own encoding.
        file.write("\ufeff" * (style == "csv" and arguments.output is not None))
        WRITERS[style](dates, file)
        file.flush()
    logger.info("%d of %s resolved", sum(date.day is not None for date in dates), counted(len(dates), "day"))
