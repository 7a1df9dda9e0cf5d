"""Which of a word's senses a translation gave it."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ..text.overlap import shared_positions
from ..words.senses import Sense, equivalents

# Translation moves words about, so a rendering may stand a little outside the word's own place, within its clause.
_SLACK = 4
_MARK = re.compile("[，。；：？！]")
_GLOSS = 16
_COPIED = "·"


class Place(NamedTuple):
    """The translation where a word's rendering should be, with what was copied from other words blanked out.

    Attributes:
        core: The part of `text` that lies between the characters which the translation shares on either side.
    """

    start: int
    text: str
    core: str

    def match(self, sense: Sense) -> str:
        """The longest of the sense's equivalents that stands here, or "". One character must be in the core."""
        found = [word for word in equivalents(sense.gloss) if word in (self.text if len(word) > 1 else self.core)]
        return max(found, key=len, default="")


class Rendered:
    """A sentence and its translation, both folded. `shared` are their `shared_positions`, if those are at hand."""

    def __init__(self, source: str, translation: str, shared: Sequence[tuple[int, int]] | None = None) -> None:
        self._translation = translation
        self.copies = dict(shared_positions(source, translation) if shared is None else shared)
        self._old, self._new = list(self.copies), [-1, *self.copies.values(), len(translation)]
        letters = list(translation)
        for place in self.copies.values():
            if letters[place].isalpha():
                letters[place] = _COPIED
        self._blanked = "".join(letters)

    def place(self, start: int, end: int) -> Place:
        low, high = self._new[bisect_left(self._old, start)] + 1, self._new[bisect_left(self._old, end) + 1]
        before = _MARK.split(self._blanked[max(0, low - _SLACK) : low])[-1]
        after = _MARK.split(self._blanked[high : high + _SLACK])[0]
        core = self._translation[low:high]
        return Place(low - len(before), before + core + after, core)


def in_gloss(gloss: str) -> Place:
    """An edition's gloss gives the word's sense first, and may go on to other things."""
    return Place(0, gloss[:_GLOSS], gloss[:_GLOSS])
