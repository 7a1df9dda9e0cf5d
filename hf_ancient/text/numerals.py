"""The numerals of deeds and accounts, read as the ordinary ones."""

import re

_FORMAL = "壹贰貳叁參参叄肆伍陆陸柒捌玖拾佰仟"
_ORDINARY = str.maketrans(_FORMAL + "卄念", "一二二三三三三四五六六七八九十百千廿廿")
_RUN = re.compile(f"(?:(?<=月)念(?=.日))?(?:(?!拾[遗遺])[{_FORMAL}一二三四五六七八九十廿卄卅卌百千万萬零])+")
_ALWAYS_NUMERALS = set("叁叄柒捌仟卄念")
# What stands round a number, with 〇 in its place: 康熙陆年, 伍月初陆日, 银贰两.
_COUNTS = re.compile(
    "(?<![水收行卒放登安市猜携攜部])〇[年月]|[月初]〇日|月初〇"
    "|[银銀钱錢米谷穀田地计計共价價两兩]〇[两兩钱錢分厘亩畝斗升石文圆圓]"
)
_TWO_DIGITS = re.compile("[一二三四五六七八九]{2}")


def _ordinary(run: re.Match[str]) -> str:
    """Most are also words or names, as in 陆贾, 拾遗, 水陆十万 and 大肆三日."""
    formal, ordinary = [character for character in run[0] if character in _FORMAL], run[0].translate(_ORDINARY)
    before, after = run.string[max(0, run.start() - 2) : run.start()], run.string[run.end() : run.end() + 1]
    has_unit = len(formal) > 1 and not set("拾佰仟").isdisjoint(formal)
    counts = _COUNTS.search(f"{before}〇{after}") and not _TWO_DIGITS.search(ordinary)
    return ordinary if counts or has_unit or not _ALWAYS_NUMERALS.isdisjoint(run[0]) else run[0]


def ordinary_numerals(text: str) -> str:
    """叁拾年 becomes 三十年. Offsets hold."""
    return _RUN.sub(_ordinary, text) if re.search(f"[{_FORMAL}卄念]", text) else text
