"""Replies that have been paid for, kept until their job is done."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from huggingface_hub import constants

from ..storage.outputs import replacing


class Journal:
    """A file for each reply, named by a hash of the request, so that threads and commands need no lock."""

    def __init__(self) -> None:
        self._folder = Path(constants.HF_HOME, "hf_ancient", "replies")

    def path(self, *request: str) -> Path:
        return self._folder / hashlib.sha256(json.dumps(request).encode()).hexdigest()

    def open(self) -> None:
        """Before the first request, so that a cache that can't be written costs nothing."""
        self._folder.mkdir(0o700, parents=True, exist_ok=True)

    @staticmethod
    def read(path: Path) -> str | None:
        try:
            return path.read_text(encoding="utf-8")
        except (FileNotFoundError, UnicodeError):
            return None

    @staticmethod
    def write(path: Path, translation: str) -> None:
        # Searching so large a folder at every reply would take longer than the request.
        with replacing(path, clears=False) as unfinished:
            unfinished.write_text(translation, encoding="utf-8")

    @staticmethod
    def forget(paths: Iterable[Path]) -> None:
        for path in paths:
            path.unlink(missing_ok=True)
