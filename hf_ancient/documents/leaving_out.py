"""Leaving an edition's commentary, note marks and glosses out of a text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..text.sentences import NOTE_MARK
from .web_pages import compile_selector

_USUAL_BRACKETS = "()[]【】〔〕〖〗"
_PAIRS = re.compile(r"(?:[(（][)）]|[\[［][\]］]|[{｛][}｝]|[<＜][>＞]|【】|〔〕|〖〗|〈〉|《》|「」|『』|“”)+")
_WIDTHS = str.maketrans("（）［］｛｝＜＞", "()[]{}<>")
_NOTE_MARK = re.compile(NOTE_MARK)
_BLANK_LINE = r"\n[ \t\r\u3000]*\n"
# A bracket that nothing closes within so many characters is a misprint, and must not take the chapter with it.
_LONGEST_NOTE = 2000


@dataclass(frozen=True)
class LeftOut:
    """`brackets` are pairs, one after the other, and `selectors` are CSS."""

    brackets: str = ""
    marks: bool = False
    selectors: tuple[str, ...] = ()

    @classmethod
    def parse(cls, choices: str | Sequence[str]) -> "LeftOut":
        """Each choice is `marks`, `brackets`, pairs of brackets or a selector."""
        given = [choice.strip() for choice in ([choices] if isinstance(choices, str) else choices)]
        given = [_USUAL_BRACKETS if choice.lower() == "brackets" else choice for choice in given]
        brackets = {choice: pairs for choice in given if _PAIRS.fullmatch(pairs := re.sub("[ ,，、]", "", choice))}
        selectors = tuple(choice for choice in given if choice not in brackets and choice.lower() != "marks")
        for selector in selectors:
            compile_selector(selector)
        return cls("".join(brackets.values()).translate(_WIDTHS), "marks" in map(str.lower, given), selectors)

    def from_text(self, text: str) -> str:
        """Line ends stay, even those inside a note."""
        text = _NOTE_MARK.sub("", text) if self.marks else text
        parts, position = [], 0
        for start, end in self._bracketed(text) if self.brackets else ():
            parts += [text[position:start], *re.findall("[\r\n]", text[start:end])]
            position = end
        return "".join(parts) + text[position:]

    def _bracketed(self, text: str) -> list[tuple[int, int]]:
        """The outermost spans. Editions mix the half and the full width of a bracket."""
        closers = dict(zip(self.brackets[::2], self.brackets[1::2], strict=True))
        opened: dict[str, list[int]] = {closer: [] for closer in closers.values()}
        spans: list[tuple[int, int]] = []
        for found in re.finditer(f"[{re.escape(self.brackets)}]|{_BLANK_LINE}", text.translate(_WIDTHS)):
            if found[0] in closers:
                opened[closers[found[0]]].append(found.start())
            elif found[0] not in opened:
                opened = {closer: [] for closer in opened}
            elif opened[found[0]] and found.start() - (start := opened[found[0]].pop()) <= _LONGEST_NOTE:
                while spans and spans[-1][1] > start:
                    start = min(start, spans.pop()[0])
                spans.append((start, found.end()))
        return spans
