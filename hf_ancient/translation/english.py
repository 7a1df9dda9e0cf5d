"""Finishing a translation into English: its spaces, its loops, and its days, however the model wrote them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ..dates.sexagenary import DAY_NAME, DAY_NUMBER, GANZHI
from ..dates.tracking import Date
from ..text.loops import stop_loops
from ..words.readings import pinyin

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_UNITS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_TEENS = "tenth|eleventh|twelfth|(?:thir|four|fif|six|seven|eigh|nine)teenth"
_ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|(?:twenty[- ])?(?:{_UNITS})|{_TEENS}|twentieth|thirtieth)"
_MONTH = "|".join(_MONTHS)
_NUMBERED = (
    rf"\b(?:(?:the )?{_ORDINAL}(?: day\b|(?= of (?:the |that )?(?:[\w-]+ ){{0,2}}month))|day \d\d?\b"
    rf"|(?:the )?(?:{_ORDINAL} of|\d\d?) (?:{_MONTH})\b|(?:{_MONTH}) (?:{_ORDINAL}|\d\d?)\b)"
)
_OF_A_YEAR = r"(?![年岁歲]|\)?[- ]year)"
_NO_TONES = 0  # pypinyin's Style.NORMAL
_CLOSING = "[)）]"
# A character seldom needs more letters than this.
_MOST_LETTERS = 15


def with_spaces(parts: Sequence[str]) -> list[str]:
    """Chinese has none between its sentences."""
    spaced = list(parts)
    for index, (part, after) in enumerate(pairwise(parts)):
        if part[-1:].strip() and after[:1].strip() and not (part.endswith("</p>") or after.startswith("</")):
            spaced[index] += " "
    return spaced


def stop_english_loops(source: str, output: str) -> str:
    """English repeats itself where Chinese doesn't, "year after year after year", so only a runaway reply is cut."""
    return stop_loops(source, output) if len(output) > _MOST_LETTERS * (len(source) + 4) else output


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _pinyin(ganzhi: str) -> list[str]:
    return [pinyin(character, style=_NO_TONES)[0][0] for character in ganzhi]


def _western(date: str) -> str:
    year, month, day = map(int, date.rsplit("-", 2))
    return f"{day} {_MONTHS[month - 1]} {abs(year)} {'BCE' if year < 0 else 'CE'}"


def _phrase(date: Date, western: bool) -> str:
    name = "".join(_pinyin(date.ganzhi))
    if not date.day:
        return f"the day {name}"
    glosses = [name] if GANZHI.match(date.written) or date.is_miswritten else []
    if western and date.western:
        glosses.append(_western(date.western))
    return f"the {_ordinal(date.day)} day" + (f" ({', '.join(glosses)})" if glosses else "")


def _named(ganzhi: str) -> re.Pattern[str]:
    """The day by its name, in characters or pinyin, with any number or second spelling that the model put beside it."""
    name = rf"(?:{ganzhi}日?|(?<![a-z]){'[- ’]?'.join(_pinyin(ganzhi))}(?![a-z]))"
    spelt = rf"(?:[*_'‘]{name}[*_'’]|{name})(?: ?[(（]{name}{_CLOSING})?"
    day = rf"(?:\b(?:the|a) )?(?:\bday (?:of )?)?(?<!year )(?<!year of ){spelt}{_OF_A_YEAR}(?:[- ]day\b)?"
    number = rf"\b(?:the )?{_ORDINAL}(?: day)?"
    return re.compile(rf"{number} ?[(（]{day}{_CLOSING}|{number}, {day}|{day}(?: ?[(（]{number}{_CLOSING})?", re.I)


def _toneless(text: str) -> str:
    """Offsets hold."""
    return re.sub("[À-ǜ]", lambda letter: unicodedata.normalize("NFD", letter[0])[0], text)


def write_english_days(source: str, output: str, dates: Sequence[Date], western: bool = False) -> str:
    """辛卯 becomes "the 12th day (xinmao)", or "the day xinmao" if it isn't resolved. No made-up number stays."""
    names = (name for name in DAY_NAME.finditer(source) if not source.startswith(("年", "岁", "歲"), name.end()))
    days = dates or [Date(name[0], written=name[0]) for name in names if source.endswith("月", 0, name.start())]
    free, changes, missing = _toneless(output), list[tuple[int, int, str]](), []
    for date in days:
        if found := _named(date.ganzhi).search(free):
            changes.append((*found.span(), _phrase(date, western)))
            free = free[: found.start()] + "\0" * len(found[0]) + free[found.end() :]
        else:
            missing.append(date)
    numbered = list(re.finditer(_NUMBERED, free, re.I))
    # 居三日 may rightly be "on the third day".
    counts_days = any(all(day[0] not in date.written for date in dates) for day in DAY_NUMBER.finditer(source))
    if len(numbered) == len(missing) and not counts_days:
        for found, date in zip(numbered, missing, strict=True):
            month = re.search(_MONTH, found[0], re.I)
            of_month = f" of the {_ordinal(date.month or _MONTHS.index(month[0].title()) + 1)} month" if month else ""
            changes.append((*found.span(), _phrase(date, western) + of_month))
        missing = []
    elif not (missing or counts_days or re.search("[朔望晦明翌次]", source)) and len(numbered) == len(days):
        # The model named each day, and numbered it too somewhere else.
        changes = [
            (*found.span(), _phrase(replace(date, written=""), western))
            for found, date in zip(numbered, days, strict=True)
        ]
    for start, end, phrase in sorted(changes, reverse=True):
        opens = re.search(r"(?:^|[.?!] )[“\"]?$", output[:start])
        output = output[:start] + (phrase[0].upper() + phrase[1:] if opens else phrase) + output[end:]
    # What has no place in the sentence follows it. 晦 needs nothing more than "the last day".
    wanted = (date for date in missing if western or GANZHI.match(date.written) or date.is_miswritten)
    output += "".join(f" [{_phrase(date, western)}]" for date in wanted)
    return re.sub(f"(?<=[ (])(?:{GANZHI.pattern})(?=[ ,.;:)]|$)", lambda name: "".join(_pinyin(name[0])), output)
