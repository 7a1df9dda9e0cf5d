"""Download, align and index a published corpus, which later commands then find by name."""

import argparse
import logging

from ..errors import InputError
from ..storage.fetched import CLASSICAL_MODERN, POETRY_SOURCE, home, published_name
from . import corpus

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", metavar="NAME", help=f"{CLASSICAL_MODERN} or {POETRY_SOURCE}; without it, show their terms"
    )
    parser.add_argument("--url", help="a mirror of the archive")
    corpus.add_build_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..corpus.published import PUBLISHED, fetch_corpus
    from ..library.memory import Memory

    if arguments.name is None:
        for known, each in PUBLISHED.items():
            here = f" (in {home('corpora') / known})" * (home("corpora") / known).exists()
            print(f"{known}: {each.content}{here}\n  {each.terms}")
        return
    if not (name := published_name(arguments.name)):
        raise InputError(f"no published corpus is called {arguments.name!r}; choose from {', '.join(PUBLISHED)}")
    folder = home("corpora") / name
    logger.info("%s: %s\nTerms: %s", name, PUBLISHED[name].content, PUBLISHED[name].terms)
    if folder.exists():
        logger.info("%s: it is here already; delete this folder to fetch it again", folder)
    else:
        settings = {option: getattr(arguments, option) for option in corpus.BUILD_OPTIONS}
        corpus.report(fetch_corpus(name, folder, arguments.url, **settings), folder)
    Memory(folder)
    logger.info("ready: give %s as --memory, or as DATA", name)
