"""The numerals of deeds and accounts, read as the ordinary ones."""

import re

_FORMAL = "壹贰貳叁參参叄肆伍陆陸柒捌玖拾佰仟"
_ORDINARY = str.maketrans(_FORMAL + "卄", "一二二三三三三四五六六七八九十百千廿")
_RUN = re.compile(f"[{_FORMAL}一二三四五六七八九十廿卄卅卌百千万萬零]+")
_ALWAYS_NUMERALS = set("叁叄柒捌玖仟卄")


def _ordinary(run: re.Match[str]) -> str:
    """Most are also words or names, as in 陆贾, 拾遗 and 水陆十万."""
    formal = [character for character in run[0] if character in _FORMAL]
    before, after = run.string[max(0, run.start() - 1) : run.start()], run.string[run.end() : run.end() + 1]
    in_date = after in ("年", "月", "日") and before not in ("水", "收", "行", "卒", "放")
    has_unit = len(formal) > 1 and not set("拾佰仟").isdisjoint(formal)
    is_number = in_date or has_unit or run.string.endswith("月初", 0, run.start())
    return run[0].translate(_ORDINARY) if is_number or not _ALWAYS_NUMERALS.isdisjoint(run[0]) else run[0]


def ordinary_numerals(text: str) -> str:
    """叁拾年 becomes 三十年. Offsets hold."""
    return _RUN.sub(_ordinary, text) if re.search(f"[{_FORMAL}卄]", text) else text
