"""A line of the dictionary: one sense of one word. docs/writing.md describes the format."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

WORD_CLASSES = ("名", "动", "形", "副", "代", "数", "量", "介", "连", "助", "叹", "拟声", "兼", "专名", "短语")
# A line that opens with this lists a reading which modern dictionaries lack.
EXCEPTION = "!"
# These stand in any translation, and show nothing of a sense.
_EMPTY_WORDS = frozenset("的了地得着是在不有一人为")


class Sense(NamedTuple):
    """
    Attributes:
        reading: Pinyin, a syllable for each character.
        gloss: In modern Chinese. It opens with words that could stand in a translation.
        kind: 通“…” or 同“…” for a character that stands for another, 古今异义, 活用, or empty.
        cues: Short stretches of text in which the word nearly always has this sense.
    """

    word: str
    reading: str
    word_class: str
    gloss: str
    english: str
    kind: str
    cues: tuple[str, ...]


def parse_sense(line: str) -> Sense:
    word, reading, word_class, gloss, english, kind, cues = line.split("|")
    return Sense(word, reading, word_class, gloss, english, kind, tuple(cues.split()))


def sense_lines(lines: Iterable[str]) -> Iterator[str]:
    return (line for line in lines if line and not line.startswith(EXCEPTION))


@cache
def equivalents(gloss: str) -> tuple[str, ...]:
    """The words of a gloss that could stand in a translation; none for a particle that isn't translated."""
    words = re.sub("（[^）]*）", "", gloss).partition("；")[0].split("，")
    # Of 到……去 the longer part is taken, and 高大的 stands as well without its 的.
    parts = (max(word.split("……"), key=len) for word in words)
    found = [re.sub("(?<=..)的$", "", part) for part in parts if part]
    # 妻子和儿女 is as often 妻子儿女.
    return tuple(dict.fromkeys([*found, *(re.sub("(?<=..)和(?=..)", "", word) for word in found)]))


@cache
def gloss_letters(gloss: str) -> frozenset[str]:
    """The characters of its equivalents, which a synonym is likely to share."""
    return frozenset("".join(equivalents(gloss))) - _EMPTY_WORDS
