"""An alignment under review, with every edit that led to it."""

from collections import Counter
from collections.abc import Iterable

from .beads import Bead, ReviewedBead
from .editing import Edit

DOUBTFUL = 0.9


def status(bead: Bead) -> str:
    if isinstance(bead, ReviewedBead):
        return "reviewed"
    if not (bead.ancient_ids and bead.modern_ids):
        return "unmatched"
    return "doubtful" if bead.confidence is not None and bead.confidence < DOUBTFUL else "sure"


def kinds(bead: Bead) -> tuple[str, ...]:
    """What it counts as. A row that a reviewer has left without a partner is still unmatched."""
    if isinstance(bead, ReviewedBead) and not (bead.ancient_ids and bead.modern_ids):
        return "reviewed", "unmatched"
    return (status(bead),)


def _counts(beads: Iterable[Bead]) -> Counter[str]:
    return Counter(kind for bead in beads for kind in kinds(bead))


class Review:
    """`counts` has the number of beads of each kind, and `row` is the index of the one that the reviewer is at.

    `doubt` has the rank and row of the last doubt that they were taken to, which outlive its correction.
    """

    def __init__(self, beads: Iterable[Bead]) -> None:
        self.beads, self.row = list(beads), 0
        self.counts = _counts(self.beads)
        self.doubt: tuple[float, int] | None = None
        # Each is the edit that reverses one.
        self.undoable: list[Edit] = []
        self.redoable: list[Edit] = []

    def _replace(self, edit: Edit) -> Edit:
        replaced, self.beads[edit.start : edit.stop] = self.beads[edit.start : edit.stop], edit.beads
        self.counts.update(_counts(edit.beads))
        self.counts.subtract(_counts(replaced))
        if self.doubt and self.doubt[1] >= edit.start:
            rank, row = self.doubt
            self.doubt = rank, max(edit.start, row + len(edit.beads) - len(replaced))
        self.go_to(min(max(self.row, edit.start), edit.start + len(edit.beads) - 1))
        return Edit(edit.start, edit.start + len(edit.beads), replaced)

    def apply(self, edit: Edit) -> None:
        self.undoable.append(self._replace(edit))
        self.redoable.clear()

    def undo(self) -> None:
        if self.undoable:
            self.redoable.append(self._replace(self.undoable.pop()))

    def redo(self) -> None:
        if self.redoable:
            self.undoable.append(self._replace(self.redoable.pop()))

    def go_to(self, row: int) -> None:
        self.row = max(0, min(row, len(self.beads) - 1))

    def doubts(self) -> list[int]:
        return [row for row, bead in enumerate(self.beads) if status(bead) in ("doubtful", "unmatched")]

    def _place(self, row: int) -> tuple[float, int]:
        """The least confident come first, and the unmatched last."""
        bead = self.beads[row]
        return (bead.confidence or 0) if status(bead) == "doubtful" else 1, row

    def begin(self, worst_first: bool) -> None:
        self.row, self.doubt = 0, None
        if worst_first:
            self.go_to_doubt(1, worst_first)

    def go_to_doubt(self, step: int, worst_first: bool) -> bool:
        """To the next or previous row that is doubtful or unmatched; False if there is none that way.

        One that was passed over is behind the reviewer, whatever they have edited since."""
        doubts, here = self.doubts(), self.doubt or (-1, 0)
        if not worst_first:
            rows = [row for row in doubts if (row - self.row) * step > 0]
        elif step > 0:
            rows = sorted((row for row in doubts if self._place(row) > here), key=self._place)
        else:
            rows = sorted((row for row in doubts if self._place(row) <= here and row != self.row), key=self._place)
        if rows:
            self.row = rows[0] if step > 0 else rows[-1]
            if worst_first:
                self.doubt = self._place(self.row)
        return bool(rows)
