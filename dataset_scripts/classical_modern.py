"""Download NiuTrans's Classical-Modern corpus and align it afresh."""

import argparse
import tempfile
from pathlib import Path

from hf_ancient.cli import corpus
from hf_ancient.cli.reporting import run_reporting_errors
from hf_ancient.corpus.download import download_tree
from hf_ancient.errors import InputError
from hf_ancient.formats.outputs import check_new_folder

# Later commits replace the quotation marks with spaces.
COMMIT = "9287b4378f2a730306c04948322f9cfdb99cc7f4"
URL = f"https://github.com/NiuTrans/Classical-Modern/archive/{COMMIT}.tar.gz"
TERMS = (
    f"From github.com/NiuTrans/Classical-Modern at commit {COMMIT}: MIT licence, copyright 2022 NiuTrans Open "
    "Source, compiled by 谈修泽 and 罗应峰. Its authors crawled the translations from the web and leave the final "
    "say over them with the original sites, so the rights in the translations are unclear."
)


def build(arguments: argparse.Namespace) -> None:
    check_new_folder(arguments.output)
    with tempfile.TemporaryDirectory() as folder:
        download_tree(arguments.url, Path(folder))
        tree = next(Path(folder).glob("*/双语数据"), None)
        if tree is None:
            raise InputError(f"{arguments.url}: the archive has no 双语数据 folder; check --url")
        # The folder's name becomes the pairs' origin.
        arguments.inputs = [tree.rename(tree.with_name("NiuTrans-Classical-Modern"))]
        corpus.run(arguments)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    corpus.add_build_arguments(parser)
    parser.add_argument("--url", default=URL, help="a mirror of the archive")
    parser.set_defaults(terms=TERMS, source=None, target=None, encoding="utf-8")
    raise SystemExit(run_reporting_errors(lambda: build(parser.parse_args())))
