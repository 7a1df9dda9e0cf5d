"""Opening users' files."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from ..errors import InputError

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
STANDARD_INPUT = Path("-")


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


@contextmanager
def open_text(path: Path, encoding: str = "utf-8", newline: str = "") -> Iterator[TextIO]:
    """As `open_bytes`, and without a UTF-8 BOM."""
    with open_bytes(path) as raw:
        try:
            codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
            file = io.TextIOWrapper(raw, codec, newline=newline)
        except LookupError as error:
            raise InputError(
                f"there is no text encoding {encoding!r}; try --encoding gb18030, big5 or utf-16"
            ) from error
        try:
            yield file
        except UnicodeError as error:
            name = "standard input" if path == STANDARD_INPUT else path
            raise InputError(
                f"{name}: this isn't {encoding} text; give its --encoding, such as gb18030, big5 or utf-16"
            ) from error


def two_encodings(encoding: str) -> tuple[str, str]:
    """`A,B` is one for each of two files."""
    first, *others = (name.strip() for name in encoding.replace("，", ",").split(","))
    if len(others) > 1:
        raise InputError(f"--encoding {encoding}: give one encoding, or one for each of two files")
    return first, others[0] if others else first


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
