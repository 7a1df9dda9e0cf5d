"""One side of an alignment, reduced to what gets compared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..text.script import folding
from ..text.sentences import BRACKETED

# Words that translators nearly always replace, each group led by its modern form (a model-written list).
# Counting them as shared is what places short sentences that have no character in common.
_SYNONYMS = """说曰云谓 到至 回还归返 就乃遂则即 我吾余予朕 你汝尔卿您 这此斯兹 都皆咸悉 想欲 不弗勿毋未莫非 没无
天日 年岁 死卒薨崩 吃食 喝饮 听闻 看视观 很甚 和与 离去 如若 么何奚 吗乎哉邪耶呢 打击伐 派遣 杀斩诛弑
进入 住居 叫号 又复再 从自 在于 给赐 怕恐惧畏 病疾 答对 谁孰 晚夕暮 早旦晨 走行 好善 跟随 兵军"""
_IGNORED = re.compile(BRACKETED)
_OPENING_BRACKETS = "(（[［【〔"
_COMPARED = ((0x30, 0x3A), (0x41, 0x5B), (0x61, 0x7B), (0x3400, 0xA000), (0xE000, 0xFB00), (0x20000, 0x323B0))
# Marks get codes below those of any word. Within sentences they are all compared as BREAK.
STOP, QUESTION, PAUSE, QUOTED = 1, 2, 3, 4
BREAK = 8
_MARKS = {STOP: "。｡！!.", QUESTION: "？?", PAUSE: "，；：,;:", QUOTED: "”’」』\"'"}


@cache
def _comparison_codes() -> np.ndarray:
    """For each code point, the 16-bit code that it is compared as, or 0 if it is ignored."""
    table = np.zeros(0x110000, np.uint16)
    for start, stop in _COMPARED:
        codes = np.arange(start, stop)
        table[start:stop] = codes if stop < 0x10000 else 0xA000 + codes % 0x3800
    for group in _SYNONYMS.split():
        table[code_points(group)] = ord(group[0])
    table[code_points("".join(folding()))] = table[code_points("".join(folding().values()))]
    for code, marks in _MARKS.items():
        table[code_points(marks)] = code
    return table


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def comparison_codes(text: str) -> np.ndarray:
    """A code for each character of `text`; 0 for spaces, note marks and glosses in brackets."""
    if any(bracket in text for bracket in _OPENING_BRACKETS):
        text = _IGNORED.sub(lambda match: " " * len(match[0]), text)
    return _comparison_codes()[code_points(text)]


@dataclass
class Side:
    """
    Attributes:
        codes: The compared characters of all sentences, run together, with a BREAK after each clause.
        offsets: Where each sentence starts in `codes`, and where the last one ends.
        endings: STOP or QUESTION, plus QUOTED if the sentence closes a speech; 0 if it has neither mark.
        headings: True for a line that looks like a title.
        walls: For each sentence, the number of places before it that no bead may span.
        line_ends: True for a sentence that ends its line.
    """

    codes: np.ndarray
    offsets: np.ndarray
    endings: np.ndarray
    headings: np.ndarray
    walls: np.ndarray
    line_ends: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def part(self, start: int, stop: int) -> "Side":
        offsets = self.offsets[start : stop + 1]
        return Side(
            self.codes[offsets[0] : offsets[-1]],
            offsets - offsets[0],
            self.endings[start:stop],
            self.headings[start:stop],
            self.walls[start:stop],
            self.line_ends[start:stop],
        )

    def text(self) -> str:
        return self.codes.tobytes().decode("utf-16-le")


def build_side(
    sentences: Sequence[str], asides: Sequence[int] = (), headings: Sequence[int] = ()
) -> tuple[Side, np.ndarray]:
    """Leave out `asides` and sentences with nothing to compare. Also return the indices of the others."""
    text = "".join(sentences)
    codes = comparison_codes(text)
    sizes = np.fromiter(map(len, sentences), np.int64, len(sentences))
    owners = np.repeat(np.arange(len(sentences), dtype=np.int32), sizes)
    is_aside, is_heading, line_ends = np.zeros((3, len(sentences)), bool)
    line_ends[owners[code_points(text) == (ord("\n") if "\n" in text else ord("\r"))]] = True
    is_aside[list(asides)] = is_heading[list(headings)] = True
    present = (codes != 0) & ~is_aside[owners]
    # Two marks that belong to no sentence let every word look two places ahead.
    codes, owners = (
        np.append(codes[present], np.full(2, PAUSE, np.uint16)),
        np.append(owners[present], np.full(2, -1, np.int32)),
    )

    words = np.flatnonzero(codes > BREAK)
    is_last = np.diff(owners[words], append=np.int32(-1)) != 0
    last = words[is_last]
    kept = owners[last]
    after = [np.where(owners[last + step] == kept, codes[last + step], 0) for step in (1, 2)]
    mark = np.where(after[0] == QUOTED, after[1], after[0])
    endings = np.where((mark == STOP) | (mark == QUESTION), mark + QUOTED * (np.maximum(*after) == QUOTED), 0)

    # Every sentence ends in a BREAK, so that one without its full stop compares like any other.
    broken = np.flatnonzero(is_last | (codes[words + 1] < QUOTED))
    breaks = np.searchsorted(broken, np.flatnonzero(is_last)) + 1
    is_heading = is_heading[kept]
    wall_before = (np.diff(kept, prepend=0) > 1) | is_heading
    wall_before[1:] |= is_heading[:-1]
    side = Side(
        np.insert(codes[words], broken + 1, BREAK),
        np.append(0, np.flatnonzero(is_last) + 1 + breaks),
        endings.astype(np.int8),
        is_heading,
        np.cumsum(wall_before),
        line_ends[kept],
    )
    return side, kept
