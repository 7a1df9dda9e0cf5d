"""Which years a name can mean: an era's, a ruler's or a Western one."""

import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from ..errors import InputError
from ..text.numerals import ordinary_numerals
from ..text.script import fold
from ..text.typography import ordinary_forms
from .calendar import FIRST_YEAR, LAST_YEAR, Era, eras, table_rows
from .sexagenary import GANZHI, read_number
from .western import astronomical_year, historical_year

UNIT = "[一二三四五六七八九]"
YEAR_NUMBER = f"元|(?:[二三四五六]?十|[廿卅卌])(?:有?{UNIT})?|{UNIT}|[1-6]?\\d"
WESTERN_YEAR = "(?:[公西]元|西历)?前?\\s?(?:\\d{1,4}|[〇○零一二三四五六七八九]{1,4})"
_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
# Short forms, and the spellings that later taboos imposed.
_OTHER_NAMES = {
    "祥符": "大中祥符",
    "兴国": "太平兴国",
    "靖国": "建中靖国",
    "通天": "万岁通天",
    "登封": "万岁登封",
    "正观": "贞观",
    "明庆": "显庆",
    "永崇": "永隆",
    "唐元": "唐隆",
    "寿隆": "寿昌",
    "宏治": "弘治",
    "宏光": "弘光",
    "建国": "始建国",
}
_INTERCHANGED = ("太大泰", "祐佑", "历厤", "升昇")
# The dynasties that have annals in the standard histories, by the tables' numbers. Most texts date by these.
_MAIN_DYNASTIES = {41, 43, 44, 46, 48, 49, 50, 51, 83, 84, 85, 88, 89, 92, 93, 94, 95, 96, 97, 99, 105, 109, 113}
_MAIN_DYNASTIES |= {115, 116, 117, 119, 121, 124, 125, 127}
# These weights are too near 1 to settle a year by themselves; a ruler's or a dynasty's name does.
_MINOR_STATE, _OTHER_SPELLING, _NAMED = 0.15, 0.5, 30.0


class Reading(NamedTuple):
    """One year that the text may be in."""

    era: Era
    year: int


@cache
def eras_by_name() -> dict[str, dict[Era, float]]:
    """With each era's weight under that name."""
    found: dict[str, dict[Era, float]] = defaultdict(dict)
    for era in eras():
        weight = 1.0 if era.dynasty in _MAIN_DYNASTIES else _MINOR_STATE
        spellings = [name for name, usual in _OTHER_NAMES.items() if usual == era.name]
        spellings += [era.name.replace(old, new) for group in _INTERCHANGED for old in group for new in group]
        for name in filter(None, spellings):
            found[name][era] = weight if name == era.name else weight * _OTHER_SPELLING
    return dict(found)


@cache
def _ruler_names() -> dict[str, set[int]]:
    found = defaultdict(set)
    for ruler, name in table_rows("ruler_tags", "person_id", "string"):
        if len(name) > 1:
            found[fold(name)].add(int(ruler))
    return dict(found)


@cache
def _dynasty_names() -> dict[str, set[int]]:
    wholes = {
        int(part): int(float(whole)) for part, whole in table_rows("dynasty_table_dump", "dyn_id", "part_of") if whole
    }
    found: dict[str, set[int]] = defaultdict(set)
    for name, number in table_rows("dynasty_tags", "string", "dyn_id"):
        dynasty = int(number)
        # The table files Jin's eras under 晋 whether Western or Eastern, and Han's under its halves.
        found[fold(name)] |= {dynasty, wholes.get(dynasty, dynasty)} | {p for p, w in wholes.items() if w == dynasty}
    return dict(found)


def _words(text: str) -> set[str]:
    return {text[start : start + size] for size in range(1, 7) for start in range(len(text) - size + 1)}


@lru_cache(maxsize=256)
def _named_in(context: str) -> tuple[set[int], set[int]]:
    rulers = [_ruler_names()[word] for word in _words(context) & _ruler_names().keys()]
    # One character names a dynasty only where it opens a phrase or a title.
    dynasties = [
        _dynasty_names()[word]
        for word in _words(context) & _dynasty_names().keys()
        if re.search(f"(?<!\\w)大?{word}|{word}(?:本?纪|[书史朝代])", context)
    ]
    return set().union(*rulers), set().union(*dynasties)


def favour(era: Era, context: str) -> float:
    """How much likelier an era is for the dynasty and the ruler that `context` names."""
    rulers, dynasties = _named_in(context)
    return _NAMED ** ((era.dynasty in dynasties) + (not rulers.isdisjoint(era.rulers)))


def numbered(weights: Iterable[tuple[Era, float]], number: int, context: str = "") -> dict[Reading, float]:
    # Annals go on counting in an era to the end of the year in which it was replaced.
    return {
        Reading(era, era.first_year + number - 1): weight * favour(era, context)
        for era, weight in weights
        if number <= era.years
    }


def reigns_named(before: str) -> list[tuple[Era, float]]:
    """The reigns without an era name whose ruler's name ends `before`."""
    rulers = set().union(*(_ruler_names().get(before[-size:], ()) for size in range(2, 7)))
    return [(era, 1.0) for era in _nameless_reigns() if not rulers.isdisjoint(era.rulers)] if rulers else []


@cache
def _nameless_reigns() -> list[Era]:
    return [era for era in eras() if era.name in ("", "前元")]


def in_year(year: int) -> dict[Reading, float]:
    """Every era that was in use then."""
    running = (era for era in eras() if 0 <= year - era.first_year < era.years)
    readings = {Reading(era, year): 1.0 if era.dynasty in _MAIN_DYNASTIES else 0.02 for era in running}
    return readings or {Reading(Era("", 1, 0, year, 0), year): 1.0}


def read_western_year(text: str) -> int:
    """Astronomical."""
    number = int(re.sub("\\D", "", text.translate(_DIGITS)))
    return astronomical_year(-number if "前" in text else number)


def starting_readings(year: int | str) -> dict[Reading, float]:
    """`year` is as people type it: 90, -104, 公元前5年, 5 BC or 漢和帝永元2年."""
    text = "".join(unicodedata.normalize("NFKC", fold(ordinary_numerals(ordinary_forms(str(year))))).upper().split())
    western = re.sub(r"^[-−–](\d)|^B\.?C\.?E?\.?(\d)", r"前\1\2", text.removeprefix("+"))
    western = re.sub(
        r"^(\d+)年?B\.?C\.?(?:E\.?)?$", r"前\1", re.sub(r"^A\.?D\.?|(?:A\.?D|(?<!B)(?<!B\.)C\.?E)\.?$", "", western)
    )
    # 二年 is a reign's second year, where 九〇年 and 公元二年 are Western.
    if re.fullmatch(f"(?!{UNIT}年?$){WESTERN_YEAR}年?", western) and western.translate(_DIGITS).strip("公西元历前年0"):
        number = read_western_year(western)
        if not FIRST_YEAR <= number <= LAST_YEAR:
            covered = f"{-historical_year(FIRST_YEAR)} BCE to {LAST_YEAR}"
            warnings.warn(f"the calendar covers {covered}, so no day of the year {year} can be computed", stacklevel=2)
        return in_year(number)
    if match := re.fullmatch(f"(\\w{{2,30}}?)({YEAR_NUMBER})[年载]?(?:{GANZHI.pattern})?(?:\\((.*)\\))?", text):
        before, number = match[1], read_number(match[2])
        name = next((before[-size:] for size in range(6, 1, -1) if before[-size:] in eras_by_name()), "")
        named = eras_by_name()[name].items() if name else reigns_named(before)
        readings = numbered(named, number, before.removesuffix(name))
        if printed := re.search(f"(?!{UNIT}){WESTERN_YEAR}", match[3] or ""):
            readings = {each: 1.0 for each in readings if each.year == read_western_year(printed[0])}
        if readings and number:
            return readings
    raise InputError(f"{year!r} is no year that the calendar knows; write one like 90, -104 or 崇宁四年")
