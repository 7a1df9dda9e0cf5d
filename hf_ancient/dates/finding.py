"""`find_dates`."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from ..text.line_breaks import guess_pauses
from ..text.reading import read_plain
from ..text.script import fold
from .sexagenary import BRANCHES, STEMS
from .tracking import MOST_AT_ONCE, Date, DateTracker
from .years import YEAR_NUMBER, eras_by_name

_PART = re.compile(f"(?s).{{1,{MOST_AT_ONCE}}}[^。\n]{{0,5000}}.?")
_YEAR_FOLLOWS = re.compile(f".{{0,3}}?(?:{YEAR_NUMBER})[年载]")
_INSIDE_A_DATE = re.compile(
    f"[{STEMS}]\n[{BRANCHES}]|[元正闰一二三四五六七八九十]\n[年载月日]|月\n[{STEMS}][{BRANCHES}]|[闰初]\n[一二三四五六七八九十]"
    "|[^卷第]十\n[一二三四五六七八九][年月日]"
)


def _pauses(joints: Sequence[tuple[str, str]]) -> list[float]:
    """No model is needed to see that a line break falls inside a date."""
    guesses = zip(joints, guess_pauses(joints), strict=True)
    return [0.0 if _parts_a_date(*map(fold, joint)) else chance for joint, chance in guesses]


def _parts_a_date(line: str, after: str) -> bool:
    eras = (line[-back:] + after[:on] for back in range(1, 5) for on in range(4))
    if any(era in eras_by_name() for era in eras) and _YEAR_FOLLOWS.match(after):
        return True
    return bool(_INSIDE_A_DATE.search(f"{line[-2:]}\n{after[:3]}"))


def find_dates(text: str, year: int | str | None = None) -> list[Date]:
    """The days that a Classical Chinese text names, each with its Western date or the reason why it has none.

    Args:
        year: The year in which the text starts: 90, -104, "公元90年" or "崇宁四年".
    """
    if not isinstance(text, str):
        raise TypeError(f"expected a string, and found {type(text).__name__}")
    tracker, plain = DateTracker(year), read_plain(text, _pauses)
    line_starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
    return [
        replace(date, line=bisect_right(line_starts, plain.raw_start(part.start() + offset)))
        for part in _PART.finditer(plain.text)
        for offset, date in tracker.read(part[0])
    ]
