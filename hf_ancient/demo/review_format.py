"""How reviews are stored. A change to the tables or to a record needs a new VERSION, and a migration to it."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from typing import Any

from ..alignment.beads import Bead, ReviewedBead
from ..alignment.editing import Edit
from ..errors import InputError

VERSION = 1
# Version 0's. A new database starts with them too, so that all have come the same way.
_FIRST_TABLES = (
    "reviews (key TEXT PRIMARY KEY, title TEXT, opened REAL, row INTEGER)",
    "beads (key TEXT PRIMARY KEY, beads TEXT)",
    "steps (key TEXT, step TEXT)",
)
# In version 0's order, which had no names.
_FIELDS = ("ancient", "modern", "ancient_ids", "modern_ids", "ancient_span", "modern_span", "confidence")


def _records(beads: Iterable[Bead]) -> list[dict[str, object]]:
    return [
        {"reviewed": isinstance(bead, ReviewedBead)} | {name: getattr(bead, name) for name in _FIELDS} for bead in beads
    ]


def _bead(record: dict[str, Any]) -> Bead:
    kind = ReviewedBead if record.pop("reviewed") else Bead
    record.update({name: tuple(value) for name, value in record.items() if isinstance(value, list)})
    return kind(**record)


def dump_beads(beads: Iterable[Bead]) -> str:
    return json.dumps(_records(beads), ensure_ascii=False)


def load_beads(stored: str) -> list[Bead]:
    return list(map(_bead, json.loads(stored)))


def dump_step(step: Edit | str) -> str:
    record = step if isinstance(step, str) else {"start": step.start, "stop": step.stop, "beads": _records(step.beads)}
    return json.dumps(record, ensure_ascii=False)


def load_step(stored: str) -> Edit | str:
    step = json.loads(stored)
    return step if isinstance(step, str) else Edit(step["start"], step["stop"], list(map(_bead, step["beads"])))


def texts_digest(ancient: str, modern: str) -> str:
    """A browser changes line ends, and a text may be pasted again with another ending. Other spacing counts."""
    return _digest([text.strip().splitlines() for text in (ancient, modern)])


def _digest(texts: list[list[str]]) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()


def _version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def migrate(database: sqlite3.Connection) -> None:
    """In one transaction, so that an interrupted migration leaves the file as it was."""
    if _version(database) > VERSION:
        raise InputError("these reviews were saved by a later release; upgrade hf_ancient to open them")
    if _version(database) < VERSION:
        with database:
            database.execute("BEGIN IMMEDIATE")
            if _version(database) == 0:  # Another server may have been first.
                _from_version_0(database)


def _from_version_0(database: sqlite3.Connection) -> None:
    def named(rows: list[list[object]]) -> list[Bead]:
        return [_bead(dict(zip(("reviewed", *_FIELDS), row, strict=True))) for row in rows]

    for table in _FIRST_TABLES:
        database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
    database.execute("ALTER TABLE reviews ADD digest TEXT")
    database.execute("ALTER TABLE reviews ADD doubt TEXT DEFAULT 'null'")
    database.execute("CREATE INDEX steps_of_a_review ON steps (key)")
    for key, stored in database.execute("SELECT key, beads FROM beads").fetchall():
        beads = named(json.loads(stored))
        texts = "".join(bead.ancient for bead in beads), "".join(bead.modern for bead in beads)
        # The key was the digest of an export, or of two texts without their spacing.
        digest = texts_digest(*texts) if key == _digest([text.split() for text in texts]) else key
        database.execute("UPDATE reviews SET digest = ? WHERE key = ?", (digest, key))
        database.execute("UPDATE beads SET beads = ? WHERE key = ?", (dump_beads(beads), key))
    for number, stored in database.execute("SELECT rowid, step FROM steps WHERE step LIKE '[%'").fetchall():
        start, stop, rows = json.loads(stored)
        step = dump_step(Edit(start, stop, named(rows)))
        database.execute("UPDATE steps SET step = ? WHERE rowid = ?", (step, number))
    database.execute("PRAGMA user_version = 1")
