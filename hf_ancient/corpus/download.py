"""Fetching a published corpus."""

import re
import shutil
import tarfile
import urllib.request
import zlib
from http.client import HTTPException
from pathlib import Path

from tqdm import tqdm

from ..errors import InputError

_TIMEOUT = 60


def download_tree(url: str, folder: Path, wanted: re.Pattern[str] | None = None) -> None:
    """Unpack the tar archive at `url` into `folder`, or only the files whose names have `wanted`."""
    archive = folder / "download"
    try:
        with (
            urllib.request.urlopen(url, timeout=_TIMEOUT) as response,
            tqdm.wrapattr(response, "read", desc="downloading", delay=2, leave=False, disable=None) as counted,
            archive.open("wb") as file,
        ):
            shutil.copyfileobj(counted, file)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"{url}: the download failed ({error}); check the address and the network") from error
    try:
        with tarfile.open(archive) as files:
            _unpack(files, folder, wanted)
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(f"{url}: the archive is cut short or damaged; download it again") from error
    archive.unlink()


def _unpack(files: tarfile.TarFile, folder: Path, wanted: re.Pattern[str] | None) -> None:
    """Plain files inside `folder`, and nothing else. tarfile's own filter for that came only in Python 3.11.4."""
    root = folder.resolve()
    for member in files:
        path = (root / member.name).resolve()
        if not path.is_relative_to(root):
            raise tarfile.TarError(f"{member.name} lies outside the archive")
        if member.isfile() and (not wanted or wanted.search(member.name)) and (content := files.extractfile(member)):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
