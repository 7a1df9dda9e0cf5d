"""How many 干支 days in the annals get a number, how often it is their translator's, and how fast."""

import re
import time
from collections import Counter, defaultdict

from hf_ancient import find_dates
from hf_ancient.alignment.aligner import align_quietly
from hf_ancient.dates.sexagenary import converted_days, read_number
from hf_ancient.dates.tracking import DateTracker
from hf_ancient.pairs.pair import Pair

from .common import data_folder, passages, print_table

DEVELOPED_ON = ("宋史", "元史", "明史", "金史", "新五代史", "南史", "梁书", "周书")
# Its translator's numbers look arbitrary.
LEFT_OUT = "宋书"


def count_days(chapter: Pair) -> Counter[str]:
    dates, counts = dict(DateTracker().read(chapter.source)), Counter[str]()
    for bead in align_quietly(chapter.source, chapter.target):
        names, numbers = converted_days(bead.ancient, bead.modern)
        # Only where it is plain which number renders which day.
        if len(names) == len(numbers) == 1:
            date = dates.get(bead.ancient_span[0] + bead.ancient.index(names[0]))
            day = date and date.day
            agrees = day == read_number(re.sub("[初日号]", "", numbers[0][0]))
            counts.update(days=1, resolved=bool(day), agreeing=agrees)
    return counts


def speed_row(name: str, chapters: list[Pair]) -> list[object]:
    start = time.process_time()
    dates = [date for chapter in chapters for date in find_dates(chapter.source)]
    middle = time.process_time()
    for chapter in chapters:
        align_quietly(chapter.source, chapter.target)
    millions = sum(len(chapter.source) for chapter in chapters) / 1e6
    resolved = 100 * sum(date.day is not None for date in dates) / len(dates)
    return [name, len(dates), resolved, (middle - start) / millions, (time.process_time() - middle) / millions]


def main() -> None:
    chapters = list(passages(data_folder(__doc__)))
    annals = [chapter for chapter in chapters if "/本纪" in chapter.document]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for chapter in annals:
        book, found = chapter.document.split("/")[0], count_days(chapter)
        half = "Books developed on" if book in DEVELOPED_ON else "Other books"
        for row in [book] if book == LEFT_OUT else ["All", half, book]:
            counts[row] += found
    print_table(
        ["Book", "Days", "Resolved, %", "Of those agreeing, %"],
        [
            [book, n["days"], 100 * n["resolved"] / n["days"], 100 * n["agreeing"] / max(1, n["resolved"])]
            for book, n in sorted(counts.items(), key=lambda item: -item[1]["days"])
            if n["days"] >= 500
        ],
    )
    mirror = [chapter for chapter in chapters if chapter.document.startswith("资治通鉴/")]
    print_table(
        ["Text", "Days", "Resolved, %", "find_dates, s a million characters", "align"],
        [speed_row("资治通鉴", mirror), speed_row("Annals", annals)],
    )


if __name__ == "__main__":
    main()
