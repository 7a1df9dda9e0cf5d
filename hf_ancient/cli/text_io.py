"""The text that `translate` and `punctuate` read: an argument, a file or standard input."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Iterator
from itertools import chain

from ..alignment.aligner import MAX_CHARACTERS
from ..errors import InputError
from ..formats.documents import BINARY_SUFFIXES, MARKUP_SUFFIXES, read_document
from ..formats.files import STANDARD_INPUT, format_suffix, open_text, two_encodings
from ..formats.outputs import check_output


def argument_text(argument: str) -> str:
    """In an ASCII locale, Python hands over an argument's bytes undecoded."""
    try:
        return argument.encode("utf-8", "surrogateescape").decode()
    except UnicodeError as error:
        raise InputError("the argument isn't UTF-8 text; put it in a file and give its --encoding") from error


def input_lines(arguments: argparse.Namespace, keeps_markup: bool = True) -> Iterator[str]:
    """Lines with their ends. Whatever is wrong from the start is raised at once, before a model loads."""
    path = arguments.input or STANDARD_INPUT
    check_output(arguments.output, [path] if arguments.text is None else [])
    if arguments.text is not None:
        if os.path.isfile(arguments.text):
            raise InputError(f"{arguments.text}: this names a file, and would be taken for the text; put -i before it")
        text = argument_text(arguments.text)
        return (line + "\n" for line in text.removesuffix("\n").split("\n"))

    encoding, suffix = two_encodings(arguments.encoding)[0], format_suffix(path)
    if suffix in BINARY_SUFFIXES or (suffix in MARKUP_SUFFIXES and not keeps_markup):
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
