"""A corpus as an SQLite database. It is a cache, built again when the corpus or this layout changes."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import groupby, islice
from operator import add
from pathlib import Path

from ..errors import InputError
from ..pairs.pair import Pair
from ..pairs.parallel import ParallelData
from ..storage.fetched import home
from ..storage.files import bare_name
from ..storage.outputs import replacing
from ..text.languages import ANCIENT, MODERN
from .edition_notes import parse_notes
from .keys import key_of
from .matching import ENOUGH_LETTERS

logger = logging.getLogger(__name__)

# A passage is looked up by its first so many letters, which for a short pair run on into the next.
HEAD = ENOUGH_LETTERS
_LAYOUT = 1
_BATCH = 5000
_TABLES = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;
CREATE TABLE built_from (files TEXT);
CREATE TABLE documents (id INTEGER PRIMARY KEY, book TEXT, chapter TEXT);
CREATE TABLE pairs (id INTEGER PRIMARY KEY, document INTEGER, source TEXT, target TEXT, head TEXT);
CREATE TABLE notes (document INTEGER, word TEXT, gloss TEXT);
CREATE VIRTUAL TABLE bigrams USING fts5(letters, content='', detail=none, columnsize=0, tokenize=ascii);
INSERT INTO bigrams (bigrams, rank) VALUES ('hashsize', 64000000);
"""
_INDEXES = """
CREATE INDEX heads ON pairs (head);
CREATE INDEX noted_words ON notes (word);
CREATE INDEX noted_documents ON notes (document);
"""


def bigrams(key: str) -> list[str]:
    """Chinese has no spaces, and FTS5's own trigrams can't find a word of one or two characters."""
    return list(map(add, key, key[1:] + " "))


def _book_and_chapter(pair: Pair, name: str) -> tuple[str, str]:
    book, slash, chapter = pair.document.partition("/")
    return (book, chapter) if slash else (pair.origin or name, pair.document)


def _pair_rows(document: int, pairs: list[Pair], first_id: int) -> Iterator[tuple[tuple[object, ...], tuple[int, str]]]:
    keys = [key_of(pair.source) for pair in pairs]
    for index, (pair, key) in enumerate(zip(pairs, keys, strict=True)):
        head = key if len(key) >= HEAD else "".join(keys[index : index + HEAD])
        number = first_id + index
        yield (number, document, pair.source, pair.target, head[:HEAD]), (number, " ".join(bigrams(key)))


def _fill(database: sqlite3.Connection, pairs: Iterable[Pair], name: str) -> int:
    count = 0
    database.executescript(_TABLES)
    for document, (_, group) in enumerate(groupby(pairs, lambda pair: (pair.origin, pair.document))):
        notes: dict[str, None] = {}
        while batch := list(islice(group, _BATCH)):
            rows, letters = zip(*_pair_rows(document, batch, count), strict=True)
            database.executemany("INSERT INTO pairs VALUES (?, ?, ?, ?, ?)", rows)
            database.executemany("INSERT INTO bigrams (rowid, letters) VALUES (?, ?)", letters)
            notes |= dict.fromkeys(pair.columns[0] for pair in batch if pair.columns)
            count, place = count + len(batch), _book_and_chapter(batch[0], name)
        database.execute("INSERT INTO documents VALUES (?, ?, ?)", (document, *place))
        found = ((document, key_of(word), gloss) for word, gloss in parse_notes("\n".join(notes)))
        database.executemany("INSERT INTO notes VALUES (?, ?, ?)", found)
    database.executescript(_INDEXES)
    return count


def _read(corpus: Path, language: str, encoding: str) -> Iterator[Pair]:
    data = ParallelData([corpus], encoding=encoding, columns=["notes"])
    try:
        for split in sorted(data.splits()) or ["train"]:
            yield from data.read(split, (ANCIENT, MODERN) if language == ANCIENT else (MODERN, ANCIENT))
    except InputError as error:
        cause, _, remedy = str(error).rpartition("; ")
        if "--source" not in remedy:
            raise
        raise InputError(f"{cause}; a memory's two sides must be called ancient and modern, or lzh and zh") from error


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False)


def _is_current(path: Path, state: str) -> bool:
    with suppress(sqlite3.DatabaseError), closing(_connect(path)) as database:
        return database.execute("SELECT files FROM built_from").fetchone() == (state,)
    return False


def open_index(corpus: Path, language: str, encoding: str = "utf-8") -> sqlite3.Connection:
    """`language` is that of the side that is searched."""
    from filelock import FileLock

    files = sorted(corpus.glob("data/*.parquet")) if corpus.is_dir() else [corpus]
    state = json.dumps(
        [_LAYOUT, encoding, *((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files)]
    )
    path = home("memories") / f"{hashlib.sha256(bytes(corpus.resolve())).hexdigest()[:20]}-{language}.sqlite"
    if not (path.exists() and _is_current(path, state)):
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not (path.exists() and _is_current(path, state)):
                _build(corpus, language, encoding, path, state)
    return _connect(path)


def _build(corpus: Path, language: str, encoding: str, path: Path, state: str) -> None:
    logger.info("indexing %s, which is needed only once", corpus)
    for left_by_a_crash in path.parent.glob(f".{path.name}.*.partial"):
        left_by_a_crash.unlink()
    with replacing(path) as unfinished:
        # It holds the user's texts, in a folder that they may not think of.
        unfinished.touch(0o600)
        try:
            with closing(sqlite3.connect(unfinished)) as database, database:
                _fill(database, _read(corpus, language, encoding), bare_name(corpus.resolve()))
                database.execute("INSERT INTO built_from VALUES (?)", [state])
        except sqlite3.OperationalError as error:
            raise InputError(
                f"{path.parent}: the index can't be written ({error}); make room, or set HF_HOME"
            ) from error
