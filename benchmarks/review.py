"""The time of one edit in a review, with saving it and drawing the rows, in a chapter and in a book."""

import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median

from hf_ancient.alignment.aligner import align_quietly
from hf_ancient.demo.review_commands import Request, answer
from hf_ancient.demo.saved_reviews import SavedReviews

from .common import data_folder, passages, print_table

EDITS = 50


def milliseconds(data: Path, rows: int) -> float:
    beads = (bead for passage in passages(data) for bead in align_quietly(passage.source, passage.target))
    with tempfile.TemporaryDirectory() as folder:
        reviews, times = SavedReviews(Path(folder, "review.sqlite")), []
        key, revision = reviews.add("", list(islice(beads, rows))), 0
        for row in range(EDITS):
            start = time.perf_counter()
            revision = answer(reviews, Request(key, revision, row, ["merge"], True, False)).revision
            times.append(time.perf_counter() - start)
        assert revision == EDITS
    return 1000 * median(times)


def main() -> None:
    data = data_folder(__doc__)
    print_table(["Rows", "ms an edit"], [[rows, milliseconds(data, rows)] for rows in (200, 20_000)])


if __name__ == "__main__":
    main()
