"""A sentence and its translation."""

from typing import NamedTuple


class Pair(NamedTuple):
    """`terms` are the full names that the source may be shortening."""

    source: str
    target: str
    document: str = ""
    origin: str = ""
    confidence: float | None = None
    genre: str = ""
    terms: tuple[str, ...] = ()
