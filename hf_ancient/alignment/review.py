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


class Review:
    """`counts` has the number of beads of each status, and `row` is the index of the one that the reviewer is at."""

    def __init__(self, beads: Iterable[Bead]) -> None:
        self.beads, self.row = list(beads), 0
        self.counts = Counter(map(status, self.beads))
        # Each is the edit that reverses one.
        self.undoable: list[Edit] = []
        self.redoable: list[Edit] = []

    def _replace(self, edit: Edit) -> Edit:
        replaced, self.beads[edit.start : edit.stop] = self.beads[edit.start : edit.stop], edit.beads
        self.counts.update(map(status, edit.beads))
        self.counts.subtract(map(status, replaced))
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

    def go_to_doubt(self, step: int, worst_first: bool, from_start: bool = False) -> bool:
        """To the next or previous row that is doubtful or unmatched, coming round at the ends; False if none is."""

        def place(row: int) -> tuple[float, int]:
            bead = self.beads[row]
            return ((bead.confidence or 0) if status(bead) == "doubtful" else 1) * worst_first * step, row * step

        doubts = [row for row, bead in enumerate(self.beads) if status(bead) in ("doubtful", "unmatched")]
        here = place(self.row)
        later = [row for row in doubts if place(row) > here]
        # After an edit the row has no rank of its own, and the worst that is left comes next.
        is_unranked = from_start or (worst_first and self.row not in doubts)
        self.row = min(doubts if is_unranked else later or doubts, key=place, default=self.row)
        return bool(doubts)
