"""What became of each file and document, worst first."""

import csv
from pathlib import Path

from ..storage.escaping import spreadsheet_cell
from .shards import DocumentYield, Tally

REPORT_NAME = "report.tsv"


def worst_first(tally: Tally) -> list[DocumentYield]:
    return sorted(tally.yields, key=lambda each: (each.share, not each.cause))


def write_report(tally: Tally, folder: Path) -> None:
    # The BOM is for Excel.
    with (folder / REPORT_NAME).open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter="\t")
        writer.writerow(["document", "origin", "yield", "pairs", "cause"])
        skipped = [DocumentYield(str(path), "", 0, 0, f"not read: {cause}") for path, cause in tally.skipped.items()]
        for name, origin, share, pairs, cause in (*skipped, *worst_first(tally)):
            writer.writerow([spreadsheet_cell(name), spreadsheet_cell(origin), f"{share:.0%}", pairs, cause])
