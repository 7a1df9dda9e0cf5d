"""Opening users' files."""

import bz2
import codecs
import gzip
import io
import lzma
import shlex
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from ..errors import InputError

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
STANDARD_INPUT = Path("-")
MAX_LINE = 100_000_000


def format_suffix(path: Path) -> str:
    """The extension in lower case, looking past that of any compression."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


def bare_name(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).stem


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Decompress by extension. What goes wrong while reading becomes an `InputError`."""
    name = "standard input" if path == STANDARD_INPUT else path
    try:
        if path == STANDARD_INPUT:
            file: Any = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
        else:
            file = _OPENERS.get(path.suffix.lower(), open)(path, "rb")
    except OSError as error:
        raise InputError(f"{name}: can't open it ({error.strerror}); check the path") from error
    try:
        with file:
            yield file
    except (EOFError, lzma.LZMAError, zlib.error, OSError) as error:
        # The decompressors' own OSErrors have no number; the others come from what the caller writes.
        if getattr(error, "errno", None):
            raise
        raise InputError(f"{name}: the archive is cut short or damaged; download or compress it again") from error


class _BoundedLines(io.TextIOWrapper):
    """Iteration goes through `readline`, so no reader holds a line of any size."""

    shown_name = ""

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        line = super().readline(MAX_LINE + 1 if size < 0 else size)
        if len(line) > MAX_LINE:
            raise InputError(f"{self.shown_name}: a line has more than the limit of {MAX_LINE:,} characters; split it")
        return line


@contextmanager
def open_text(path: Path, encoding: str = "utf-8", newline: str = "") -> Iterator[TextIO]:
    """As `open_bytes`, and without a UTF-8 BOM."""
    encoding, name = encoding_of(path, encoding), "standard input" if path == STANDARD_INPUT else str(path)
    with open_bytes(path) as raw:
        try:
            is_utf8 = codecs.lookup(encoding).name == "utf-8"
            file = _BoundedLines(raw, "utf-8-sig" if is_utf8 else encoding, newline=newline)
        except LookupError as error:
            raise InputError(
                f"there is no text encoding {encoding!r}; try --encoding gb18030, big5 or utf-16"
            ) from error
        file.shown_name = name
        try:
            yield file
        except UnicodeError as error:
            # For this file alone, as the command's other files may be right as they are.
            likely = "gb18030" if is_utf8 else "utf-8"
            choice = likely if path == STANDARD_INPUT else shlex.quote(f"{path}={likely}")
            raise InputError(
                f"{name}: this isn't {encoding} text; save it as {encoding}, or give its --encoding: "
                f"add --encoding {choice}, or big5 or utf-16 in place of {likely}"
            ) from error


def _split_encodings(encoding: str) -> tuple[list[str], list[str]]:
    """The two encodings of the last `A` or `A,B`, and every `FILE=A`. `encoding` has a choice a line."""
    choices = encoding.split("\n")
    general = next((choice for choice in reversed(choices) if "=" not in choice), "utf-8")
    names = [name.strip() for name in general.replace("，", ",").split(",")]
    if len(names) > 2:
        raise InputError(f"--encoding {general}: give one encoding, one for each of two files, or FILE=ENCODING")
    return [names[0], names[-1]], [choice for choice in choices if "=" in choice]


def two_encodings(encoding: str) -> tuple[str, str]:
    """`A,B` is one for each of two files. What is said of a file by name holds for both."""
    (first, second), named = _split_encodings(encoding)
    return "\n".join([first, *named]), "\n".join([second, *named])


def memory_encoding(encoding: str) -> str:
    """Beside other inputs, a memory is UTF-8 unless `--encoding` names it."""
    return f"{encoding}\nutf-8"


def encoding_of(path: Path, encoding: str) -> str:
    """In `FILE=A`, the file may be a pattern."""
    (first, _), named = _split_encodings(encoding)
    for pattern, _, own in (choice.rpartition("=") for choice in reversed(named)):
        if Path(pattern).name and (Path(pattern).resolve() == path.resolve() or path.match(pattern)):
            return own.strip()
    return first


def check_length(length: int, path: Path, limit: int) -> None:
    if length > limit:
        raise InputError(f"{path}: it has more than the limit of {limit:,} characters; split it into parts")


def read_text(path: Path, encoding: str, limit: int) -> str:
    with open_text(path, encoding) as file:
        text = file.read(limit + 1)
    check_length(len(text), path, limit)
    if not text.strip():
        raise InputError(f"{path}: the file is empty; give one with text in it")
    return text


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Only a line feed, or CR LF, ends a line."""
    with open_text(path, encoding, newline="\n") as file:
        for line in file:
            yield line.removesuffix("\r\n").removesuffix("\n")
