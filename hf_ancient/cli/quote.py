"""Say where in the classics a quotation stands, and what it means there."""

import argparse
import logging
from dataclasses import asdict

from ..errors import InputError

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--json", action="store_true", help="a line for each place")


def run(arguments: argparse.Namespace) -> None:
    from ..library.quotations import find_quotation
    from ..storage.escaping import json_line
    from ..text.overlap import with_marks
    from .text_io import argument_text

    text = argument_text(arguments.text)
    places = find_quotation(text)
    if arguments.json:
        print(*(json_line(asdict(place)) for place in places), sep="", end="")
        return
    if not places:
        raise InputError("this is in none of the classics in the package; try a shorter part of it, or translate")
    for place in places:
        print(place.place + (f"  {place.author}" if not place.place.startswith(place.author) else ""))
        print(*(f"  {line}" for line in (place.translation, *place.notes)), sep="\n")
        if place.differences:
            print(f"  Your text differs from the one that we translated: {with_marks(text, place.differences)}")
    logger.info("The translations and notes are model-written and model-reviewed.")
