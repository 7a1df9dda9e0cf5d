"""Mending a model's output where the source shows what must be in it."""

import re
from collections.abc import Sequence

from ..text.dates import Date
from ..text.overlap import corresponding_offset
from ..text.punctuation import MARKS
from ..text.sexagenary import GANZHI, restore_days, write_day

_OPENER_OF = {"”": "“", "’": "‘", "》": "《"}
_REPETITION = re.compile(r"(.{1,24}?)\1{2,}|(.{6,40}?)\2+", re.DOTALL)
_TRAILING_QUOTES = "”’"


def _most_repeats(text: str) -> int:
    return max((len(run[0]) // len(run[1] or run[2]) for run in _REPETITION.finditer(text)), default=1)


def stop_loops(source: str, output: str) -> str:
    """Cut back any repetition to what the source has. 善哉善哉善哉 may well become 好啊好啊好啊."""
    allowed = max(_most_repeats(source), 1 + bool(re.search(r"(\w{2,}).?\1", source)))
    return _REPETITION.sub(lambda run: run[0][: len(run[1] or run[2]) * allowed], output)


def _unpaired(text: str) -> list[int]:
    """The offsets of the quotes and title marks whose partners lie outside `text`."""
    waiting: dict[str, list[int]] = {opener: [] for opener in _OPENER_OF.values()}
    unpaired = []
    for offset, character in enumerate(text):
        if character in waiting:
            waiting[character].append(offset)
        elif character in _OPENER_OF and waiting[_OPENER_OF[character]]:
            waiting[_OPENER_OF[character]].pop()
        elif character in _OPENER_OF:
            unpaired.append(offset)
    return sorted(unpaired + [offset for offsets in waiting.values() for offset in offsets])


def match_quotes(source: str, output: str) -> str:
    """Leave open and closed what the source does, so that a speech of many sentences stays balanced."""
    wanted, present = _unpaired(source), _unpaired(output)
    if [source[offset] for offset in wanted] == [output[offset] for offset in present]:
        return output
    output = "".join(character for offset, character in enumerate(output) if offset not in present)
    bare = output
    for offset in reversed(wanted):
        mark = source[offset]
        if mark in _OPENER_OF and not any(map(str.isalnum, source[offset:])):
            place = len(bare)
        elif source[offset - 1 : offset] == "：" and "：" in bare:
            colons = [match.end() for match in re.finditer("：", bare)]
            place = colons[min(source.count("：", 0, offset), len(colons)) - 1]
        else:
            place = corresponding_offset(source, offset, bare)
        output = output[:place] + mark + output[place:]
    if [output[offset] for offset in _unpaired(output)] == [source[offset] for offset in wanted]:
        return output
    # The places came out in another order than the marks have, so let them stand at the ends.
    marks = [source[offset] for offset in wanted]
    closers = "".join(mark for mark in marks if mark in _OPENER_OF)
    return bare + closers + "".join(mark for mark in marks if mark not in _OPENER_OF)


def match_ending(source: str, output: str) -> str:
    """A piece of a long sentence must not end as a sentence does, nor a sentence as a clause."""
    ending = source.rstrip(_TRAILING_QUOTES)[-1:]
    body = output.rstrip(_TRAILING_QUOTES)
    if not ending or ending not in MARKS or (ending in "。？！" and body.endswith(tuple("。？！"))):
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
    for name in GANZHI.finditer(source):
        if name[0] not in output:
            pause = "，" if name.start() == 0 and source[2:3] == "，" else ""
            output = put_back(source, output, name.start(), name[0] + pause)
    return output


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
