"""A line of the dictionary: one sense of one word. docs/writing.md describes the format."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

WORD_CLASSES = ("名", "动", "形", "副", "代", "数", "量", "介", "连", "助", "叹", "拟声", "兼", "专名", "短语")
# A line that opens with this lists a reading which modern dictionaries lack.
EXCEPTION = "!"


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
