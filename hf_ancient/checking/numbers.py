"""Numbers that differ between a sentence and its translation."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..dates.sexagenary import DAY_NUMBER, GANZHI, read_number
from ..dates.tracking import Date
from .comparing import Comparison
from .findings import Finding, Span

_DIGITS = dict(zip("〇一二三四五六七八九", range(10), strict=True)) | {"零": 0, "○": 0, "两": 2, "俩": 2}
_UNITS = {"十": 10, "百": 100, "千": 1000}
_SHORT_FORMS = str.maketrans(
    {"廿": "二十", "卅": "三十", "卌": "四十", "有": "", "又": "", "余": "", "馀": "", "多": "", ",": ""}
)
_NUMERAL = "[〇零○一二三四五六七八九十廿卅卌百千万亿两俩]"
_NUMBER = re.compile(
    rf"(?:\d+(?:,\d{{3}})*|{_NUMERAL})(?:{_NUMERAL}|(?<=[十百千万])[有又](?=[一二三四五六七八九])|[余馀多](?=[万亿]))*"
    r"|正(?=月)|元(?=年)"
)
# 百姓, 十分 and 千万不要 count nothing.
_IDIOM = re.compile("百姓|百官|十分|千万|万一|万物|万民|四[方处周面海季]|再三|三军")
# After a numeral, 两 is the ounce.
_OUNCE = re.compile(f"两(?<=(?:{_NUMERAL}|[\\d余馀多数几])两)(?![十百千万])")
_REMARK = re.compile("[(（][^()（）]*[)）]")
_FURTHEST = 8


class Number(NamedTuple):
    """Digits side by side, as in 二三十, are kept as they stand."""

    value: int | str
    span: Span


def read_value(numeral: str) -> int | str:
    if numeral in ("正", "元"):
        return 1
    total = group = digit = 0
    for token in re.findall(r"\d{1,30}|.", numeral.translate(_SHORT_FORMS)):
        if token in _UNITS:
            group, digit = group + (digit or 1) * _UNITS[token], 0
        elif token == "万":
            total, group, digit = total + (group + digit or 1) * 10**4, 0, 0
        elif token == "亿":
            total, group, digit = (total + group + digit or 1) * 10**8, 0, 0
        elif digit:
            return numeral.replace("两", "二")
        else:
            digit = int(token) if token.isdecimal() else _DIGITS[token]
    return total + group + digit


def _numbers(text: str) -> list[Number]:
    return [Number(read_value(found[0]), found.span()) for found in _NUMBER.finditer(_OUNCE.sub(" ", text))]


def _is_firm(number: Number, text: str) -> bool:
    """Too exact to be a figure of speech."""
    numeral = text[slice(*number.span)]
    return isinstance(number.value, int) and number.value > 10 and len(numeral) > 1 and numeral.strip("百千万亿") != ""


def _is_idiom(number: Number, text: str) -> bool:
    start, end = number.span
    found = (_IDIOM.match(text, place) for place in (start, max(0, start - 1)))
    return any(idiom and idiom.end() >= end for idiom in found)


def check_numbers(pair: Comparison) -> Iterator[Finding]:
    # A day of the month may render a 干支, and a translator's brackets hold such things as the Western year.
    modern = (
        pair.modern if _REMARK.search(pair.ancient) else _REMARK.sub(lambda found: " " * len(found[0]), pair.modern)
    )
    old = _numbers(pair.ancient)
    new = _numbers(modern)
    if not (old or new):
        return
    days = (
        [day.span() for day in DAY_NUMBER.finditer(modern)]
        if GANZHI.search(pair.ancient) or re.search("[朔晦望]", pair.ancient)
        else []
    )
    known = {number.value for number in old}
    lost = []
    for number in old:
        twins = [other for other in new if other.value == number.value]
        if twins:
            new.remove(min(twins, key=lambda twin: abs(twin.span[0] - pair.in_modern(number.span[0]))))
        else:
            lost.append(number)
    new = [
        number
        for number in new
        if not _is_idiom(number, modern) and not any(start <= number.span[0] < end for start, end in days)
    ]
    for number in lost:
        place = pair.in_modern(number.span[0])
        nearest = min(new, key=lambda other: abs(other.span[0] - place), default=None)
        if nearest and abs(nearest.span[0] - place) <= _FURTHEST and _is_changed(number, nearest, pair):
            new.remove(nearest)
            yield Finding("number", number.span, nearest.span)
        elif _is_firm(number, pair.ancient) and pair.ancient[slice(*number.span)] not in modern:
            yield Finding("number", number.span, (place, place))
    for number in new:
        if _is_firm(number, modern) and number.value not in known and modern[slice(*number.span)] not in pair.ancient:
            yield Finding("number", pair.gap_in_ancient(number.span[0]), number.span)


def check_days(pair: Comparison, days: Sequence[tuple[int, Date]]) -> Iterator[Finding]:
    """`days` are the original's, by offset. Each that the translation gives as a number must be the calendar's."""
    if not days:
        return
    converted = [(offset, day) for offset, day in days if day.written not in pair.modern or _is_glossed(day, pair)]
    numbers = [number for number in DAY_NUMBER.finditer(pair.modern) if number[0] not in pair.ancient]
    if len(converted) == len(numbers):
        for (offset, day), number in zip(converted, numbers, strict=True):
            if day.day and day.day != read_number(number[0].strip("初日号")):
                yield Finding("number", (offset, offset + len(day.written)), number.span())


def _is_glossed(day: Date, pair: Comparison) -> bool:
    """As in 十二日（辛卯） and 辛卯（十二日）."""
    number = f"(?:{DAY_NUMBER.pattern})"
    return bool(re.search(f"{number}[(（]{day.written}|{day.written}日?[(（]{number}", pair.modern))


def _is_changed(old: Number, new: Number, pair: Comparison) -> bool:
    """A lone 一 on either side counts only if what stands beside it is the same."""
    before, after = (text[slice(*number.span)] for number, text in ((old, pair.ancient), (new, pair.modern)))
    if isinstance(old.value, str) or isinstance(new.value, str):
        return before not in after and after not in before and len(before) == len(after)
    follows_alike = pair.ancient[old.span[1] : old.span[1] + 1] == pair.modern[new.span[1] : new.span[1] + 1]
    return follows_alike or "一" not in (before, after)
