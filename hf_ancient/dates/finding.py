"""`find_dates`."""

import re
from bisect import bisect_right
from dataclasses import replace

from ..text.reading import read_plain
from .tracking import Date, DateTracker

# So much is dated at once, up to a sentence's end. It bounds the memory, and no day needs more context.
_PART = re.compile(r"(?s).{1,500000}[^。\n]{0,5000}.?")


def find_dates(text: str, year: int | str | None = None) -> list[Date]:
    """The days that a Classical Chinese text names, each with its Western date or the reason why it has none.

    Args:
        year: The year in which the text starts: 90, -403, "公元90年" or "崇宁四年".
    """
    if not isinstance(text, str):
        raise TypeError(f"expected a string, and found {type(text).__name__}")
    tracker, plain = DateTracker(year), read_plain(text)
    line_starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    return [
        replace(date, line=bisect_right(line_starts, plain.raw_start(part.start() + offset)))
        for part in _PART.finditer(plain.text)
        for offset, date in tracker.read(part[0])
    ]
