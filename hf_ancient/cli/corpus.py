"""Align passages into a dataset that load_dataset opens."""

import argparse
import logging
import os
import re
from pathlib import Path
from typing import Any

from ..text.plurals import counted
from . import options

logger = logging.getLogger(__name__)
BUILD_OPTIONS = ("num_proc", "method", "min_confidence", "exclude", "mend", "dedupe")
_MOST_FILES, _MOST_DOCUMENTS = 50, 5


def shares(text: str) -> list[float]:
    return [float(share) for share in re.split("[,，]", text)]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="files of records; documents that pair by name; or folders of either",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    add_build_arguments(parser)
    options.add_fields(parser)
    parser.add_argument(
        "--interleaved", action="store_true", help="documents have each paragraph before its translation"
    )
    options.add_leave_out(parser)
    options.add_no_model(parser)
    parser.add_argument(
        "--columns",
        type=lambda names: re.split(" *[,，] *", names.strip(" ,")),
        action="extend",
        default=[],
        metavar="A,B",
        help="other fields of the records to keep, such as author,notes",
    )
    parser.add_argument(
        "--splits",
        type=shares,
        default=(0.98, 0.01, 0.01),
        metavar="A,B,C",
        help="the shares of train, validation and test (default: 0.98,0.01,0.01)",
    )
    parser.add_argument("--terms", metavar="TEXT", help="the sources' licence and credit, for the dataset card")


def add_build_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_method(parser)
    parser.add_argument(
        "--min-confidence", type=options.bounded(float, 0, 1), default=0.5, metavar="P", help="default: 0.5"
    )
    parser.add_argument(
        "--exclude",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="keep this test set's sentences out",
    )
    parser.add_argument(
        "--mend",
        action=argparse.BooleanOptionalAction,
        help="put back rare characters that the translations lost (default: only in a corpus known to need it)",
    )
    parser.add_argument("--dedupe", action="store_true", help="keep one of the pairs that have the same wording")
    parser.add_argument(
        "--num-proc",
        type=options.bounded(int, 1),
        default=min(8, os.cpu_count() or 1),
        metavar="N",
        help="processes",
    )


def run(arguments: argparse.Namespace) -> None:
    from ..corpus.export import write_corpus

    names = (*BUILD_OPTIONS, "terms", "splits", "source", "target", "encoding", "columns", "interleaved", "leave_out")
    settings = {name: getattr(arguments, name) for name in names}
    settings |= {"_use_model": not arguments.no_model, "mend": bool(arguments.mend)}
    report(write_corpus(arguments.inputs, arguments.output, **settings), arguments.output)


def report(tally: Any, output: Path) -> None:
    from ..corpus.report import REPORT_NAME, worst_first

    pairs, documents = counted(tally.pairs.total(), "pair"), counted(tally.documents.total(), "document")
    logger.info("%s: %s from %s", output, pairs, documents)
    if tally.mended:
        logger.info("mended pairs: %d", tally.mended)
    for what, count in sorted(tally.dropped.items()):
        logger.info("skipped %s: %d", what, count)
    for path, cause in list(tally.skipped.items())[:_MOST_FILES]:
        logger.info("not read: %s: %s", path, cause)
    faulty = [each for each in worst_first(tally) if each.cause]
    for each in faulty[:_MOST_DOCUMENTS]:
        logger.info("%s: %s; %.0f%% of it is in pairs", each.name or each.origin, each.cause, 100 * each.share)
    if faulty or tally.skipped:
        counts = len(tally.skipped), len(faulty), output / REPORT_NAME
        logger.info("files not read: %d; documents to look at: %d; all are listed in %s", *counts)
