"""Give a word's readings, how translators rendered it and, with a memory, examples and notes."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ..errors import InputError
from . import options

_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD")
    options.add_memory(parser, "show its examples and notes")
    options.add_encoding(parser)
    parser.add_argument("--json", action="store_true", help="with every rendering")


def run(arguments: argparse.Namespace) -> None:
    from ..library.entries import lookup
    from ..library.memory import open_memory
    from ..storage.escaping import json_line
    from .text_io import argument_text

    entry = lookup(argument_text(arguments.word), open_memory(arguments.memory, encoding=arguments.encoding))
    if arguments.json:
        print(json_line(asdict(entry) | {"renderings": [each._asdict() for each in entry.renderings]}), end="")
    elif entry.readings or entry.renderings or entry.examples or entry.notes:
        print(*_lines(entry), sep="\n")
    else:
        raise InputError(f"nothing is known of {entry.word}; try another form of it")


def _lines(entry: Any) -> Iterator[str]:
    def place(item: Any) -> str:
        return "/".join(filter(None, (item.book, item.chapter)))

    yield f"{entry.word}  {', '.join(entry.readings)}".rstrip()
    if not entry.renderings:
        yield "The lexicon has no rendering of it." + " Try its characters singly." * (len(entry.word) > 1)
    for text, count in [*entry.renderings[:_SHOWN], ("", 0)]:
        if text:
            yield f"{count:7}  {text}"
        for example in (example for example in entry.examples if example.rendering == text):
            yield f"{'':9}  {example.source} → {example.translation} ({place(example)})"
    for note in entry.notes:
        yield f"{'note':>7}  {note.text} ({place(note)})"
