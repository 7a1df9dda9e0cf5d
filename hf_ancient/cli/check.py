"""Align a text with anyone's translation, and report what to look at."""

import argparse
from pathlib import Path

from ..errors import InputError
from . import options
from .output_formats import output_format

_FORMATS = {".txt": "text", "": "text", ".jsonl": "jsonl", ".html": "html"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ancient", type=Path, metavar="ANCIENT")
    parser.add_argument("modern", type=Path, metavar="MODERN")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=".txt, .jsonl or .html")
    parser.add_argument("--format", choices=("text", "jsonl", "html"), help="default: by -o's extension, or text")
    options.add_encoding(parser)
    options.add_leave_out(parser)
    options.add_no_model(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..alignment.aligner import align_quietly
    from ..checking.documents import check_alignment
    from ..reports.check_reports import WRITERS
    from ..storage.outputs import check_output, open_output

    paths, output = (arguments.ancient, arguments.modern), arguments.output
    check_output(output, paths)
    style = output_format(arguments, _FORMATS)
    ancient, modern = options.read_documents(paths, arguments)
    try:
        records = check_alignment(align_quietly(ancient, modern, use_model=not arguments.no_model))
    except InputError as error:
        raise InputError(f"{', '.join(map(str, paths))}: {error}") from error
    with open_output(output) as file:
        WRITERS[style](records, file)
