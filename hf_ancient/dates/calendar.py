"""Chinese eras and lunar months, from the tables of the sanmiao package (MIT).

Years are astronomical: 0 is 1 BCE.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from operator import itemgetter
from typing import NamedTuple

from ..text.script import fold

# Rival states kept their own calendars. Those numbered higher are Japan's and Korea's.
_CHINESE_CALENDARS = ("1", "2", "3")
FIRST_YEAR, LAST_YEAR = -245, 1911
# From 690 to 700 the year ran 正月, 腊月, 一月, 二月. The tables give the second and third these numbers.
ZHOU_TWELFTH, ZHOU_FIRST = 13, 14
# Slips in the table: an era's name and first year there, and its true first year and length. None repeats another row.
_CORRECTIONS = {
    ("前元", -179): (-178, 16),
    ("", -179): (-178, 16),
    ("前元", -156): (-155, 7),
    ("永平", 291): (291, 1),
    ("神龙", 705): (705, 3),
    ("凤历", 908): None,
    ("乾贞", 928): None,
    ("天福", 941): None,
    ("建隆", 962): None,
    ("嘉祐", 1054): None,
    ("明受", 1129): (1129, 1),
    ("至治", 1321): (1321, 3),
    ("天历", 1328): (1328, 3),
    ("宣光", 1370): (1371, 9),
    ("建文", 1398): (1399, 4),
    ("永乐", 1402): (1403, 22),
}
# The table begins the Yuan with its first era name, and its annals with these reigns.
_YUAN, _MONGOL_KHANS = 124, ((1206, 22), (1229, 13), (1246, 3), (1251, 9))


class Era(NamedTuple):
    name: str
    calendar: int
    dynasty: int
    first_year: int
    years: int
    rulers: frozenset[int] = frozenset()


class Month(NamedTuple):
    number: int
    leap: bool


class Lunation(NamedTuple):
    """A month of one year. `start` is its first day's Julian day number."""

    month: Month
    start: int
    length: int

    def day(self, cycle_index: int) -> int | None:
        """The day of the month that has this place in the cycle of sixty, if any has."""
        day = (cycle_index - cycle_index_of(self.start)) % 60 + 1
        return day if day <= self.length else None


def cycle_index_of(julian_day: int) -> int:
    return (julian_day + 49) % 60


def table_rows(name: str, *columns: str) -> Iterator[tuple[str, ...]]:
    # The tables alone: importing sanmiao loads pandas, and its own interface takes half a second a date.
    path = distribution("sanmiao").locate_file(f"sanmiao/data/{name}.csv")
    with open(str(path), encoding="utf-8", newline="") as file:
        rows = csv.reader(file)
        yield from map(itemgetter(*map(next(rows).index, columns)), rows)


@cache
def eras() -> list[Era]:
    """Reigns without an era name are included, with an empty one."""
    found: dict[tuple[str, int, int], Era] = {}
    columns = ("era_name", "cal_stream", "dyn_id", "ruler_id", "era_start_year", "max_year")
    for name, calendar, *numbers in table_rows("era_table", *columns):
        if calendar.partition(".")[0] not in _CHINESE_CALENDARS:
            continue
        name, (dynasty, ruler, *span) = fold(name), (int(float(number or 0)) for number in numbers)
        if true_span := _CORRECTIONS.get((name, span[0]), span):
            era = Era(name, int(float(calendar)), dynasty, true_span[0], true_span[1])
            # An era has a row for each of its rulers.
            known = found.get((name, dynasty, era.first_year), era)
            years, rulers = max(known.years, era.years), known.rulers | {ruler}
            found[name, dynasty, era.first_year] = era._replace(years=years, rulers=rulers)
    return [*found.values(), *(Era("", 3, _YUAN, *reign) for reign in _MONGOL_KHANS)]


@cache
def _lunations() -> dict[tuple[int, int], list[tuple[str, ...]]]:
    table = defaultdict(list)
    columns = ("cal_stream", "ind_year", "month", "intercalary", "nmd_jdn", "max_day")
    for row in table_rows("lunar_table_dump", *columns):
        if row[0] in _CHINESE_CALENDARS:
            table[int(row[0]), int(row[1])].append(row[2:])
    # For five months 762 began at the winter solstice. The histories number them as usual, or by their branches.
    renumbered = [(number, *row[1:]) for number, row in zip(("11", "12", "1", "2", "3"), table[3, 762], strict=False)]
    table[3, 761] += renumbered[:2]
    table[3, 762][:5] = renumbered[2:]
    return dict(table)


@cache
def lunations(calendar: int, year: int) -> tuple[Lunation, ...]:
    """In order. Before 104 BCE the year began with its tenth month. Once a state's table ends, another's serves."""
    rows = next((found for each in (calendar, 3, 1) if (found := _lunations().get((each, year)))), ())
    return tuple(
        Lunation(Month(int(number), leap == "1"), int(float(start) + 0.5), int(float(length)))
        for number, leap, start, length in rows
    )
