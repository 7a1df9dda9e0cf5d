"""A visitor's reviews on disk: a database for each visitor, with every edit written as it is made."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..alignment.beads import Bead, ReviewedBead
from ..alignment.editing import Edit
from ..alignment.review import Review
from ..errors import InputError
from ..storage.fetched import home

_TABLES = """
CREATE TABLE IF NOT EXISTS reviews (key TEXT PRIMARY KEY, title TEXT, opened REAL, row INTEGER);
CREATE TABLE IF NOT EXISTS beads (key TEXT PRIMARY KEY, beads TEXT);
CREATE TABLE IF NOT EXISTS steps (key TEXT, step TEXT);
"""
_UNEDITED_SECONDS = 7 * 24 * 3600


def _stored(beads: Sequence[Bead]) -> list[Any]:
    return [(isinstance(bead, ReviewedBead), *astuple(bead)) for bead in beads]


def _beads(stored: list[Any]) -> list[Bead]:
    fields: Any = (
        (row[0], [tuple(value) if isinstance(value, list) else value for value in row[1:]]) for row in stored
    )
    return [(ReviewedBead if is_reviewed else Bead)(*values) for is_reviewed, values in fields]


def _take(review: Review, step: Any) -> None:
    if isinstance(step, str):
        {"undo": review.undo, "redo": review.redo}[step]()
    else:
        review.apply(Edit(step[0], step[1], _beads(step[2])))


class SavedReviews:
    """`review` is the one that was opened last, if any."""

    def __init__(self, path: Path) -> None:
        self._path, self.key, self._last_step = path, "", 0
        self.review: Review | None = None

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path)) as database, database:
                database.executescript(_TABLES)
                yield database
        except (sqlite3.Error, OSError) as error:
            raise InputError(f"the review can't be read or saved on the server ({error})") from error

    def titles(self) -> list[tuple[str, str]]:
        """Each review's title and key, the latest first."""
        if not self._path.exists():
            return []
        with self._database() as database:
            return database.execute("SELECT title, key FROM reviews ORDER BY opened DESC").fetchall()

    def refresh(self) -> None:
        """Read what is not in memory yet: all of it at first, and later what another server has added."""
        if not (titles := self.titles()):
            self.review = None
            return
        with self._database() as database:
            if (is_new := self.review is None or self.key != titles[0][1]) or not self.review:
                self.key, self._last_step = titles[0][1], 0
                (stored,) = database.execute("SELECT beads FROM beads WHERE key = ?", [self.key]).fetchone()
                self.review = Review(_beads(json.loads(stored)))
            query = "SELECT rowid, step FROM steps WHERE rowid > ? AND key = ? ORDER BY rowid"
            for number, step in database.execute(query, (self._last_step, self.key)):
                _take(self.review, json.loads(step))
                self._last_step = number
            if is_new:
                self.review.go_to(*database.execute("SELECT row FROM reviews WHERE key = ?", [self.key]).fetchone())

    def switch_to(self, key: str) -> bool:
        with self._database() as database:
            exists = database.execute("UPDATE reviews SET opened = ? WHERE key = ?", (time.time(), key)).rowcount
        self.refresh()
        return bool(exists)

    def start(self, content: bytes, make_beads: Callable[[], Sequence[Bead]]) -> bool:
        """The same `content` goes on with its review, and then this returns False. Only unedited ones are dropped."""
        if self.switch_to(key := hashlib.sha256(content).hexdigest()):
            return False
        beads = make_beads()
        title = f"{' '.join(''.join(bead.ancient for bead in beads[:5]).split())[:16]} ({time.strftime('%F %R')})"
        with self._database() as database:
            for table in ("reviews", "beads"):
                database.execute(f"DELETE FROM {table} WHERE key NOT IN (SELECT key FROM steps)")
            database.execute("INSERT INTO reviews VALUES (?, ?, ?, 0)", (key, title, time.time()))
            database.execute("INSERT INTO beads VALUES (?, ?)", (key, json.dumps(_stored(beads), ensure_ascii=False)))
        self.refresh()
        return True

    def take(self, step: Edit | str) -> None:
        """An edit, "undo" or "redo". It shows only once it is on disk."""
        stored = step if isinstance(step, str) else (step.start, step.stop, _stored(step.beads))
        with self._database() as database:
            database.execute("INSERT INTO steps VALUES (?, ?)", (self.key, json.dumps(stored, ensure_ascii=False)))
        self.refresh()

    def save_place(self, row: int) -> None:
        with self._database() as database:
            database.execute("UPDATE reviews SET row = ? WHERE key = ?", (row, self.key))

    def is_edited(self) -> bool:
        with self._database() as database:
            return bool(database.execute("SELECT 1 FROM steps LIMIT 1").fetchone())


@lru_cache(maxsize=32)
def _opened(visitor: str) -> SavedReviews:
    return SavedReviews(home("reviews") / f"{hashlib.sha256(visitor.encode()).hexdigest()[:32]}.sqlite")


def reviews_of(visitor: str) -> SavedReviews:
    (saved := _opened(visitor)).refresh()
    return saved


def delete_unedited() -> None:
    """What visitors only looked at, and long ago."""
    for path in home("reviews").glob("*.sqlite"):
        try:
            if path.stat().st_mtime < time.time() - _UNEDITED_SECONDS and not SavedReviews(path).is_edited():
                path.unlink()
        except (InputError, OSError):
            continue
