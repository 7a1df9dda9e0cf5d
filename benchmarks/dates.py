"""How many 干支 days in the annals get a number, and how often it is their translator's."""

import re
from collections import Counter, defaultdict

from hf_ancient.alignment.aligner import align_quietly
from hf_ancient.dates.sexagenary import converted_days, read_number
from hf_ancient.dates.tracking import DateTracker

from .common import data_folder, passages, print_table


def main() -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for passage in passages(data_folder(__doc__)):
        if "/本纪" not in passage.document:
            continue
        dates = dict(DateTracker().read(passage.source))
        for bead in align_quietly(passage.source, passage.target):
            names, numbers = converted_days(bead.ancient, bead.modern)
            # Only where it is plain which number renders which day.
            if len(names) == len(numbers) == 1:
                date = dates.get(bead.ancient_span[0] + bead.ancient.index(names[0]))
                day = date and date.day
                agrees = day == read_number(re.sub("[初日号]", "", numbers[0][0]))
                for book in (passage.document.split("/")[0], "All"):
                    counts[book].update(days=1, resolved=bool(day), agreeing=agrees)
    print_table(
        ["Book", "Days", "Resolved, %", "Of those agreeing, %"],
        [
            [book, n["days"], 100 * n["resolved"] / n["days"], 100 * n["agreeing"] / max(1, n["resolved"])]
            for book, n in sorted(counts.items(), key=lambda item: -item[1]["days"])
            if n["days"] >= 500
        ],
    )


if __name__ == "__main__":
    main()
