"""Fetching a published corpus."""

import shutil
import tarfile
import urllib.request
import zlib
from http.client import HTTPException
from pathlib import Path

from ..errors import InputError

_TIMEOUT = 60


def download_tree(url: str, folder: Path) -> None:
    """Unpack the tar archive at `url` into `folder`."""
    archive = folder / "download"
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT) as response, archive.open("wb") as file:
            shutil.copyfileobj(response, file)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"{url}: the download failed ({error}); check the address and the network") from error
    try:
        with tarfile.open(archive) as files:
            files.extractall(folder, filter="data")
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(f"{url}: the archive is cut short or damaged; download it again") from error
    archive.unlink()
