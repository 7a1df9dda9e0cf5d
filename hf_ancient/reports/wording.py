"""What the reading page and the handout tell a reader, in Chinese and English."""

import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..dates.calendar import FIRST_YEAR, LAST_YEAR
from ..dates.tracking import NO_MONTH, NO_SUCH_DAY
from ..dates.western import historical_year
from ..dates.years import starting_readings
from ..translation.results import FLAGS, TranslatedSentence

# In Chinese and in English, then any of the user's own words that they quote in place of {}.
Phrase = tuple[str, ...]


class FlagWords(NamedTuple):
    chinese: str
    english: str
    meaning: str


# The flags that are left out show in the text itself, or in its origin.
FLAG_WORDS = {
    "loop": FlagWords("重复已截断", "loop stopped", "模型开始重复，已被截断"),
    "too_short": FlagWords("译文过短", "too short", "译文比应有的短得多"),
    "untranslated": FlagWords("未译出", "untranslated", "没有译文，保留原文"),
    "cut_off": FlagWords("回复被截断", "cut off", "模型的回复不完整"),
    "refused": FlagWords("模型拒答", "refused", "模型拒绝翻译，或用了别的语言"),
    "date_kept": FlagWords("干支未换算", "date left alone", "这一天没有唯一的答案，保留干支"),
    "date_corrected": FlagWords("干支讹字已校", "date corrected", "写错的干支按形近的干支换算"),
    "punctuated": FlagWords("已补标点", "punctuation added", "原文缺少标点，按模型的断句翻译"),
    "not_chinese": FlagWords("非中文", "not Chinese", "没有可翻译的中文"),
    "doubtful": FlagWords("可能译错", "doubtful", "模型对这一句没有把握"),
    "omission": FlagWords("疑有漏译", "omission", "原文有一处似乎没有译出"),
    "addition": FlagWords("疑有添译", "addition", "译文有一处似乎是原文没有的"),
    "name": FlagWords("核对人名", "name", "人名被改动或残缺"),
    "number": FlagWords("核对数字", "number", "数字被改动、遗漏或添加"),
    "negation": FlagWords("核对否定", "negation", "否定词被遗漏或添加"),
    "sense": FlagWords("核对词义", "word sense", "有一个词似乎译成了它的另一个意思"),
    "differs": FlagWords("与所据原文不同", "differs from our text", "这一句与本工具翻译名篇时所据的文字不同"),
    "glossary": FlagWords("未用指定译法", "glossary missed", "有一个词没有按词表翻译"),
}
MODEL_WRITTEN = "模型撰写、模型审校", "model-written and model-reviewed"
# A ruler's or a dynasty's name leaves the other eras less than this share of the likeliest one's weight.
_RULED_OUT = 0.1
_RANGE = -historical_year(FIRST_YEAR), LAST_YEAR
_COVERED = "历法表只涵盖公元前{}年至公元{}年".format(*_RANGE), "calendar covers only {} BCE to {} CE".format(*_RANGE)


def shown_flags(sentence: TranslatedSentence) -> list[str]:
    """A check that fired says more than that the sentence is doubtful."""
    return [flag for flag in sentence.flags if flag in FLAG_WORDS and not (flag == "doubtful" and sentence.findings)]


def flag_meaning(flag: str) -> Phrase:
    return FLAG_WORDS[flag].meaning, FLAGS[flag]


def origin(sentence: TranslatedSentence) -> Phrase:
    kind, place = sentence.origin
    if kind == "classics":
        return f"{place} 译文由{MODEL_WRITTEN[0]}", f"{place} Our translation, {MODEL_WRITTEN[1]}"
    return ("译文出自 {}", "From {}", place) if kind == "memory" else ("机器翻译", "Machine translation")


def caveats(origins: set[str]) -> Iterator[Phrase]:
    if "model" in origins:
        yield (
            "机器翻译常有错误，没有标记的句子也可能译错。引用前请核对原文。",
            "Machine translation is often wrong, even where nothing is marked. Check it before you quote it.",
        )
    if "classics" in origins:
        yield (
            f"名篇的译文和注释由{MODEL_WRITTEN[0]}，未经人工通校。",
            f"Our translations of the classics, and their notes, are {MODEL_WRITTEN[1]}. Nobody has checked them all.",
        )


def _years(years: Iterable[int]) -> tuple[str, str]:
    names = [(f"公元前{-year}年", f"{-year} BCE") if year < 0 else (f"公元{year}年", f"{year} CE") for year in years]
    return "或".join(chinese for chinese, _ in names), " or ".join(english for _, english in names)


def starting_year(year: str) -> Phrase:
    """How the year was understood."""
    with warnings.catch_warnings(action="ignore"):
        weights = starting_readings(year)
    years = sorted({each.year for each, weight in weights.items() if weight >= _RULED_OUT * max(weights.values())})
    chinese, english = _years(map(historical_year, years))
    if not any(FIRST_YEAR <= each <= LAST_YEAR for each in years):
        return (
            f"{_COVERED[0]}，无法换算{chinese}的日期。",
            f"The {_COVERED[1]}, so no day of {english} can be computed.",
        )
    if len(years) > 1:
        return (
            f"起始年份“{{}}”可指{chinese}。要指定其中一年，请填公元年份。",
            f"The starting year “{{}}” can be {english}. To choose one, give its number.",
            year,
        )
    return (
        f"日期从起始年份“{{}}”（{chinese}）算起，直到原文自己写明年份。",
        f"Days are counted in the starting year “{{}}” ({english}), until the text names its own.",
        year,
    )


def date_remarks(sentence: TranslatedSentence) -> Iterator[Phrase]:
    """Why a day has no Western date."""
    for date in sentence.dates:
        if date.western:
            continue
        if date.years:
            chinese, english = _years(date.years)
            chinese, english = f"可能在{chinese}，请指定起始年份", f"it fits {english}; give one as the starting year"
        elif date.reason == NO_SUCH_DAY:
            chinese, english = "该年该月没有这一天，请核对年份", "that month has no such day; check the year"
        elif date.reason == NO_MONTH:
            chinese, english = "不知月份，或历法表没有这个月", "its month is unknown, or outside the calendar"
        else:
            chinese, english = f"不知年份，请指定起始年份（{_COVERED[0]}）", f"give a starting year (the {_COVERED[1]})"
        yield f"{{}}：{chinese}", f"{{}}: {english}", date.written
