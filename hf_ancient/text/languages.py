"""Language codes."""

from collections.abc import Iterable

ANCIENT = "lzh"
MODERN = "zh"
ENGLISH = "en"
_NAMES = {"ancient": ANCIENT, "modern": MODERN, "english": ENGLISH}
_ENGLISH_NAMES = {
    ANCIENT: "Classical Chinese",
    MODERN: "Chinese",
    "de": "German",
    ENGLISH: "English",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "it": "Italian",
    "ja": "Japanese",
    "ko": "Korean",
    "ro": "Romanian",
    "ru": "Russian",
}


def language_name(code: str) -> str:
    """For a prompt. Users can give any other language by its name."""
    return _ENGLISH_NAMES.get(code, code.title() if len(code) > 3 else code)


def language_code(name: str) -> str:
    name = name.strip().lower()
    return _NAMES.get(name, name)


def is_classical_pair(languages: Iterable[str]) -> bool:
    """Scripts, punctuation and dates get their Chinese handling only between these two."""
    return set(languages) == {ANCIENT, MODERN}
