"""Mending a model's output where the source shows what must be in it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..dates.sexagenary import DAY_NAME, DAY_NUMBER, GANZHI, restore_days, write_day
from ..dates.tracking import Date
from ..dates.western import in_chinese
from ..text.loops import stop_loops
from ..text.overlap import corresponding_offset
from ..text.punctuation import MARKS

_PAIRED_MARKS = ("“”", "‘’", "《》")
_TRAILING_QUOTES = "”’"
_PHASE_DAYS = {"朔": "初一", "望": "十五日", "既望": "十六日", "晦": "最后一天"}
_PHASE = re.compile("(?<=月)之?(既望|[朔望晦])")
_DAY_IN_OUTPUT = re.compile(
    f"({GANZHI.pattern})(?![年岁歲])(?:朔日?(?![方州])|初一日?|日(?![有食蚀蝕]))?"
    "|(?<=月)(既望|[朔望晦]|初[一二三四五六七八九十]日?|[一二三四五六七八九十廿]{1,3}日)日?"
)


def _unpaired(text: str, pair: str) -> list[int]:
    """The offsets of the marks of one kind whose partners lie outside `text`."""
    offsets: list[int] = []
    for offset, character in enumerate(text):
        if character == pair[1] and offsets and text[offsets[-1]] == pair[0]:
            offsets.pop()
        elif character in pair:
            offsets.append(offset)
    return offsets


def match_quotes(source: str, output: str) -> str:
    """Leave open and closed what the source does, so that a speech of many sentences stays balanced."""
    for pair in _PAIRED_MARKS:
        wanted, stray = _unpaired(source, pair), _unpaired(output, pair)
        if [source[offset] for offset in wanted] == [output[offset] for offset in stray]:
            continue
        if len(stray) == 1 and not wanted and pair[0] in source:  # The model forgot the other half.
            is_open = output[stray[0]] == pair[0]
            place = _place_of_mark(source, source.rindex(pair[1]) if is_open else source.index(pair[0]), output)
            place = max(place, stray[0] + 1) if is_open else min(place, stray[0])
            output = output[:place] + pair[is_open] + output[place:]
            continue
        output = "".join(character for offset, character in enumerate(output) if offset not in stray)
        for offset in wanted:
            if source[offset] == pair[0] and output.endswith(pair[1]) and not source.endswith(pair[1]):
                output = output[:-1]  # The model opened the speech, and closed it too early.
            else:
                place = _place_of_mark(source, offset, output)
                output = output[:place] + source[offset] + output[place:]
    return output


def _place_of_mark(source: str, offset: int, output: str) -> int:
    if not source[offset:].strip(_TRAILING_QUOTES):
        return len(output)
    colons = [colon.end() for colon in re.finditer("：", output)]
    if source[offset - 1 : offset] == "：" and colons:
        return colons[min(source.count("：", 0, offset), len(colons)) - 1]
    return corresponding_offset(source, offset, output)


def match_ending(source: str, output: str) -> str:
    """A piece of a long sentence must not end as a sentence does, nor a sentence as a clause."""
    ending = source.rstrip(_TRAILING_QUOTES)[-1:]
    body = output.rstrip(_TRAILING_QUOTES)
    if ending and ending not in MARKS:
        if not ending.isalnum():
            return output
        return output.rstrip("。，；") if source.endswith(ending) else body.rstrip("，；") + output[len(body) :]
    if ending and ending in "，；" and source.endswith("”" + ending) and output.endswith("”"):
        return body.rstrip("，。；") + output[len(body) :] + ending
    if not ending or (ending in "。？！" and body.endswith(tuple("。？！.?!…"))):
        return output
    if ending in "。？！" and body.rstrip(MARKS + _TRAILING_QUOTES) != body.rstrip(MARKS):
        return output
    return body.rstrip(MARKS + ",;:?!") + ending + output[len(body) :]


def put_back(source: str, output: str, offset: int, text: str) -> str:
    place = corresponding_offset(source, offset, output)
    return output[:place] + text + output[place:]


def _keep_phases(source: str, output: str) -> str:
    """A day that is named by the moon has one number, whatever the year."""
    phases = _PHASE.findall(source)
    numbers = [number for number in DAY_NUMBER.finditer(output) if number[0] not in source]
    if len(phases) == len(numbers):
        for phase, number in zip(reversed(phases), reversed(numbers), strict=True):
            output = output[: number.start()] + _PHASE_DAYS[phase] + output[number.end() :]
    return output


def keep_days(source: str, output: str) -> str:
    """Undo any day number that the model made up for a 干支, and bring back any 干支 that it dropped."""
    output = _keep_phases(source, restore_days(source, output) or output)
    for name in DAY_NAME.finditer(source):
        if name[0] not in output:
            pause = "，" if name.start() == 0 and source[2:3] == "，" else ""
            output = put_back(source, output, name.start(), name[0] + pause)
    return output


class Repair(NamedTuple):
    """`apply` takes the source and the output. A change that the reader should know of has a `flag`."""

    apply: Callable[[str, str], str]
    flag: str | None = None
    for_any_language: bool = False


# In order. benchmarks/repairs.py measures what each gains, and how many correct translations it spoils.
REPAIRS = (Repair(stop_loops, "loop", True), Repair(keep_days), Repair(match_ending), Repair(match_quotes))


def write_days(output: str, dates: Sequence[Date], western: bool = False) -> str:
    """六月辛卯 becomes 六月十二日（辛卯）, or 六月十二日（辛卯，公元90年7月27日）."""
    waiting = list(dates)

    def write(match: re.Match[str]) -> str:
        date = next((date for date in waiting if match[1] == date.ganzhi or match[2] == date.written), None)
        if date is None:
            return match[0]
        waiting.remove(date)
        gloss = [in_chinese(date.western)] if western and date.western else []
        if match[2]:
            return f"{match[0]}（{gloss[0]}）" if gloss else match[0]
        return f"{write_day(date.day)}（{'，'.join([date.ganzhi, *gloss])}）" if date.day else match[0]

    return _DAY_IN_OUTPUT.sub(write, output)
