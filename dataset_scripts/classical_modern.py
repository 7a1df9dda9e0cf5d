"""Download NiuTrans's Classical-Modern corpus and align it afresh, as `hf-ancient fetch` does, into any folder."""

import argparse
from pathlib import Path

from hf_ancient.cli import corpus
from hf_ancient.cli.reporting import run_reporting_errors
from hf_ancient.corpus.published import fetch_corpus
from hf_ancient.storage.fetched import CLASSICAL_MODERN


def build(arguments: argparse.Namespace) -> None:
    settings = {option: getattr(arguments, option) for option in corpus.BUILD_OPTIONS}
    corpus.report(fetch_corpus(CLASSICAL_MODERN, arguments.output, arguments.url, **settings), arguments.output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    corpus.add_build_arguments(parser)
    parser.add_argument("--url", help="a mirror of the archive")
    raise SystemExit(run_reporting_errors(lambda: build(parser.parse_args())))
