"""Passing Latin text, digits and rare characters through a Chinese model untouched."""

import re
from collections.abc import Iterable

from ..text.punctuation import MARKS, widen_marks
from ..text.script import HAN, STAND_INS, fold
from ..text.sentences import clause_bounds
from .repairs import put_back

_FAMILIAR_MARKS = MARKS + "“”‘’《》"
_SPACE_BETWEEN_CHINESE = re.compile(f"(?<=[{HAN}{_FAMILIAR_MARKS}])[ \u3000\xa0]+(?=[{HAN}{_FAMILIAR_MARKS}])")
_STAND_IN = re.compile(f"[{STAND_INS}]")


def tidy(text: str) -> str:
    """As the training text was: full-width marks and no spaces."""
    return _SPACE_BETWEEN_CHINESE.sub("", widen_marks(text))


class Masker:
    """Swaps each run of characters that the model wasn't trained on for one stand-in, and back."""

    def __init__(self, vocabulary: Iterable[str]) -> None:
        tokens = set(vocabulary)
        known = "".join(sorted(token for token in tokens if len(token) == 1 and "\u4e00" <= token <= "\u9fff"))
        # Marks and apostrophes inside Latin text belong to that text.
        self._foreign = re.compile(f"(?:[^{known}{_FAMILIAR_MARKS}]|(?<=[A-Za-z])’(?=[A-Za-z]))+")
        self._active = tokens.issuperset(STAND_INS)

    def cuts(self, text: str, limit: int) -> list[int]:
        """Where to divide a text that is over `limit`, a run counting as one character, or has too many runs."""
        runs = list(self._foreign.finditer(fold(text))) if self._active else []
        inside = {offset for run in runs for offset in range(run.start() + 1, run.end())}
        offsets = [offset for offset in range(len(text)) if offset not in inside]
        ends = clause_bounds("".join(text[offset] for offset in offsets), limit)[1:-1]
        return [offsets[end] for end in ends] or [run.start() for run in runs[len(STAND_INS) :: len(STAND_INS)]]

    def mask(self, text: str) -> tuple[str, dict[str, str]]:
        """Return the text as the model should see it, and what each stand-in stands for."""
        text = tidy(text)
        hidden: dict[str, str] = {}

        def hide(run: re.Match[str]) -> str:
            stand_in = STAND_INS[len(hidden)]
            hidden[stand_in] = text[run.start() : run.end()]
            return stand_in

        return self._foreign.sub(hide, fold(text), count=len(STAND_INS)) if self._active else fold(text), hidden

    def mask_term(self, term: str, hidden: dict[str, str]) -> str | None:
        """With the stand-ins of its sentence; None if it has a character that those don't cover."""
        term = fold(term)
        for stand_in, text in hidden.items():
            term = term.replace(fold(text), stand_in)
        return None if self._active and self._foreign.search(_STAND_IN.sub("", term)) else term


def unmask(masked: str, output: str, hidden: dict[str, str]) -> str:
    """Each hidden run comes back exactly once, whatever the model did with its stand-in."""
    for stand_in in hidden:
        before, found, after = output.partition(stand_in)
        output = before + found + after.replace(stand_in, "")
        if not found:
            output = put_back(masked, output, masked.index(stand_in), stand_in)
    return _STAND_IN.sub(lambda stand_in: hidden.get(stand_in[0], ""), output)
