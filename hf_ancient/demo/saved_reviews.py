"""A visitor's reviews on disk: a database for each visitor, with every edit written as it is made."""

import hashlib
import json
import sqlite3
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import count
from pathlib import Path

from ..alignment.beads import Bead
from ..alignment.diagnosis import diagnose
from ..alignment.editing import Edit
from ..alignment.review import Review
from ..errors import InputError
from ..storage.fetched import home
from .review_format import dump_beads, dump_step, load_beads, load_step, migrate

_UNEDITED_SECONDS = 7 * 24 * 3600


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as database, database:
            migrate(database)
            yield database
    except (sqlite3.Error, OSError) as error:
        raise InputError(f"the review can't be read or saved on the server ({error})") from error


class SavedReview:
    """`revision` changes with every step, so a page can say which state of the review it shows."""

    def __init__(self, path: Path, key: str) -> None:
        self._path, self.key, self.revision, self.lock = path, key, 0, threading.Lock()
        with _database(path) as database:
            query = "SELECT title, row, doubt, beads FROM reviews JOIN beads USING (key) WHERE key = ?"
            self.title, row, doubt, beads = database.execute(query, [key]).fetchone()
        self._first_beads = load_beads(beads)
        self.review, self.fault = Review(self._first_beads), diagnose(self._first_beads)
        self.refresh()
        self.review.go_to(row)
        if place := json.loads(doubt):
            self.review.doubt = (place[0], place[1])

    def refresh(self) -> None:
        """Take the steps that are not in memory yet, which may be another server's."""
        query = "SELECT rowid, step FROM steps WHERE key = ? AND rowid > ? ORDER BY rowid"
        with _database(self._path) as database:
            for number, stored in database.execute(query, (self.key, self.revision)):
                step = load_step(stored)
                if isinstance(step, Edit):
                    self.review.apply(step)
                elif step == "restart":
                    self.review.apply(Edit(0, len(self.review.beads), self._first_beads))
                else:
                    {"undo": self.review.undo, "redo": self.review.redo}[step]()
                self.revision = number

    def take(self, step: Edit | str) -> None:
        """An edit, "undo", "redo" or "restart". It shows only once it is on disk."""
        with _database(self._path) as database:
            is_taken = database.execute(
                "INSERT INTO steps SELECT key, ?2 FROM reviews WHERE key = ?1 "
                "AND NOT EXISTS (SELECT 1 FROM steps WHERE key = ?1 AND rowid > ?3)",
                (self.key, dump_step(step), self.revision),
            ).rowcount
        self.refresh()
        if not is_taken:
            raise InputError("the review has just been changed elsewhere; look at the row, and try again")

    def save_place(self) -> None:
        place = (self.review.row, json.dumps(self.review.doubt), time.time(), self.key)
        with _database(self._path) as database:
            database.execute("UPDATE reviews SET row = ?, doubt = ?, opened = ? WHERE key = ?", place)


_in_memory = lru_cache(maxsize=32)(SavedReview)


class SavedReviews:
    def __init__(self, path: Path) -> None:
        self._path = path

    def titles(self) -> dict[str, str]:
        """By key, the one that was used last first."""
        if not self._path.exists():
            return {}
        with _database(self._path) as database:
            return dict(database.execute("SELECT key, title FROM reviews ORDER BY opened DESC"))

    @contextmanager
    def open(self, key: str) -> Iterator[SavedReview]:
        """Up to date, and held for the caller alone."""
        if key not in self.titles():
            raise InputError("there is no such review; align first, or open an export")
        saved = _in_memory(self._path, key)
        with saved.lock:
            saved.refresh()
            yield saved
            saved.save_place()

    def find(self, digest: str) -> str | None:
        with _database(self._path) as database:
            found = database.execute("SELECT key FROM reviews WHERE digest = ?", [digest]).fetchone()
        return found[0] if found else None

    def add(self, digest: str, beads: Sequence[Bead]) -> str:
        """`digest` is of what the beads came from. A key is never used twice, as a page may hold a deleted one."""
        key, stored, taken = uuid.uuid4().hex, dump_beads(beads), self.titles().values()
        words = " ".join("".join(bead.ancient for bead in beads[:5]).split())[:16]
        titles = (f"{words} ({time.strftime('%F %R')}{f', {number}' if number > 1 else ''})" for number in count(1))
        title = next(title for title in titles if title not in taken)
        with _database(self._path) as database:
            query = "INSERT INTO reviews (key, title, opened, row, digest) VALUES (?, ?, ?, 0, ?)"
            database.execute(query, (key, title, time.time(), digest))
            database.execute("INSERT INTO beads VALUES (?, ?)", (key, stored))
        return key

    def delete(self, key: str) -> None:
        with _database(self._path) as database:
            for table in ("reviews", "beads", "steps"):
                database.execute(f"DELETE FROM {table} WHERE key = ?", [key])

    def is_edited(self) -> bool:
        with _database(self._path) as database:
            return bool(database.execute("SELECT 1 FROM steps LIMIT 1").fetchone())


def reviews_of(visitor: str) -> SavedReviews:
    return SavedReviews(home("reviews") / f"{hashlib.sha256(visitor.encode()).hexdigest()[:32]}.sqlite")


def delete_unedited() -> None:
    """What visitors only looked at, and long ago."""
    for path in home("reviews").glob("*.sqlite"):
        try:
            if path.stat().st_mtime < time.time() - _UNEDITED_SECONDS and not SavedReviews(path).is_edited():
                path.unlink()
        except (InputError, OSError):
            continue
