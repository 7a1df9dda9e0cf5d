"""The account that a reader keeps of a document: its text is read or left out for a reason, or it is refused."""

import re
from collections import Counter
from enum import Enum

from ..errors import InputError
from ..text.plurals import counted
from ..text.script import HAN

MAX_ELEMENTS = 2_000_000
PLACEHOLDER = "□"
# In pixels. Anything larger is no character.
LARGEST_GLYPH = 100
# Markup is ASCII, so these can be counted in a file without parsing it.
_NOT_COUNTED = re.compile(r"[\x00-\x7f\W]+")
_CHINESE = re.compile(f"[{HAN}\u2ff0-\u303f\uff00-\uffef□“”‘’]")
_GLYPH = re.compile(f"(?:[{HAN}][\ufe00-\ufe0f\U000e0100-\U000e01ef]?){{1,2}}|[\u2ff0-\u2fff][^\\x00-\\x7f]{{2,20}}")
_NAMES_A_PICTURE = re.compile("[插配附]?[图圖][片像]?|[外缺造僻]字|封面")
_BARE_NUMBER = re.compile(r"\s*\d{1,4}(?:[,，、–-]\d{1,4})*\s*")


class Reason(Enum):
    NOTES = "notes and their marks"
    GUIDES = "phonetic guides"
    HIDDEN = "hidden text"
    DELETED = "deleted text"
    FURNITURE = "navigation, headers and page numbers"
    UNLISTED = "pages outside the reading order"
    CODE = "code"


def letters(text: str) -> int:
    return len(_NOT_COUNTED.sub("", text))


def check_elements(count: int, limit: int = MAX_ELEMENTS) -> None:
    if count > limit:
        raise InputError(
            f"it has more than the limit of {limit:,} elements, such as paragraphs or cells; "
            "split it, or save it as text"
        )


class Extraction:
    def __init__(self) -> None:
        self.length = 0
        self._lines: list[str] = []
        self._line: list[str] = []
        self._last = ""
        self._pictures: list[str] = []
        self._left_out: Counter[Reason] = Counter()
        self._illustrations = self._placeholders = self._accounted = 0

    @property
    def text(self) -> str:
        if self._line or self._pictures:
            self.end_line()
        return "".join(self._lines)

    def read(self, text: str) -> None:
        self._accounted += letters(text)
        self.length += len(text.strip())
        if shown := text.strip():
            self._settle_pictures(shown[0])
            self._last = shown[-1]
        self._line.append(text)

    def leave_out(self, reason: Reason, text: str) -> None:
        self._accounted += letters(text)
        self._left_out[reason] += len("".join(text.split()))

    def pass_over(self, text: str) -> None:
        """Text that is no loss: a second copy, or what the user chose to leave out."""
        self._accounted += letters(text)

    def end_line(self) -> None:
        if self._line or self._pictures:
            self._settle_pictures("")
            self._lines.append("".join(self._line))
        self._lines.append("\n")
        self._line, self._last = [], ""

    def picture(self, description: str, is_large: bool) -> None:
        """Editions print a rare character as a picture. What stands beside it tells it from an illustration."""
        if is_large:
            self._illustrations += 1
        else:
            self._pictures.append(description.strip())

    def _settle_pictures(self, following: str) -> None:
        is_in_text = bool(self._pictures and _CHINESE.search(self._last + following))
        for description in self._pictures:
            is_glyph = _GLYPH.fullmatch(description) and not _NAMES_A_PICTURE.fullmatch(description)
            if is_glyph and (is_in_text or len(description) == 1):
                self._line.append(description)
            elif is_in_text:
                self._line.append(PLACEHOLDER)
                self._placeholders += 1
            else:
                self._illustrations += 1
        self._pictures.clear()

    @property
    def is_in_line(self) -> bool:
        return bool(self._last or self._pictures)

    def is_note_mark(self, raised: str) -> bool:
        """A raised number after Chinese is no exponent, and read plainly would pass for a number of the text."""
        return bool(_BARE_NUMBER.fullmatch(raised) and (self._pictures or _CHINESE.match(self._last)))

    def compare(self, found: int) -> None:
        """`found` is the `letters` of the source of all that was given since the last comparison."""
        check_found(found, self._accounted)
        self._accounted = 0

    def summary(self) -> str:
        """Empty if all that a reader would call text was read."""
        parts = [
            f"{reason.value} ({counted(count, 'character')})"
            for reason, count in self._left_out.items()
            if count and reason is not Reason.CODE
        ]
        if self._illustrations:
            parts.append(counted(self._illustrations, "picture"))
        sentences = [f"left out: {'; '.join(parts)}"] if parts else []
        if self._placeholders:
            sentences.append(f"{PLACEHOLDER} stands for {counted(self._placeholders, 'picture')} in the text")
        return "; ".join(sentences)


def check_found(found: int, accounted: int) -> None:
    if accounted < found:
        raise InputError(
            f"its markup is broken or too deeply nested, and {counted(found - accounted, 'character')} would be lost; "
            "mend it, or save it as text"
        )
