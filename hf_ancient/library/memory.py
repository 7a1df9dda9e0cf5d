"""A translation memory: the published translations of a corpus, found by their originals."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from ..errors import InputError
from ..pairs.records import RECORD_SUFFIXES
from ..storage.fetched import locate_data
from ..storage.files import encoding_of, format_suffix
from ..text.languages import ANCIENT
from ..words.rare_characters import mend_rare_characters, rare_pattern, traces
from .index import HEAD, bigrams, open_index
from .keys import key_of, key_offsets
from .matching import Match, Matcher, Row

Span = tuple[int, int]
# A translation damages a character in one way throughout, so it is mended among so many of its neighbours.
_MENDED_TOGETHER = 400
# Stock openings stand in hundreds of chapters, and a later sentence will find the right one.
_MOST_SEEDS = 12
_SHORTEST_NEAR, _LEAST_SIMILARITY, _MOST_NEAR = 6, 70, 3
_WINDOW, _MOST_WINDOWS, _HITS_IN_A_WINDOW, _MOST_COMPARED = 4, 24, 40, 30


@dataclass(frozen=True)
class Published:
    """A passage of a memory.

    Attributes:
        differences: For a near match, each span of the user's sentence with the span of `source` in its place.
    """

    source: str
    translation: str
    book: str
    chapter: str
    differences: tuple[tuple[Span, Span], ...] = ()

    @property
    def place(self) -> str:
        return "/".join(filter(None, (self.book, self.chapter)))


class Memory:
    """Also the `Collection` that its `Matcher` searches."""

    stretch = 0

    def __init__(self, corpus: str | os.PathLike[str], language: str = ANCIENT, encoding: str = "utf-8") -> None:
        """`language` is that of the texts that will be looked up."""
        if not isinstance(corpus, str | os.PathLike):
            raise TypeError(f"a memory is a path or a fetched corpus's name, not {type(corpus).__name__}")
        self.corpus, self.language = locate_data(Path(corpus)), language
        if not self.corpus.exists():
            raise InputError(f"{corpus}: there is no such file, folder or fetched corpus; check the name")
        if self.corpus.is_file() and format_suffix(self.corpus) not in RECORD_SUFFIXES:
            raise InputError(f"{corpus}: a memory is a corpus, or a file ending in {', '.join(RECORD_SUFFIXES)}")
        self.encoding = encoding_of(self.corpus, encoding) if self.corpus.is_file() else "utf-8"
        self._database = open_index(self.corpus, language, self.encoding)
        self._mended = lru_cache(maxsize=8)(self._mend_block)

    def _select(self, query: str, *values: object) -> list[Any]:
        return self._database.execute(query, values).fetchall()

    def find(self, text: str) -> list[Match]:
        """In order, and without overlaps."""
        return Matcher(self, text).matches()

    def key(self, text: str) -> str:
        return key_of(text)

    def _rows(self, condition: str, *values: object) -> list[Row]:
        found = self._select(f"SELECT id, document, source, target FROM pairs WHERE {condition}", *values)
        return [Row(number, document, (key_of(source),), source, target) for number, document, source, target in found]

    def seeds(self, key: str, start: int) -> list[tuple[Row, int]]:
        rows = (
            self._rows("head = ? LIMIT ?", key[start : start + HEAD], _MOST_SEEDS) if start + HEAD <= len(key) else []
        )
        return [(row, start) for row in rows if key.startswith(row.keys[0], start)]

    def row(self, number: int, document: int) -> Row | None:
        return next(iter(self._rows("id = ? AND document = ?", number, document)), None)

    def differences(self, known: str, found: str) -> int | None:
        """Where the neighbours match, one rare character may be a variant that no table has. 不 for 必 is none."""
        different = [one + other for one, other in zip(known, found, strict=True) if one != other]
        is_variant = len(different) == 1 and len(known) >= HEAD and rare_pattern().search(different[0])
        return 0 if is_variant or not different else None

    def stands_alone(self, rows: list[Row], letters: int) -> bool:
        """Another chapter's 王至 means another king."""
        return False

    def published(self, *rows: Row) -> Published:
        ((book, chapter),) = self._select("SELECT book, chapter FROM documents WHERE id = ?", rows[0].document)
        return Published("".join(row.source for row in rows), "".join(map(self._translation, rows)), book, chapter)

    def _translation(self, row: Row) -> str:
        is_damaged = self.language == ANCIENT and any(traces(row.source, row.target))
        return (is_damaged and self._mended(row.document, row.id // _MENDED_TOGETHER)[row.id]) or row.target

    def _mend_block(self, document: int, block: int) -> dict[int, str | None]:
        query = "SELECT id, source, target FROM pairs WHERE +document = ? AND id BETWEEN ? AND ?"
        rows = self._select(query, document, (block - 0.25) * _MENDED_TOGETHER, (block + 1.25) * _MENDED_TOGETHER)
        return dict(zip((row[0] for row in rows), mend_rare_characters([row[1:] for row in rows]), strict=True))

    def _search(self, key: str, limit: int) -> list[int]:
        """Pairs that have every two neighbouring letters of the key, which is nearly always to have the key."""
        query = " AND ".join(f'"{bigram}"' for bigram in bigrams(key)[:-1]) or f'"{key}"*'
        return [row[0] for row in self._select("SELECT rowid FROM bigrams(?) LIMIT ?", query, limit)]

    def _row(self, number: int) -> Row:
        return self._rows("id = ?", number)[0]

    def near(self, sentence: str) -> tuple[Published, ...]:
        """The pairs that are most like a sentence, best first."""
        if len(key := key_of(sentence)) < _SHORTEST_NEAR:
            return ()
        votes: Counter[int] = Counter()
        for start in range(0, len(key) - _WINDOW + 1, 1 + len(key) // _MOST_WINDOWS):
            hits = self._search(key[start : start + _WINDOW], _HITS_IN_A_WINDOW)
            # A stock phrase says little.
            votes.update(dict.fromkeys(hits, 1 if len(hits) == _HITS_IN_A_WINDOW else 3))
        rows = {row.keys[0]: row for row in (self._row(hit) for hit, _ in votes.most_common(_MOST_COMPARED))}
        ranked = sorted(((fuzz.ratio(key, other), row) for other, row in rows.items()), reverse=True)
        return tuple(
            replace(self.published(row), differences=_differences(sentence, row.source))
            for similarity, row in ranked[:_MOST_NEAR]
            if similarity >= _LEAST_SIMILARITY
        )

    def with_word(self, word: str, limit: int) -> Iterator[Row]:
        key = key_of(word)
        return (row for row in map(self._row, self._search(key, limit) if key else ()) if key in row.keys[0])

    def notes_on(self, word: str, limit: int) -> list[tuple[str, str, str]]:
        """The editions' glosses, each with its book and chapter."""
        query = "SELECT gloss, book, chapter FROM notes JOIN documents ON id = document WHERE word = ? GROUP BY gloss"
        return self._select(f"{query} ORDER BY min(notes.rowid) LIMIT ?", key_of(word), limit)

    def notes_in(self, document: int) -> dict[str, str]:
        """By the words' keys."""
        return dict(self._select("SELECT word, gloss FROM notes WHERE document = ? ORDER BY rowid DESC", document))


def _differences(first: str, second: str) -> tuple[tuple[Span, Span], ...]:
    def span(offsets: list[int], start: int, end: int) -> Span:
        stop = offsets[end - 1] + 1 if end else 0
        return (offsets[start] if end > start else stop), stop

    offsets = key_offsets(first), key_offsets(second)
    edits = (edit for edit in Levenshtein.opcodes(key_of(first), key_of(second)) if edit.tag != "equal")
    return tuple(
        (span(offsets[0], edit.src_start, edit.src_end), span(offsets[1], edit.dest_start, edit.dest_end))
        for edit in edits
    )


MemoryName = str | os.PathLike[str] | Memory | None


def open_memory(memory: MemoryName, language: str = ANCIENT, encoding: str = "utf-8") -> Memory | None:
    if isinstance(memory, Memory):
        return memory if memory.language == language else Memory(memory.corpus, language, memory.encoding)
    return None if memory is None else Memory(memory, language, encoding)
