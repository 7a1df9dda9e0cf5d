"""A sentence beside its translation, as all the checks see them."""

from bisect import bisect_left

from ..text.numerals import ordinary_numerals
from ..text.overlap import shared_positions
from ..text.script import fold
from .findings import Span


class Comparison:
    """Both texts are folded to Simplified, which keeps their offsets."""

    def __init__(self, ancient: str, modern: str) -> None:
        self.ancient, self.modern = fold(ordinary_numerals(ancient)), fold(ordinary_numerals(modern))
        self.shared = shared_positions(self.ancient, self.modern)
        anchors = [(-1, -1), *self.shared, (len(ancient), len(modern))]
        self._anchors = [old for old, _ in anchors], [new for _, new in anchors]

    def in_modern(self, offset: int) -> int:
        """Where a place in the original falls, in proportion between the nearest shared characters."""
        return _project(offset, *self._anchors)

    def in_ancient(self, offset: int) -> int:
        return _project(offset, *self._anchors[::-1])

    def gap_in_modern(self, offset: int) -> Span:
        return (self.in_modern(offset),) * 2

    def gap_in_ancient(self, offset: int) -> Span:
        return (self.in_ancient(offset),) * 2


def _project(offset: int, here: list[int], there: list[int]) -> int:
    after = bisect_left(here, offset)
    share = (offset - here[after - 1]) / (here[after] - here[after - 1])
    return max(0, round(there[after - 1] + share * (there[after] - there[after - 1])))
