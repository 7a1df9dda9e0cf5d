"""The dictionary in the package, which is model-written and model-reviewed."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from .senses import EXCEPTION, Sense, parse_sense, sense_lines

FOLDER = Path(__file__).with_name("dictionary")
_ENTRY = re.compile(rf"^(([^|\n{EXCEPTION}]+)\|.*(?:\n+(?:\2\||{EXCEPTION}).*)*)", re.MULTILINE)


@cache
def headwords() -> Mapping[str, str]:
    """Each word's lines. They are parsed only when it is looked up, which keeps opening quick."""
    texts = (path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.txt")))
    return {word: lines for text in texts for lines, word in _ENTRY.findall(text)}


@cache
def _parsed(word: str) -> tuple[Sense, ...]:
    return tuple(map(parse_sense, sense_lines(headwords()[word].splitlines())))


def senses_of(folded: str) -> tuple[Sense, ...]:
    """Commonest first; none for a word that the dictionary lacks."""
    return _parsed(folded) if folded in headwords() else ()


@cache
def _all_lines() -> str:
    return "\n".join(["", *headwords().values()])


@lru_cache(maxsize=4096)
def senses_naming(modern: str) -> tuple[Sense, ...]:
    """Those whose gloss has this word."""
    text = _all_lines()
    starts = dict.fromkeys(text.rfind("\n", 0, found.start()) + 1 for found in re.finditer(re.escape(modern), text))
    words = dict.fromkeys(text[start : text.find("|", start)] for start in starts)
    return tuple(sense for word in words for sense in senses_of(word) if modern in sense.gloss)
