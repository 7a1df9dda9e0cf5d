"""Which characters two texts share in order, whatever their scripts."""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.distance import LCSseq

from .script import fold

_PAUSE = re.compile("[，。、；：？！,;:?!]+[”’」』]* ?")


def shared_positions(first: str, second: str) -> list[tuple[int, int]]:
    blocks = LCSseq.opcodes(fold(first), fold(second)).as_matching_blocks()
    return [(block.a + step, block.b + step) for block in blocks for step in range(block.size)]


def corresponding_offset(source: str, offset: int, output: str, leaning: int = 0) -> int:
    """Where in `output` something that stands at `offset` in `source` belongs. Between two shared characters, it
    takes in as little as it can if it is `leaning` on the words after it (1) or before it (-1)."""
    if not any(map(str.isalnum, source[:offset])):
        return 0
    pairs = shared_positions(source, output)
    before = max((pair for pair in pairs if pair[0] < offset), default=(-1, -1))
    after = min((pair for pair in pairs if pair[0] >= offset), default=(len(source), len(output)))
    behind, ahead = offset - before[0] - 1, after[0] - offset
    return before[1] + 1 if behind < ahead or (behind == ahead and leaning < 0) else after[1]


def proportional_offset(source: str, offset: int, output: str) -> int:
    """The same, for a cut: it shares out the words that stand between two shared characters."""
    anchors = [(-1, -1), *shared_positions(source, output), (len(source), len(output))]
    after = bisect_left(anchors, (offset, -1))
    (low, start), (high, end) = anchors[after - 1 : after + 1]
    gap = high - low - 1
    return start + 1 + (math.ceil((offset - low - 1) * (end - start - 1) / gap) if gap else 0)


def corresponding_pause(source: str, offset: int, output: str) -> int | None:
    """If a clause of `source` ends at `offset`, where its translation does."""
    ours, theirs = ([pause.end() for pause in _PAUSE.finditer(text.rstrip()[:-1])] for text in (source, output))
    if offset not in ours or not theirs:
        return None
    if len(ours) == len(theirs):
        return theirs[ours.index(offset)]
    ideal = proportional_offset(source, offset, output)
    return min(theirs, key=lambda place: abs(place - ideal))


def with_marks(text: str, spans: Sequence[tuple[int, int]]) -> str:
    """With 【】 round each of the spans, which are in order."""
    for start, end in reversed(spans):
        text = f"{text[:start]}【{text[start:end]}】{text[end:]}"
    return text


def shared_runs(first: str, second: str) -> list[list[tuple[str, bool]]]:
    """Each text in runs, true for those whose letters the other has too."""
    pairs = [pair for pair in shared_positions(first, second) if first[pair[0]].isalnum()]
    return [_runs(text, {pair[side] for pair in pairs}) for side, text in enumerate((first, second))]


def _runs(text: str, marked: set[int]) -> list[tuple[str, bool]]:
    groups = groupby(enumerate(text), lambda item: item[0] in marked)
    return [("".join(character for _, character in group), shared) for shared, group in groups]
