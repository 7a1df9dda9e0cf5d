"""Language codes."""

from collections.abc import Iterable

ANCIENT = "lzh"
MODERN = "zh"
_NAMES = {"ancient": ANCIENT, "modern": MODERN}


def language_code(name: str) -> str:
    name = name.strip().lower()
    return _NAMES.get(name, name)


def is_classical_pair(languages: Iterable[str]) -> bool:
    """Scripts, punctuation and dates get their Chinese handling only between these two."""
    return set(languages) == {ANCIENT, MODERN}
