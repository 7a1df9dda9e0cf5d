"""Passages and their translations, from files of records and trees of source.txt and target.txt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .files import bare_name, format_suffix, open_text
from .pair import Pair
from .records import RECORD_SUFFIXES, FieldChoices, read_records

_SIDES = ("source.txt", "target.txt")


class PassageSource(NamedTuple):
    """One file of records; or, with a `document`, the two sides of one passage, either of which may be missing."""

    files: tuple[Path | None, ...]
    origin: str
    document: str | None = None


def find_sources(inputs: Sequence[Path]) -> list[PassageSource]:
    inputs = list({path.resolve(): path for path in inputs}.values())
    names = [path.resolve().name if path.is_dir() else bare_name(path) for path in inputs]
    uses = Counter(names)
    sources = []
    for path, name in zip(inputs, names, strict=True):
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder; check the path")
        origin = name if uses[name] == 1 else path.as_posix()
        sources += _folder_sources(path, origin) if path.is_dir() else [PassageSource((path,), origin)]
    return sources


def _folder_sources(root: Path, origin: str) -> list[PassageSource]:
    visible = (file for file in root.rglob("*") if not any(part[0] == "." for part in file.relative_to(root).parts))
    files = sorted(file for file in visible if file.is_file())
    sides = {(file.parent, file.name.lower()): file for file in files if file.name.lower() in _SIDES}
    sources = [
        PassageSource(
            tuple(sides.get((folder, side)) for side in _SIDES),
            origin,
            origin if folder == root else folder.relative_to(root).as_posix(),
        )
        for folder in sorted({folder for folder, _ in sides})
    ]
    # In a tree, other files are only notes about it.
    sources = sources or [
        PassageSource((file,), (file.relative_to(root).parent / bare_name(file)).as_posix())
        for file in files
        if format_suffix(file) in RECORD_SUFFIXES
    ]
    if not sources:
        raise InputError(f"{root}: the folder holds no source.txt and no file of records; give another")
    return sources


def read_passages(
    source: PassageSource, fields: FieldChoices, encoding: str, limit: int, columns: Sequence[str] = ()
) -> Iterator[Pair]:
    """A text file is read only to one character past `limit`."""
    if source.document is not None:
        ancient, modern = (_read_side(file, encoding, limit) for file in source.files)
        yield Pair(ancient, modern, source.document, source.origin, columns=("",) * len(columns))
        return
    for file in filter(None, source.files):
        for passage in read_records(file, fields, encoding, columns):
            yield passage._replace(origin=passage.origin or source.origin)


def _read_side(path: Path | None, encoding: str, limit: int) -> str:
    if path is None:
        return ""
    with open_text(path, encoding) as file:
        text = file.read(limit + 1)
    return "" if text.isspace() else text
