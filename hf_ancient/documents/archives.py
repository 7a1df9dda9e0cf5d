"""Workbooks, Word files and e-books are zip archives, which can unpack to any size."""

import zipfile
from pathlib import Path

from ..errors import InputError
from ..storage.stored import opening
from .extraction import MAX_ELEMENTS, check_elements

MAX_UNPACKED_BYTES = 500_000_000
_MEDIA = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".emf", ".ttf", ".otf", ".mp3", ".mp4")


def check_archive(path: Path, kind: str, most_elements: int = MAX_ELEMENTS) -> None:
    """zipfile reads no more of a member than the size that is checked here."""
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise InputError(f"{path}: this is damaged, has a password or is no {kind}; save it again as one") from error
    except OSError as error:
        raise InputError(f"{path}: can't open it ({error.strerror}); check the path") from error
    with archive, opening(path, "save it again"):
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path}: it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB; split it")
        try:
            _count_elements(archive, most_elements)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error


def _count_elements(archive: zipfile.ZipFile, limit: int) -> None:
    """Before any parser sees them: an empty element takes a few bytes here, and hundreds in a tree."""
    count = 0
    for member in archive.infolist():
        if member.filename.lower().endswith(_MEDIA):
            continue
        with archive.open(member) as file:
            while block := file.read(2**20):
                count += block.count(b"<") - block.count(b"</")
                check_elements(count, limit)
