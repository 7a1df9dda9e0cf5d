"""Workbooks, Word files and e-books are zip archives, which can unpack to any size."""

import zipfile
from pathlib import Path

from ..errors import InputError

MAX_UNPACKED_BYTES = 500_000_000


def check_archive(path: Path, kind: str) -> None:
    """zipfile reads no more of a member than the size that is checked here."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile as error:
        raise InputError(f"{path}: this is damaged, has a password or is no {kind}; save it again as one") from error
    except OSError as error:
        raise InputError(f"{path}: can't open it ({error.strerror}); check the path") from error
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{path}: it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB; split it")
