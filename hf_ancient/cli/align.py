"""Align a classical text with its modern translation."""

import argparse
import re
from pathlib import Path

from ..errors import InputError
from . import options

_LINE_WITH_ITS_END = re.compile(r"\s*[^\r\n]+\s*")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ancient", type=Path, metavar="ANCIENT")
    parser.add_argument("modern", type=Path, nargs="?", metavar="MODERN")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=".jsonl, .tsv, .csv, .xlsx, .parquet, .tmx or .html (default: JSON Lines)",
    )
    options.add_method(parser)
    layout = parser.add_mutually_exclusive_group()
    layout.add_argument("--presplit", action="store_true", help="each line is one sentence")
    layout.add_argument(
        "--interleaved", action="store_true", help="one file, with each paragraph before its translation"
    )
    options.add_encoding(parser)
    options.add_leave_out(parser)
    options.add_no_model(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..alignment.aligner import align_quietly
    from ..alignment.diagnosis import warn_of_fault
    from ..alignment.interleaved import align_interleaved
    from ..reports.exports import export_suffix, write_beads
    from ..storage.outputs import check_output

    paths = [path for path in (arguments.ancient, arguments.modern) if path]
    if len(paths) != (1 if arguments.interleaved else 2):
        raise InputError(f"{paths[-1]}: give two files, the ancient and the modern, or one file and --interleaved")
    check_output(arguments.output, paths, is_export=True)
    export_suffix(arguments.output)
    texts = options.read_documents(paths, arguments)
    try:
        if arguments.interleaved:
            beads = align_interleaved(texts[0], arguments.method)
        else:
            ancient, modern = map(_LINE_WITH_ITS_END.findall, texts) if arguments.presplit else texts
            beads = align_quietly(ancient, modern, arguments.method, not arguments.no_model)
    except InputError as error:
        raise InputError(f"{', '.join(map(str, paths))}: {error}") from error
    warn_of_fault(beads)
    write_beads(beads, arguments.output)
