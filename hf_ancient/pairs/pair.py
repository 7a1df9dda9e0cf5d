"""A sentence and its translation."""

from typing import NamedTuple


class Pair(NamedTuple):
    """`terms` are the full names that the source may be shortening. `columns` are the other fields that were asked
    for, in order, with "" for a missing one. `reviewed` is None unless the pair is a row of an alignment."""

    source: str
    target: str
    document: str = ""
    origin: str = ""
    confidence: float | None = None
    genre: str = ""
    terms: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    reviewed: bool | None = None
