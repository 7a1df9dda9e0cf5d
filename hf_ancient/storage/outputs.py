"""Writing results whole or not at all, and never over anything that the user would miss."""

import os
import re
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import psutil

from ..errors import InputError
from .files import STANDARD_INPUT
from .seals import is_text_export, sealed

LOCK_NAME = ".hf-ancient.lock"
# Extensions that promise a format: those that are no text at all, and those that are text with a structure.
PACKED_SUFFIXES = (
    *(".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".arrow", ".sqlite", ".gz", ".xz", ".bz2", ".zip", ".tar", ".7z"),
    *(".docx", ".doc", ".odt", ".rtf", ".wps", ".pptx", ".epub", ".mobi", ".pdf", ".png", ".jpg"),
)
STRUCTURED_SUFFIXES = (
    *(".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".csv", ".tsv"),
    *(".html", ".htm", ".xhtml", ".xml", ".tei", ".tmx", ".xlf", ".xliff", ".sgm", ".sgml"),
)


def _identity(place: Path | TextIO) -> tuple[int, int] | None:
    """The same for every name of one regular file, and for a stream that is redirected to it."""
    try:
        status = place.stat() if isinstance(place, Path) else os.fstat(place.fileno())
    except (OSError, ValueError, AttributeError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _check_writable(path: Path) -> None:
    # A rename needs no right to the file that it replaces, and root has every right.
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"{path}: this is read-only; choose another -o, or make it writable")


def check_output(output: Path | None, inputs: Iterable[Path], is_export: bool = False) -> None:
    """Refuse, before any work, an output that can't be written, is an input, or is an edited export.

    None is standard output. An export is compared with the one that it replaces as it is written.
    """
    read = {_identity(sys.stdin if path == STANDARD_INPUT else path) for path in inputs} - {None}
    if _identity(output or sys.stdout) in read:
        raise InputError(f"{output or 'standard output'}: this is also an input, and would be lost; choose another -o")
    if output is None:
        return
    if output.is_dir():
        raise InputError(f"{output}: this is a folder; give -o a file name")
    if not output.parent.is_dir():
        raise InputError(f"{output}: the folder {output.parent} doesn't exist; create it or choose another -o")
    _check_writable(output)
    if not is_export and output.is_file() and os.access(output, os.R_OK):
        with output.open("rb") as file:
            start = file.read(65536)
        if is_text_export(start) and sealed(content := output.read_bytes()) != content:
            raise edited_error(output)


def edited_error(path: Path) -> InputError:
    return InputError(f"{path}: this may hold someone's edits, which would be lost; choose another -o, or delete it")


def _take_access(old: Path, new: Path) -> None:
    status = old.stat()
    if hasattr(os, "chown"):
        # Only root may give a file away, but anyone may keep a group that they are in.
        for owner in (-1, status.st_uid):
            with suppress(PermissionError):
                os.chown(new, owner, status.st_gid)
    shutil.copymode(old, new)


def _clear_leftovers(folder: Path, prefix: str) -> None:
    """Remove the unfinished files of commands that were killed."""
    leftover = re.compile(rf"{re.escape(prefix)}([0-9]{{1,9}})\.partial")
    for entry in folder.glob(".*.partial"):
        if (found := leftover.fullmatch(entry.name)) and not psutil.pid_exists(int(found[1])):
            with suppress(OSError):
                entry.unlink()


@contextmanager
def replacing(path: Path, clears: bool = True) -> Iterator[Path]:
    """Yield a temporary path that takes the place and the permissions of `path` only if the block succeeds.

    Without `clears`, the folder isn't searched for what earlier attempts left.
    """
    if path.exists() and not path.is_file():  # A pipe or a device can't be replaced.
        yield path
        return
    _check_writable(path)
    path = path.resolve()
    prefix = f".{path.name[:60]}."
    if clears:
        _clear_leftovers(path.parent, prefix)
    partial = path.with_name(f"{prefix}{os.getpid()}.partial")
    try:
        if path.exists():
            # Before anything is written, so that a private text is never readable.
            partial.touch(0o600)
            _take_access(path, partial)
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """UTF-8 text to `path`, or to standard output."""
    if path is None:
        yield sys.stdout
        return
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        yield file


@contextmanager
def owning_folder(folder: Path) -> Iterator[None]:
    """Keep other commands out of an output folder, which need not exist yet. A killed owner holds nothing."""
    from filelock import FileLock, Timeout

    if folder.suffix.lower() in (".txt", *PACKED_SUFFIXES, *STRUCTURED_SUFFIXES) and not folder.exists():
        raise InputError(f"{folder}: this command writes a folder, not such a file; leave the extension off -o")
    _check_writable(folder)
    real = folder.resolve()
    new_parents = [parent for parent in real.parents if not parent.exists()]
    real.parent.mkdir(parents=True, exist_ok=True)
    # Beside the folder, so that it can appear whole; but a mounted volume may be all that the user can write to.
    is_beside = os.access(real.parent, os.W_OK)
    path = real.with_name(f".{real.name}{LOCK_NAME}") if is_beside else real / LOCK_NAME
    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder}: another command is writing here; wait for it, or choose another -o") from None
    try:
        yield
    finally:
        # While it is held: filelock sees that a file it has just locked is gone, and tries again.
        with suppress(OSError):
            path.unlink()
        lock.release()
        for parent in new_parents:
            with suppress(OSError):
                parent.rmdir()


def check_new_folder(folder: Path, allowed: Iterable[str] = ()) -> None:
    if folder.is_file() or {entry.name for entry in folder.glob("*")} - {LOCK_NAME, *allowed}:
        raise InputError(f"{folder}: this exists and isn't empty, and would be lost; choose another -o or delete it")


def move_into(finished: Path, folder: Path, last: str) -> None:
    """Move what `finished` holds into `folder`, and the entry `last` at the end, to mark the result as whole."""
    if not folder.exists():
        finished.rename(folder)
        return
    # Windows can't rename onto a folder, and the user's own keeps its permissions this way.
    for entry in sorted(finished.iterdir(), key=lambda entry: (entry.name == last, entry.name == "config.json")):
        if (folder / entry.name).is_file():
            _take_access(folder / entry.name, entry)
        entry.replace(folder / entry.name)
    finished.rmdir()
