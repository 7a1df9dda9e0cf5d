"""The dictionary in the package, which is model-written and model-reviewed."""

import re
from collections.abc import Mapping
from functools import cache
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
