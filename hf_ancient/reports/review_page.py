"""One self-contained page for checking an alignment."""

from collections.abc import Sequence
from typing import TextIO

from ..alignment.beads import Bead
from ..alignment.review import kinds
from ..text.overlap import shared_runs
from ..text.plurals import counted
from .pages import templates


def write_review_page(beads: Sequence[Bead], file: TextIO) -> None:
    rows = [(bead, kinds(bead)) for bead in beads]
    doubts = sorted((bead.confidence, row) for row, (bead, kind) in enumerate(rows, 1) if "doubtful" in kind)
    unmatched, reviewed = (sum(name in kind for _, kind in rows) for name in ("unmatched", "reviewed"))
    counts = {"pairs": counted(len(rows) - unmatched, "pair"), "unmatched": unmatched, "reviewed": reviewed}
    page = templates().get_template("review.html")
    file.writelines(page.generate(counts, rows=rows, doubts=doubts, shared_runs=shared_runs))
