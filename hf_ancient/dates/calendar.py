"""Chinese eras and lunar months, from the tables of the sanmiao package (MIT).

Years are astronomical: 0 is 1 BCE.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from typing import NamedTuple

from ..text.script import fold

# Rival states kept their own calendars. Those numbered higher are Japan's and Korea's.
_CHINESE_CALENDARS = (1, 2, 3)


class Era(NamedTuple):
    name: str
    calendar: int
    dynasty: int
    first_year: int
    years: int


class Month(NamedTuple):
    number: int
    leap: bool


def _rows(name: str) -> Iterator[dict[str, str]]:
    # The tables alone: importing sanmiao loads pandas, and its own interface takes half a second a date.
    path = distribution("sanmiao").locate_file(f"sanmiao/data/{name}.csv")
    with open(str(path), encoding="utf-8", newline="") as file:
        yield from (row for row in csv.DictReader(file) if float(row["cal_stream"] or 0) in _CHINESE_CALENDARS)


@cache
def eras() -> list[Era]:
    """Reigns without an era name are included, with an empty one."""
    numbers = ("cal_stream", "dyn_id", "era_start_year", "max_year")
    return [Era(fold(row["era_name"]), *(int(float(row[name])) for name in numbers)) for row in _rows("era_table")]


@cache
def _months() -> dict[tuple[int, int], dict[Month, tuple[int, int]]]:
    """By calendar and year, in order: each month's first day in the cycle of sixty, from 0, and its length."""
    table: dict[tuple[int, int], dict[Month, tuple[int, int]]] = defaultdict(dict)
    for row in _rows("lunar_table_dump"):
        month = Month(int(row["month"]), row["intercalary"] == "1")
        year = table[int(row["cal_stream"]), int(row["ind_year"])]
        year.setdefault(month, (int(row["nmd_gz"]) - 1, int(float(row["max_day"]))))
    return dict(table)


def day_of_month(calendar: int, year: int, month: Month, cycle_index: int) -> int | None:
    """None if the month lacks that day, or the year that month."""
    first, length = _months().get((calendar, year), {}).get(month, (0, 0))
    day = (cycle_index - first) % 60 + 1
    return day if day <= length else None


def months_of(calendar: int, year: int) -> list[Month]:
    """In order. Before 104 BCE the year began with its tenth month."""
    return list(_months().get((calendar, year), ()))
