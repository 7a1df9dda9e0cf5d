"""The sixty 干支, day numbers, and undoing a translator's conversion of one into the other."""

import re

STEMS = "甲乙丙丁戊己庚辛壬癸"
BRANCHES = "子丑寅卯辰巳午未申酉戌亥"
CYCLE = [STEMS[index % 10] + BRANCHES[index % 12] for index in range(60)]
GANZHI = re.compile("|".join(CYCLE))
# Where two such characters name a day. In 己未之知 and 知己未遇 they are "oneself" and "not yet".
DAY_NAME = re.compile(f"(?:(?<=[月朔])|(?!.未[之尝能可必知敢足曾]|(?<=[自知克修利舍])己))(?:{GANZHI.pattern})")
DAY_NUMBER = re.compile(
    "初[一二三四五六七八九十]日?"
    "|(?<![一二三四五六七八九十百千第])(?:[二三]?十[一二三四五六七八九]?|廿?[一二三四五六七八九])[日号]"
    "|(?<=月)(?:[二三]?十|廿)[一二三四五六七八九]?(?=[，。])"
    r"|(?<=\D月)[1-3]?\d[日号]"  # But not the day of 7月27日, which is a Western date.
)
# Copyists write 己 and 巳 as 已, 戌 as 戍 and 戊 as 戌.
_LOOSE_GANZHI = re.compile(f"[{STEMS}已][{BRANCHES}已戍]朔?")
_DIGITS = "一二三四五六七八九"


def read_number(numeral: str) -> int:
    """Read a numeral under 100: 元, 正, 十二, 廿三, 二十九 or 12."""
    if numeral.isdecimal():
        return int(numeral)
    numeral = numeral.replace("廿", "二十").replace("卅", "三十").replace("卌", "四十").replace("有", "")
    if numeral in ("元", "正"):
        return 1
    tens, ten, units = numeral.rpartition("十")
    total = 10 * (_DIGITS.index(tens) + 1 if tens else 1) if ten else 0
    return total + (_DIGITS.index(units) + 1 if units else 0)


def write_day(day: int) -> str:
    """初一 to 初十, then 十一日 to 三十日."""
    tens, units = divmod(day, 10)
    numeral = ["", "十", "二十", "三十"][tens] + (_DIGITS[units - 1] if units else "")
    return f"初{numeral}" if day <= 10 else f"{numeral}日"


def converted_days(ancient: str, modern: str) -> tuple[list[str], list[re.Match[str]]]:
    """The 干支 that the translation lacks, and the day numbers that it has and the original lacks."""
    names = (name for name in _LOOSE_GANZHI.finditer(ancient) if name[0][:2] not in modern)
    missing = [name[0] for name in names if DAY_NAME.match(ancient, name.start()) or name[0][:2] not in CYCLE]
    if not missing:
        return [], []
    return missing, [day for day in DAY_NUMBER.finditer(modern) if day[0] not in ancient]


def has_converted_days(ancient: str, modern: str) -> bool:
    return all(converted_days(ancient, modern))


def restore_days(ancient: str, modern: str) -> str | None:
    """Put each 干支 back where the translator wrote a number. None if they don't pair up."""
    missing, numbers = converted_days(ancient, modern)
    if len(missing) != len(numbers):
        return None
    for name, number in zip(reversed(missing), reversed(numbers), strict=True):
        modern = modern[: number.start()] + name + modern[number.end() :]
    return modern
