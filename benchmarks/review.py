"""The time of one edit in a review, with saving it and drawing the rows, in a chapter and in a book."""

import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median

from hf_ancient.alignment.aligner import align_quietly
from hf_ancient.alignment.editing import merge_with_next
from hf_ancient.demo.review_view import review_view
from hf_ancient.demo.saved_reviews import SavedReviews

from .common import data_folder, passages, print_table

EDITS = 50


def milliseconds(data: Path, rows: int) -> float:
    beads = (bead for passage in passages(data) for bead in align_quietly(passage.source, passage.target))
    with tempfile.TemporaryDirectory() as folder:
        saved, times = SavedReviews(Path(folder, "review.sqlite")), []
        saved.start(b"", lambda: list(islice(beads, rows)))
        for row in range(EDITS):
            start = time.perf_counter()
            saved.refresh()
            edit = saved.review and merge_with_next(saved.review.beads, row)
            assert edit
            saved.take(edit)
            review_view(saved.review)
            saved.save_place(row)
            times.append(time.perf_counter() - start)
    return 1000 * median(times)


def main() -> None:
    data = data_folder(__doc__)
    print_table(["Rows", "ms an edit"], [[rows, milliseconds(data, rows)] for rows in (200, 20_000)])


if __name__ == "__main__":
    main()
