"""Give a word's senses, how translators rendered it and, with a memory, examples and notes."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from ..errors import InputError
from . import options

if TYPE_CHECKING:
    from ..library.entries import EditionNote, Entry, Example
    from ..words.senses import Sense

_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD")
    parser.add_argument("--context", metavar="SENTENCE", help="put first the sense that the word has there")
    options.add_memory(parser, "show its examples and notes")
    options.add_encoding(parser)
    parser.add_argument("--json", action="store_true", help="with every rendering")


def run(arguments: argparse.Namespace) -> None:
    from ..library.entries import lookup
    from ..library.memory import open_memory
    from ..storage.escaping import json_line
    from .text_io import argument_text

    context = arguments.context and argument_text(arguments.context)
    entry = lookup(argument_text(arguments.word), open_memory(arguments.memory, encoding=arguments.encoding), context)
    if arguments.json:
        lists = {name: [each._asdict() for each in getattr(entry, name)] for name in ("renderings", "senses")}
        examples = [asdict(each) | {"sense": each.sense and each.sense._asdict()} for each in entry.examples]
        print(json_line(asdict(entry) | lists | {"examples": examples}), end="")
    elif entry.readings or entry.renderings or entry.examples or entry.notes:
        print(*_lines(entry), sep="\n")
    else:
        raise InputError(f"nothing is known of {entry.word}; try another form of it")


def _place(item: "Example | EditionNote") -> str:
    return "/".join(filter(None, (item.book, item.chapter)))


def _examples(entry: "Entry", sense: "Sense | None") -> Iterator[str]:
    return (
        f"      {each.source} → {each.translation} ({_place(each)})" for each in entry.examples if each.sense == sense
    )


def _verdicts(entry: "Entry") -> list[str]:
    """What to say after each of the first senses."""
    from ..words.uses import leading

    return [["← perhaps here"], ["← here"], ["← here, or the next", "← or this"]][leading(entry.chances)]


def _lines(entry: "Entry") -> Iterator[str]:
    yield f"{entry.word}  {', '.join(entry.readings)}".rstrip()
    verdicts = dict(enumerate(_verdicts(entry) if entry.chances else [], 1))
    for number, sense in enumerate(entry.senses, 1):
        reading = sense.reading if len(entry.readings) > 1 else ""
        parts = reading, f"[{sense.word_class}]", sense.gloss, sense.kind and f"〔{sense.kind}〕", sense.english
        yield f"{number:3}. " + "  ".join(filter(None, (*parts, verdicts.get(number))))
        yield from _examples(entry, sense)
    if entry.senses:
        yield "The senses are model-written and model-reviewed."
    else:
        yield "The dictionary lacks it." + (" Try its characters singly." if len(entry.word) > 1 else "")
    if entry.renderings:
        yield "Translators put: " + ", ".join(f"{text} {count}" for text, count in entry.renderings[:_SHOWN])
    if others := list(_examples(entry, None)):
        yield from ("In use:", *others)
    yield from (f"Note: {note.text} ({_place(note)})" for note in entry.notes)
