"""Telling the line breaks that a program or a page's width made from those that the writer meant."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high

from .script import HAN

_FINISHED = re.compile("[。！？!?][”’」』）)】〕》\"']*$")
_MARK = re.compile("[，。、；：？！,;:?!]")
_SPACED_PHRASES = re.compile(f"[{HAN}]{{2}}[ \t\u3000]+[{HAN}]{{2}}")
_LIST_ITEM = re.compile(
    r"[-*•·#>|◎○●]|\d{1,3}[.、．)]|[一二三四五六七八九十]{1,3}、|[（(][\d一二三四五六七八九十]{1,3}[)）]"
)
_ASCII = re.compile("[ -~]")
_NARROWEST, _NARROWEST_BARE = 8, 16
_QUATRAINS_AND_OCTAVES = (20, 28, 40, 56)


def _width(line: str) -> float:
    """In Chinese characters."""
    return len(line) - len(_ASCII.findall(line)) / 2


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def may_run_on(lines: Sequence[str]) -> list[int]:
    """The indices of the lines that are followed by more text, and not by an indent or an item of a list."""
    return [
        index
        for index, (line, after) in enumerate(pairwise(lines))
        if line.strip() and after.strip() and indent(after) <= indent(line) and not _LIST_ITEM.match(after.lstrip())
    ]


def wrapped_lines(lines: Sequence[str], is_known: bool = False) -> list[int]:
    """The indices of the lines that run on in the next. Those that end with a sentence are left out, unless
    the text `is_known` to be wrapped."""
    lines = [line.rstrip() for line in lines]
    followed = may_run_on(lines)
    unfinished = [index for index in followed if not _FINISHED.search(lines[index][-12:])]
    sizes = Counter(len(lines[index]) for index in unfinished if is_known or len(lines[index]) >= _NARROWEST)
    if not sizes:
        return []
    size = max(sizes, key=lambda size: (sizes[size] * size, size))
    width = median_high(_width(lines[index]) for index in unfinished if len(lines[index]) == size)
    full = [index for index in (followed if is_known else unfinished) if _width(lines[index]) >= 0.85 * width]
    overlong = sum(len(line) for line in lines if len(line) > 1.2 * size + 1 and _width(line) > 1.2 * width + 1)
    if is_known or (overlong <= 0.1 * sum(map(len, lines)) and _is_prose(lines, full, size)):
        return full
    return []


def _is_prose(lines: Sequence[str], full: Sequence[int], size: int) -> bool:
    """Lines of verse are of one length too, but end where a clause does, and have their marks in columns."""
    texts = [lines[index] for index in full]
    if 2 * sum(bool(_MARK.match(text[-1])) for text in texts) > len(texts):
        return False
    columns = Counter(tuple(mark.start() for mark in _MARK.finditer(text)) for text in texts)
    usual, count = columns.most_common(1)[0]
    if usual:
        in_columns = count > 1 and 2 * count > len(texts) and "。" not in texts[0]
        return not in_columns and (any("。" in text for text in texts) or (size >= 20 and len(texts) > 1))
    if any("。" in text for text in texts):
        return True
    are_poems = size in _QUATRAINS_AND_OCTAVES and len(lines[full[-1] + 1]) == size
    is_even = 2 * sum(len(text) == size for text in texts) > len(texts) > 1
    return size >= _NARROWEST_BARE and is_even and not are_poems and not any(map(_SPACED_PHRASES.search, texts))


def full_columns(widths: Sequence[float]) -> list[int]:
    """Of a facsimile's lines, those that fill their column. A heading or a paragraph's last line is shorter, and a
    line of no width holds only a page's number."""
    usual = median_high([width for width in widths if width] or [0])
    full, runs_on = [], False
    for index, width in enumerate(widths):
        runs_on = width >= 0.75 * usual if width else runs_on
        full += [index] * runs_on
    return full
