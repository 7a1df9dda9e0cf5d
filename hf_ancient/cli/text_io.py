"""The text that `translate` and `punctuate` read: an argument, a file or standard input."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ..documents.reader import BINARY_SUFFIXES, MARKUP_SUFFIXES, read_document
from ..errors import InputError
from ..storage.fetched import locate_data
from ..storage.files import STANDARD_INPUT, format_suffix, open_text, two_encodings
from ..storage.folders import ADAPTER_CONFIG, corpus_files, model_files
from ..storage.outputs import check_output
from ..storage.stored import read_json


def argument_text(argument: str) -> str:
    """In an ASCII locale, Python hands over an argument's bytes undecoded."""
    try:
        return argument.encode("utf-8", "surrogateescape").decode()
    except UnicodeError as error:
        raise InputError("the argument isn't UTF-8 text; put it in a file and give its --encoding") from error


def _files_read(arguments: argparse.Namespace) -> Iterator[Path]:
    options = vars(arguments)
    if arguments.text is None:
        yield arguments.input or STANDARD_INPUT
    yield from filter(None, (options.get("prompt"), options.get("glossary")))
    if options.get("memory"):
        memory = locate_data(Path(arguments.memory))
        yield from (memory, *corpus_files(memory), *memory.glob("data/*.parquet"))
    # The shipped model, the dictionary and the tables.
    if arguments.output and arguments.output.resolve().is_relative_to(Path(__file__).resolve().parents[1]):
        yield arguments.output
    model, seen = options.get("model"), set()
    while model and model not in seen:
        seen.add(model)
        yield from model_files(Path(model))
        adapter = Path(model, ADAPTER_CONFIG)
        if adapter.is_file():
            model = read_json(adapter, dict, "copy the adapter again").get("base_model_name_or_path")


def input_lines(arguments: argparse.Namespace, keeps_markup: bool = True) -> Iterator[str]:
    """Lines with their ends. Whatever is wrong from the start is raised at once, before a model loads."""
    path = arguments.input or STANDARD_INPUT
    check_output(arguments.output, _files_read(arguments))
    if arguments.text is not None:
        if os.path.isfile(arguments.text):
            raise InputError(f"{arguments.text}: this names a file, and would be taken for the text; put -i before it")
        text = argument_text(arguments.text)
        return (line + "\n" for line in text.removesuffix("\n").split("\n"))

    encoding, suffix = two_encodings(arguments.encoding)[0], format_suffix(path)
    if suffix in BINARY_SUFFIXES or (suffix in MARKUP_SUFFIXES and not keeps_markup):
        from ..alignment.aligner import MAX_CHARACTERS

        return io.StringIO(read_document(path, encoding, MAX_CHARACTERS))

    def read() -> Iterator[str]:
        with open_text(path, encoding, newline="\n") as file:
            yield from file

    lines = read()
    if (first := next(lines, None)) is None:
        raise InputError(f"{arguments.input or 'standard input'}: it is empty; give a text")
    if "\r" in first.rstrip():
        warnings.warn(
            f"{arguments.input or 'standard input'}: its lines end in CR alone, and count as one line", stacklevel=1
        )
    return chain([first], lines)


def without_end(line: str) -> str:
    return line.removesuffix("\r\n").removesuffix("\n")


def is_typed(arguments: argparse.Namespace) -> bool:
    """Someone at a terminal wants each line answered at once, and no progress bar."""
    return arguments.text is None and arguments.input is None and sys.stdin.isatty()
