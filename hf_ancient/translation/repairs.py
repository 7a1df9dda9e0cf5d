"""Mending a model's output where the source shows what must be in it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..dates.sexagenary import DAY_NAME, GANZHI, restore_days, write_day
from ..dates.tracking import Date
from ..text.loops import stop_loops
from ..text.overlap import corresponding_offset
from ..text.punctuation import MARKS

_PAIRED_MARKS = ("“”", "‘’", "《》")
_TRAILING_QUOTES = "”’"


def _unpaired(text: str, pair: str) -> str:
    """The marks of one kind whose partners lie outside `text`."""
    marks = "".join(character for character in text if character in pair)
    while pair in marks:
        marks = marks.replace(pair, "")
    return marks


def match_quotes(source: str, output: str) -> str:
    """Leave open and closed what the source does, so that a speech of many sentences stays balanced."""
    wrong = "".join(pair for pair in _PAIRED_MARKS if _unpaired(source, pair) != _unpaired(output, pair))
    if "：“" in source and "“" not in output:
        wrong += "“”"
    if not wrong:
        return output
    # Take out all marks of a kind that went wrong, and put in the source's.
    bare = "".join(character for character in output if character not in wrong)
    parts, done = [], 0
    for offset, mark in enumerate(source):
        if mark in wrong:
            place = max(done, _place_of_mark(source, offset, bare))
            parts += [bare[done:place], mark]
            done = place
    return "".join(parts) + bare[done:]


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
        return output.rstrip("。，") if ending.isalnum() and source.endswith(ending) else output
    if not ending or (ending in "。？！" and body.endswith(tuple("。？！"))):
        return output
    if ending in "。？！" and body.rstrip(MARKS + _TRAILING_QUOTES) != body.rstrip(MARKS):
        return output
    return body.rstrip(MARKS) + ending + output[len(body) :]


def put_back(source: str, output: str, offset: int, text: str) -> str:
    place = corresponding_offset(source, offset, output)
    return output[:place] + text + output[place:]


def keep_days(source: str, output: str) -> str:
    """Undo any day number that the model made up for a 干支, and bring back any 干支 that it dropped."""
    output = restore_days(source, output) or output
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


def write_days(output: str, dates: Sequence[Date]) -> str:
    """六月辛卯 becomes 六月十二日（辛卯）."""
    waiting = list(dates)

    def write(match: re.Match[str]) -> str:
        date = next((date for date in waiting if date.ganzhi == match[1]), None)
        if date is None:
            return match[0]
        waiting.remove(date)
        return f"{write_day(date.day)}（{date.ganzhi}）" if date.day else match[0]

    return re.sub(f"({GANZHI.pattern})(?![年岁歲])(?:朔日?(?![方州])|初一日?|日(?![有食蚀蝕]))?", write, output)
