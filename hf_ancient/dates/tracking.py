"""Following era, year and month through a text, to turn its 干支 days into days of the month."""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from ..errors import InputError
from ..text.script import fold
from ..text.sentences import BRACKETED, split_sentences
from .calendar import Era, Month, day_of_month, eras, months_of
from .sexagenary import CYCLE, DAY_NAME, GANZHI, read_number

_UNIT = "[一二三四五六七八九]"
_YEAR_NUMBER = f"元|(?:[二三四五六]?十|[廿卅])(?:有?{_UNIT})?|{_UNIT}"
_SEASON = "(?:[春夏秋冬]，?)?"
_SPEECH = re.compile(r"“[^“”]*”|“[^“”]{0,1000}$|“[^“”。]*|\"[^\"]{0,300}\"|‘[^‘’]*’")
_TITLE_OR_GLOSS = re.compile(f"《[^《》]*》|{BRACKETED}")
_FLASHBACK = re.compile(r"\W*(?:初，|先是|始，|昔|往者|曩者|前此|先时|初时)")
_CLAUSE_START = re.compile(r"(?:^|[，。；！？\s])[^\w，、]*(?:至|及)?$")
# Within so many years of the running date, a repeated era name means the near one.
_NEAR = 80
_MONTHS_OF_PROOF = 4


@dataclass(frozen=True)
class Date:
    """A 干支 day in the text. `day` is None unless there is exactly one answer; negative years are BCE."""

    ganzhi: str
    year: int | None = None
    month: int | None = None
    leap: bool = False
    day: int | None = None


class Reading(NamedTuple):
    """One year that the text may be in."""

    era: Era
    year: int


@cache
def _date_pattern() -> re.Pattern[str]:
    names = "|".join(sorted({era.name for era in eras() if len(era.name) > 1}, key=len, reverse=True))
    return re.compile(
        f"(?=[\u4e00-\u9fff])(?:(?P<era>{names})?(?P<year>{_YEAR_NUMBER})[年载]|(?P<next>[明次翌]年))?"
        f"(?P<gap>(?:{GANZHI.pattern})?[，\\s]*(?:王?(?=[春夏秋冬闰正一二三四五六七八九十])){_SEASON}王?)?"
        f"(?P<month>(?P<leap>闰|后(?=九))?(?P<number>正|十有?[一二]|十|{_UNIT})月|闰月)?"
        f"(?:(?(month)，?)(?<![岁在次])(?P<day>{DAY_NAME.pattern})(?![年岁载历])(?P<new_moon>朔(?![方州]))?)?"
    )


def _era_readings(name: str, number: int) -> list[Reading]:
    # Annals go on counting in an era to the end of the year in which it was replaced.
    return [Reading(era, era.first_year + number - 1) for era in eras() if era.name == name and number <= era.years]


def starting_readings(year: int | str) -> list[Reading]:
    """`year` is 90, -403 (BCE) or 崇宁四年."""
    text = fold(str(year).strip())
    if re.fullmatch(r"[-+]?\d{1,4}", text) and int(text):
        number = int(text) + (int(text) < 0)
        readings = [Reading(era, number) for era in eras() if 0 <= number - era.first_year < era.years]
        return readings or [Reading(Era("", 1, 0, number, 0), number)]
    match = _date_pattern().fullmatch(text)
    if match and match["era"] and (readings := _era_readings(match["era"], read_number(match["year"]))):
        return readings
    raise InputError(f"{year!r} is no year that the calendar knows; write one like 90, -403 or 崇宁四年")


@dataclass
class _Position:
    """
    Attributes:
        suspended: A day didn't fit, so the month isn't trusted until the text names one.
        misfits: How many months in a row opened with a day that didn't fit.
        unproven: How many more months must fit before a year found by elimination is believed.
    """

    readings: list[Reading]
    month: Month | None = None
    suspended: bool = False
    misfits: int = 0
    unproven: int = 0

    def enter_year(self, match: re.Match[str]) -> None:
        if match["next"]:
            readings = [Reading(era, year + 1) for era, year in self.readings]
        elif match["era"]:
            named = _era_readings(match["era"], read_number(match["year"]))
            near = [new for new in named if any(abs(new.year - old.year) <= _NEAR for old in self.readings)]
            same_dynasty = [new for new in near if any(new.era.dynasty == old.era.dynasty for old in self.readings)]
            readings, self.unproven = same_dynasty or near or named, 0
        else:
            number = read_number(match["year"])
            readings = [new for old in self.readings for new in _later_year(old, number)]
            if not readings:
                # It may be that year of any era. Each day that follows rules out about half of them.
                readings = [Reading(era, era.first_year + number - 1) for era in eras() if number <= era.years]
                self.unproven = _MONTHS_OF_PROOF
        self.readings, self.month, self.suspended, self.misfits = readings, None, False, 0

    def enter_month(self, match: re.Match[str]) -> None:
        if match["number"]:
            month = Month(read_number(match["number"]), bool(match["leap"]))
        else:
            leaps = {month for era, year in self.readings for month in months_of(era.calendar, year) if month.leap}
            month = Month(self.month.number if self.month else 0, True)
            month = leaps.pop() if len(leaps) == 1 else month
        self.suspended = False
        if self.month and self.readings and self._precedes(month, self.month):
            if self.month.number >= 11 and month.number == 1:
                self.readings = [Reading(era, year + 1) for era, year in self.readings]
            else:  # Time ran backwards, so a year's heading may be missing.
                self.readings = []
        self.month = month

    def _precedes(self, first: Month, second: Month) -> bool:
        order = months_of(self.readings[0].era.calendar, self.readings[0].year)
        return first in order and second in order and order.index(first) < order.index(second)

    def resolve(self, match: re.Match[str]) -> Date:
        name = match["day"]
        if self.month is None or self.suspended:
            return Date(name)
        days = {old: day_of_month(old.era.calendar, old.year, self.month, CYCLE.index(name)) for old in self.readings}
        fitting = {old: day for old, day in days.items() if day and (day == 1 or not match["new_moon"])}
        if not fitting:
            self.suspended = True
            self.misfits += bool(match["month"])
            if self.misfits >= 2 or (self.unproven and self.misfits):
                self.readings = []
            return Date(name)
        self.readings, self.misfits = list(fitting), 0
        if len(set(fitting.values())) > 1:
            return Date(name)
        years = {year if year > 0 else year - 1 for _, year in fitting}
        if self.unproven:
            self.unproven -= len(years) == 1 and bool(match["month"])
            return Date(name)
        return Date(name, years.pop() if len(years) == 1 else None, *self.month, fitting[self.readings[0]])


def _later_year(old: Reading, number: int) -> list[Reading]:
    """A year without its era is a later one of the same era or, if it is the first, of the next."""
    year = old.era.first_year + number - 1
    if old.year <= year and number <= old.era.years:
        return [Reading(old.era, year)]
    successors = (era for era in eras() if era.dynasty == old.era.dynasty and era.first_year == old.year + 1)
    return [Reading(era, era.first_year) for era in successors if number == 1]


class DateTracker:
    def __init__(self, year: int | str | None = None) -> None:
        self._position = _Position([] if year is None else starting_readings(year))

    def read(self, line: str) -> list[tuple[int, Date]]:
        """Each 干支 day in the next line of the text, with its offset."""
        line = _TITLE_OR_GLOSS.sub(lambda match: " " * len(match[0]), fold(line))
        if not re.search("[年载月]", line) and not GANZHI.search(line):
            return []
        narration = _SPEECH.sub(lambda match: "\0" * len(match[0]), line)
        return [
            (start + offset, date)
            for text, start, end in split_sentences(line)
            for offset, date in self._read_sentence(text, narration[start:end])
        ]

    def _read_sentence(self, sentence: str, narration: str) -> list[tuple[int, Date]]:
        found = []
        flashback = _FLASHBACK.match(sentence)
        # What the sentence only refers to starts from nothing, and leaves the running date as it was.
        aside = _Position([])
        for match in _date_pattern().finditer(sentence):
            if not any(match.group("year", "next", "month", "day")):
                continue
            if flashback or narration[match.end() - 1] == "\0" or not self._dates_the_event(match):
                if match["era"]:
                    aside = replace(self._position)
                elif not (match["day"] and not match["month"] and flashback):
                    aside = _Position([])
                position = aside
            else:
                position = self._position
            if match["year"] or match["next"]:
                position.enter_year(match)
            if match["month"]:
                position.enter_month(match)
            if match["day"]:
                found.append((match.start("day"), position.resolve(match)))
        return found

    @staticmethod
    def _dates_the_event(match: re.Match[str]) -> bool:
        """A date that opens a clause says when things happened. 守城三月 and 在位十年 are durations."""
        start = min(match.start(name) for name in ("era", "year", "next", "gap", "month", "day") if match[name])
        start += len(match[0]) - len(match[0].lstrip("， "))
        before = match.string[max(0, start - 12) : start]
        opens_sentence = start < 12 and not re.search(r"\w", before)
        if match["era"]:
            # A heading or an emperor's name is often run into the text before it.
            return "，" not in match.string[:start] or bool(match["month"] and _CLAUSE_START.search(before))
        if match["day"] or (match["month"] and (match["year"] or match["next"])):
            return bool(_CLAUSE_START.search(before)) or bool(match["year"] and match["month"] and "，" not in before)
        return opens_sentence and not match.string.startswith(("余", "之", "间", "不", "而", "后"), match.end())
