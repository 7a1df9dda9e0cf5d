"""A sentence and its translation."""

from typing import NamedTuple


class Pair(NamedTuple):
    source: str
    target: str
    document: str = ""
    origin: str = ""
    confidence: float | None = None
