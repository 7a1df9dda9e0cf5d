"""What a document has said so far, searched in a time that doesn't grow with the document."""

import re
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from ..text.script import fold

_RECENT_SENTENCES, _LONGEST_RECENT = 4, 200
_ACROSS_LIST_MARK = re.compile("(?=(.、.))")


def _links(text: str) -> list[str]:
    """Each two neighbours, and the two on either side of a 、, as that mark stands next to anything.

    Pairs soon repeat, but an index of every three neighbours would go on growing with the document.
    """
    return [*map("".join, pairwise(text)), *_ACROSS_LIST_MARK.findall(text)]


@dataclass(frozen=True)
class Said:
    """A document up to its sentence of this `number`, folded. It has a text if it has all of that text's `_links`.

    Attributes:
        recent: The last few of those sentences.
        first_seen: The number of the first sentence with each character, and with each link.
    """

    recent: str = ""
    first_seen: Mapping[str, int] = field(default_factory=dict, repr=False, compare=False)
    number: int = 0

    def __contains__(self, text: object) -> bool:
        parts = _links(str(text)) or [str(text)]
        return str(text) in self.recent or all(
            self.first_seen.get(part, self.number + 1) <= self.number for part in parts
        )


class SaidTracker:
    """Reads one document's sentences in order."""

    def __init__(self) -> None:
        self._first_seen: dict[str, int] = {}
        self._recent: deque[str] = deque(maxlen=_RECENT_SENTENCES)
        self._number = 0

    def read(self, sentence: str) -> Said:
        """Up to and with this sentence, however much is read later."""
        sentence = fold(sentence)
        self._number += 1
        self._recent.append(sentence[-_LONGEST_RECENT:])
        for part in (*sentence, *_links(sentence)):
            self._first_seen.setdefault(part, self._number)
        return Said(" ".join(self._recent), self._first_seen, self._number)
