"""A text's dates as a table, CSV or JSON Lines."""

import csv
from collections.abc import Sequence
from dataclasses import asdict
from typing import TextIO

from ..dates.tracking import Date
from ..storage.escaping import json_line

_COLUMNS = ("line", "written", "ganzhi", "year", "month", "leap", "day", "western", "reason")


def _write_table(dates: Sequence[Date], file: TextIO) -> None:
    file.write(" line  干支   year    month  day  western      note\n")
    for date in dates:
        month = f"{'leap ' * date.leap}{date.month or ''}"
        written = f"written {date.written}" * (date.written != date.ganzhi)
        note = "; ".join(filter(None, [written, date.reason]))
        row = f"{date.line:5}  {date.ganzhi or '    '}  {date.year or '':>5}  {month:>7}  {date.day or '':>3}"
        file.write(f"{row}  {date.western or '':11}  {note}".rstrip() + "\n")


def _write_csv(dates: Sequence[Date], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(_COLUMNS)
    writer.writerows([getattr(date, column) for column in _COLUMNS] for date in dates)


def _write_json_lines(dates: Sequence[Date], file: TextIO) -> None:
    file.writelines(json_line(asdict(date)) for date in dates)


WRITERS = {"table": _write_table, "csv": _write_csv, "jsonl": _write_json_lines}
