"""The years, months and days that a text names, and how likely each is to be its running date."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from .calendar import ZHOU_FIRST, ZHOU_TWELFTH, Era
from .sexagenary import BRANCHES, CYCLE, DAY_NAME, GANZHI, STEMS, read_number
from .years import UNIT, WESTERN_YEAR, YEAR_NUMBER, eras_by_name, read_western_year, reigns_named

LAST_DAY, ANY_LEAP_MONTH = -1, 0
# Copyists confuse 己, 已 and 巳, and 戊, 戌 and 戍.
WRITTEN_STEMS = STEMS + "已巳戌戍"
_AS_STEM, _AS_BRANCH = str.maketrans("已巳戌戍", "己己戊戊"), str.maketrans("已己戍戊卵", "巳巳戌戌卯")
_SEASONS = [f"{part}{season}" for season in "春夏秋冬" for part in "孟仲季"]
_MONTH_NUMBERS = {"正": 1, "元": 1, "端": 1, "一": ZHOU_FIRST, "冬": 11, "腊": ZHOU_TWELFTH}
_MONTH_NUMBERS |= {name: number for number, name in enumerate(_SEASONS, 1)}
_MONTH_NUMBERS |= {f"建{branch}": (index - 2) % 12 + 1 for index, branch in enumerate(BRANCHES)}
_PLACES = {"朔": 1, "望": 15, "既望": 16, "晦": LAST_DAY}

_PAUSE = "[，、 \t\u3000]{0,3}"
_SOME_GANZHI = f"[{WRITTEN_STEMS}][{BRANCHES}已己戍戊卵]"
_PRINTED_YEAR = (
    rf"(?P<cyclic>{GANZHI.pattern})?(?:{_PAUSE}[（(]\s?(?:(?P<bracketed>{GANZHI.pattern})年?{_PAUSE},?\s?)?"
    rf"(?P<western>(?!{UNIT}[）)]){WESTERN_YEAR})?年?(?:{_PAUSE}{GANZHI.pattern}年?)?\s?[）)]"
    rf"|{_PAUSE}(?P<spelt>(?=[公西]元){WESTERN_YEAR})年)?岁?"
)
_DATE = re.compile(
    rf"""(?=[元一二三四五六七八九十廿卅卌\d明次翌是其公西春夏秋冬闰后正端腊建孟仲季{WRITTEN_STEMS}])
    (?: (?P<year>{YEAR_NUMBER})(?P<unit>[年载]){_PRINTED_YEAR}
      | (?P<alone>(?=[公西]元){WESTERN_YEAR})年 | (?P<next>[明次翌]年) | (?P<same>[是其][岁年]) )?
    (?: {_PAUSE}(?P<season>[春夏秋冬](?!月){_PAUSE})?王?
        (?P<month>(?P<leap>闰|后(?=九月|十二月))?(?P<number>[正元端腊冬]|建[{BRANCHES}]|十有?[一二]|十|{UNIT})月
          | 闰月 | (?P<part>[孟仲季][春夏秋冬])(?:之?月)?) )?
    (?: (?(month){_PAUSE}(?P<first>朔，?)?)
        (?<![岁在次])(?P<day>{_SOME_GANZHI})(?![年岁载历])(?P<moon>朔(?![方州])|晦(?!冥))?
      | (?(month)(?:{_PAUSE}(?P<phase>既望|[朔望晦])(?=[日，。、\s]|$)
        | (?P<count>初(?:十|{UNIT})日?|(?:[二三]?十|[廿卅])?(?:{UNIT}|(?<=[十廿卅]))日))|(?!)) )?""",
    re.VERBOSE,
)
# Where a date can be. Searching for the whole pattern takes ten times as long.
_CUE = re.compile(f"[年载月{BRANCHES}已己戍戊卵孟仲季](?:(?<=[年载月])|(?<={_SOME_GANZHI})|(?<=[孟仲季])[春夏秋冬])")
_LONGEST_LEAD = 10
_SPEECH = re.compile(
    r"“[^“”\n]*”|“[^“”\n]{0,1000}(?=\n|$)|“[^“”。\n]*|「[^「」\n]{0,1000}」|\"[^\"\n]{0,300}\"|‘[^‘’\n]*’"
)
_TITLE_OR_GLOSS = re.compile(
    r"《[^《》\n]{0,60}》|[(（][^()（）\n]{0,200}[)）]|[\[［【〔][^\[\]［］【】〔〕\n]{0,200}[\]］】〕]"
)
_SENTENCE_SO_FAR = re.compile(r"[^。！？!?\n]*")
_FLASHBACK = re.compile(r"\W*(?:初，|先是|始，|昔|往者|曩者|前此|先时|初时)")
_CLAUSE_START = re.compile(r"[，；：\s][^\w，、]*(?:至|及|以)?$")
_ONLY_REFERS = re.compile("(?:[自如依用准循改为讫迄尽免蠲]|起自|限)$")
_SPAN_OF_TIME = re.compile("[以已][来后前]|之?[后前间]|余|之|而|不|故事|[诏敕制例]")
_NEAR_DAY = re.compile("(?:[自至于迄及夜]|[是其][月日]|[，。]以)$")
_RULER_OR_STATE = re.compile(f"[帝宗祖王后主上中下](?:十?{UNIT}|十)?\\s*$|^\\W*.{{1,2}}$")
_MARK = re.compile("[，。；！？,]")
_LONGEST_HEADING = 30


class Day(NamedTuple):
    """
    Attributes:
        cycle_index: None for a day that is given only by its `place` in the month: a number, or `LAST_DAY`.
        counts: Whether it is evidence of the date.
    """

    offset: int
    written: str
    cycle_index: int | None
    place: int | None = None
    counts: bool = True


class Year(NamedTuple):
    """
    Attributes:
        numbers: More than one where a chapter's number has run into the year's.
        eras: With their weights; empty if the text names none.
        context: The words before it, and the last headings.
        is_zai: It is a 载, as years were from 744 to 758.
    """

    numbers: tuple[int, ...] = ()
    eras: tuple[tuple[Era, float], ...] = ()
    western: int | None = None
    cycle_index: int | None = None
    step: int | None = None
    context: str = ""
    is_zai: bool = False


@dataclass
class Mention:
    """
    Attributes:
        running: The chance, by its wording alone, that it moves the running date.
        sentence: Where its sentence starts.
    """

    year: Year | None = None
    month: tuple[int, bool] | None = None
    days: list[Day] = field(default_factory=list)
    running: float = 1.0
    sentence: int = 0


class _Spans:
    def __init__(self, pattern: re.Pattern[str], text: str) -> None:
        self._edges = [edge for match in pattern.finditer(text) for edge in match.span()]

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1


def _matches(text: str) -> Iterator[re.Match[str]]:
    position = 0
    for cue in _CUE.finditer(text):
        at = cue.start()
        if at < position:
            continue
        for match in _DATE.finditer(text, max(position, at - (_LONGEST_LEAD if cue[0] in "年月" else 3)), at + 60):
            if match.start() > at:
                break
            if match.end() > at:
                position = match.end()
                yield match
                break


class MentionReader:
    """It keeps the last headings from one call to the next."""

    def __init__(self) -> None:
        self._headings: list[str] = []

    def read(self, text: str) -> Iterator[Mention]:
        """`text` is folded to Simplified."""
        speech, glosses = _Spans(_SPEECH, text), _Spans(_TITLE_OR_GLOSS, text)
        headings = list(re.finditer(f"(?m)^[^，。；！？,\n]{{2,{_LONGEST_HEADING}}}$", text))[::-1]
        for match in _matches(text):
            start = match.end() - len(match[0].lstrip("，、 \t\u3000"))
            while headings and headings[-1].end() <= start:
                self._headings = [*self._headings[-2:], headings.pop()[0]]
            if start not in glosses and (mention := self._mention(match, start)):
                if start in speech:
                    mention.running = 0.0
                yield mention
        self._headings = [*self._headings, *(heading[0] for heading in headings[::-1])][-3:]

    def _mention(self, match: re.Match[str], start: int) -> Mention | None:
        text = match.string
        so_far = _SENTENCE_SO_FAR.match(text[max(0, start - 200) : start][::-1])
        before = so_far[0][::-1] if so_far else ""
        mention = Mention(month=_month(match), days=list(_days(match)), sentence=start - len(before))
        if match["year"] or match["alone"] or match["next"] or match["same"]:
            mention.year, before = self._year(match, before)
        if not (mention.year or mention.month or mention.days):
            return None
        is_bare = not _MARK.search(text, max(0, start - 25), start + 25) and len(text) > 12
        mention.running = _chance_of_running(mention, match, before, is_bare)
        if not (mention.year or mention.month) and 0 < mention.running < 1:
            mention.days, mention.running = [day._replace(counts=False) for day in mention.days], 1.0
        return mention

    def _year(self, match: re.Match[str], before: str) -> tuple[Year, str]:
        """Also what stands before the year and its era."""
        if match["next"] or match["same"]:
            return Year(step=int(bool(match["next"]))), before
        western = match["western"] or match["spelt"] or match["alone"]
        # A bare number in brackets may be a note's.
        printed = (
            read_western_year(western)
            if western and (match["bracketed"] or not western.isdigit() or len(western) > 2)
            else None
        )
        if match["alone"]:
            return Year(western=printed), before
        name = next((before[-size:] for size in _name_sizes() if before[-size:] in eras_by_name()), "")
        before, numbers = before.removesuffix(name), [read_number(match["year"])]
        eras = eras_by_name()[name].items() if name else reigns_named(before)
        if name and western and western.isdigit() and not printed:  # It is no note's if it is that era's year.
            fits = any(era.first_year + numbers[0] - 1 == int(western) for era, _ in eras)
            printed = int(western) if fits else None
        if not name and before[-1:].isalpha():
            numbers += [read_number(match["year"][cut:].lstrip("有")) for cut in range(1, len(match["year"]))]
        cyclic = match["bracketed"] or match["cyclic"]
        context = "\n".join([*self._headings, before[-_LONGEST_HEADING:]])
        year = Year(
            tuple(numbers),
            tuple(eras),
            printed,
            CYCLE.index(cyclic) if cyclic else None,
            None,
            context,
            match["unit"] == "载",
        )
        return year, before


@cache
def _name_sizes() -> list[int]:
    return sorted({len(name) for name in eras_by_name()}, reverse=True)


def _month(match: re.Match[str]) -> tuple[int, bool] | None:
    if not match["month"]:
        return None
    name = match["number"] or match["part"]
    return (_MONTH_NUMBERS.get(name) or read_number(name), bool(match["leap"])) if name else (ANY_LEAP_MONTH, True)


def _days(match: re.Match[str]) -> Iterator[Day]:
    text = match.string
    if match["phase"]:
        yield Day(match.start("phase"), match["phase"], None, _PLACES[match["phase"]])
    elif match["count"]:
        yield Day(match.start("count"), match["count"], None, read_number(match["count"].strip("初日")))
    elif written := match["day"]:
        start, end = match.span("day")
        name = written[0].translate(_AS_STEM) + written[1].translate(_AS_BRANCH)
        if written in CYCLE:
            is_day = DAY_NAME.match(text, start) is not None
        else:  # 已未 and 丁戍 are also words, so only where nothing but a day can stand.
            opens = bool(match["month"]) or not text[start - 1 : start].isalpha()
            is_day = (
                name in CYCLE and opens and (text[end : end + 1] in "，朔晦" or bool(match["month"] and name != "己未"))
            )
        if is_day:
            is_first = match["first"] == "朔"
            yield Day(start, written, CYCLE.index(name), 1 if is_first else _PLACES.get(match["moon"] or ""))


def _chance_of_running(mention: Mention, match: re.Match[str], before: str, is_bare: bool) -> float:
    """A date that opens a clause says when things happened. 守城三月 and 在位十年 are durations."""
    year, text, end = mention.year, match.string, match.end()
    opens_sentence = not any(map(str.isalnum, before))
    opens_clause = opens_sentence or _CLAUSE_START.search(before[-12:]) is not None
    if not (year or mention.month):
        return 1.0 if opens_clause else 0.5 if is_bare or _NEAR_DAY.search(before[-2:]) else 0.0
    if year and year.step == 0 and not mention.month:
        return 0.0
    if _FLASHBACK.match(before) or _ONLY_REFERS.search(before[-2:]):
        return 0.0
    if not mention.days and _SPAN_OF_TIME.match(text, end) and not (year and mention.month):
        return 0.0
    stands_alone = not text[end : end + 1].isalpha()
    if year and (year.eras or year.western is not None):
        # A heading or an emperor's name is often run into the text before it.
        if "，" not in before:
            is_named = opens_sentence or text[end : end + 1] == "\n" or _RULER_OR_STATE.search(before)
            return 0.999 if year.western is not None and is_named else 0.99 if is_named or mention.month else 0.5
        return 0.7 if opens_clause and (mention.month or stands_alone) else 0.3 if mention.days else 0.05
    if year and mention.month:
        return 0.99 if "，" not in before else 0.7 if opens_clause or match["season"] else 0.3 * bool(mention.days)
    if mention.days:
        return 0.998 if opens_sentence else 0.95 if opens_clause or is_bare else 0.3
    if opens_sentence:
        return 0.99 if stands_alone or match["season"] or is_bare else 0.7
    return 0.9 if match["season"] and opens_clause else 0.3 if (opens_clause and stands_alone) or is_bare else 0.0
