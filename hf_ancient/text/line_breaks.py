"""The line breaks that fall inside a sentence: by the layout if it tells, and otherwise by the words."""

import re
from collections.abc import Callable, Sequence

from .script import HAN, PRIVATE_USE
from .wrapping import full_columns, indent, may_run_on, wrapped_lines

# For each end of a line with the start of the next, the chance of a pause between them.
Pauses = Callable[[Sequence[tuple[str, str]]], Sequence[float]]

_CHARACTER = f"[{HAN}{PRIVATE_USE}]"
_UNFINISHED = re.compile(f"(?:[，、；,;“‘「『《]|[曰云说說道问問答言][：:][“「]?|{_CHARACTER}》)$")
_NO_START = tuple("，。、；：？！”’」』》")
_CLAUSE = re.compile(f"{_CHARACTER}+")
_MARK = re.compile("[，。；？！,;]")
_BYLINE = re.compile("[撰著注註編编纂輯辑校疏譯译]$")
_NAME = re.compile(f"(?<!{_CHARACTER}){_CHARACTER}{{2,4}}$")
_NO_END = tuple("不弗勿毋而")
_REACH, _LONGEST_TITLE = 40, 15
# A line without a mark may be a title, so it is joined to the next only where a pause is very unlikely.
_LIKELY_PAUSE, _POSSIBLE_PAUSE, _PAUSE_AFTER_A_TITLE = 0.5, 0.02, 0.001
_TITLE_ENDING = re.compile("[记記序传傳说說赋賦论論铭銘表书書篇歌行吟曲引令慢诗詩词詞疏辞辭解志纪紀章]$|[第卷其]|章句")


def _is_verse(line: str) -> bool:
    sizes = [len(clause) for clause in _CLAUSE.findall(line)]
    return len(sizes) > 1 and len(set(sizes)) == 1 and sizes[0] >= 4


def _stands_apart(before: str, line: str, after: str) -> bool:
    """A title above its author, an author below a title, or verse without marks. To the punctuator, a name looks like
    the subject of what follows it."""
    if _MARK.search(line) or line.endswith(_NO_END):
        return False
    may_be_title = len(_CLAUSE.findall(line)[-1]) <= _LONGEST_TITLE
    if may_be_title and not _MARK.search(after) and (_NAME.search(after) or len(line) == len(after)):
        return True
    return bool(_NAME.search(line) and before and not _MARK.search(before))


def guess_pauses(joints: Sequence[tuple[str, str]]) -> list[float]:
    """Without a model: a writer who punctuates a line of prose would have marked a pause at its end too."""
    runs_on = (line.endswith(_NO_END) or (_MARK.search(line) and _MARK.search(after)) for line, after in joints)
    return [float(not each) for each in runs_on]


def _least_chance(line: str, after: str) -> float:
    """How likely a pause must be for the line to end there."""
    if _MARK.search(line):
        return _LIKELY_PAUSE
    is_title = _TITLE_ENDING.search(line) or _is_verse(after.partition("。")[0])
    return _PAUSE_AFTER_A_TITLE if is_title else _POSSIBLE_PAUSE


def running_lines(lines: Sequence[str], is_known: bool = False, pauses: Pauses = guess_pauses) -> list[int]:
    """The indices of the lines that run on in the next. See `wrapped_lines` for `is_known`."""
    found, undecided = set(wrapped_lines(lines, is_known)), []
    for index in set(may_run_on(lines)) - found:
        line, after = lines[index].strip(), lines[index + 1].strip()
        if (_UNFINISHED.search(line[-4:]) and (line[-1] != "》" or _MARK.search(line))) or after.startswith(_NO_START):
            found.add(index)
        elif _CLAUSE.match(line[-1]) and _CLAUSE.match(after) and not _is_verse(line):
            before = next((each for each in reversed(lines[max(0, index - 2) : index]) if each.strip()), "")
            if not _stands_apart(before, line, after):
                undecided.append((index, (line[-_REACH:], after[:_REACH])))
    chances = pauses([joint for _, joint in undecided]) if undecided else []
    for (index, joint), chance in zip(undecided, chances, strict=True):
        if chance < _least_chance(*joint):
            found.add(index)
    return sorted(found)


def running_columns(lines: Sequence[str], widths: Sequence[float]) -> list[int]:
    """The same for a facsimile's columns. A byline may fill its column, and a heading is indented unlike the text."""
    full = set(full_columns(widths))

    def ends_there(index: int) -> bool:
        line, after = lines[index], lines[index + 1] if index + 1 < len(lines) else ""
        is_heading = 0 < indent(after) != indent(line) and index + 1 not in full
        return is_heading or bool(indent(line) and _BYLINE.search(line.rstrip()))

    return sorted(index for index in full if not ends_there(index))
