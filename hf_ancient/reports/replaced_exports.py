"""Whether an export can take the place of a file with no loss of anyone's work."""

import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError
from ..pairs.records import field_choices, raw_records
from ..storage.outputs import edited_error
from ..storage.seals import sealed


def check_replaceable(path: Path, new: bytes, suffix: str) -> None:
    """It can if the file's seal is whole or, where there is no seal, if `new` says all that the file does."""
    if not path.is_file() or not (old := path.read_bytes()).strip():
        return
    resealed = sealed(old)
    if resealed != old and (resealed is not None or not _is_repeated(path, new, suffix)):
        raise edited_error(path)


def _is_repeated(path: Path, new: bytes, suffix: str) -> bool:
    if suffix == ".html":
        return (
            path.read_bytes().partition(b"<body>")[2].strip() == new.partition(b"<body>")[2].split(b"<!--")[0].strip()
        )
    with TemporaryDirectory() as folder:
        other = Path(folder, f"new{suffix}")
        other.write_bytes(new)
        try:
            before, after = (list(raw_records(file, field_choices(None, None), "utf-8")) for file in (path, other))
        except InputError:
            return False
        if suffix == ".xlsx" and _trappings(path) != _trappings(other):
            return False
    if suffix == ".tmx" and any(mark in path.read_bytes() for mark in (b"<note", b"<!--")):
        return False
    return len(before) == len(after) and all(
        isinstance(old, dict) and old.items() <= row.items() for old, row in zip(before, after, strict=True)
    )


def _trappings(workbook: Path) -> tuple[set[str], bytes]:
    """Comments and other sheets add parts to a workbook, and colours add styles."""
    with zipfile.ZipFile(workbook) as archive:
        names = set(archive.namelist())
        return names, archive.read("xl/styles.xml") if "xl/styles.xml" in names else b""
