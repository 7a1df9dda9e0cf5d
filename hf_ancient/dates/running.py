"""The running date, as a hidden Markov model over year and month.

Each mention either moves the date or only refers to another, and each 干支 day is evidence: a wrong month lacks
half of them. Days late in a text so settle its beginning, and one miswritten day loses nothing.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from .calendar import ZHOU_FIRST, ZHOU_TWELFTH, Era, Lunation, cycle_index_of, eras, lunations
from .mentions import ANY_LEAP_MONTH, LAST_DAY, Day, Mention, Year
from .years import Reading, in_year, numbered


class Position(NamedTuple):
    """`month` counts the year's months from 0, leap months included."""

    era: Era
    year: int
    month: int | None = None

    def lunation(self) -> Lunation | None:
        return None if self.month is None else lunations(self.era.calendar, self.year)[self.month]


# None stands for a year that isn't known.
State = Position | None
Belief = dict[State, float]

_MISWRITTEN_DAY, _UNNAMED_MONTH, _MISWRITTEN_MONTH = 0.03, 0.01, 0.002
_LOSING_TRACK = 1e-4
# The months of a year that the calendar lacks would fit some other year's by luck, for a long while.
_LEAST_LUCK = 0.25
_NEGLIGIBLE = 1e-5
# Within so many years of the running date, a repeated era name means the near one.
_NEAR, _FAR_OFF = 80, 0.002
_ANY_START = (1 << 60) - 1
_ZAI_YEARS = range(744, 759)


@dataclass
class Step:
    """A mention of a year or a month, and the days that follow it with neither."""

    mention: Mention
    later: list[Day] = field(default_factory=list)


class Outcome(NamedTuple):
    state: State
    moved: bool


def day_number(day: Day, lunation: Lunation) -> int | None:
    place = lunation.length if day.place == LAST_DAY else day.place
    if day.cycle_index is None:
        return place if place and place <= lunation.length else None
    number = lunation.day(day.cycle_index)
    return number if place in (None, number) else None


class _Evidence:
    """The likelihood of some days, in each month."""

    def __init__(self, days: Sequence[Day]) -> None:
        each = [
            _starts_that_fit(day.cycle_index, day.place) for day in days if day.counts and day.cycle_index is not None
        ]
        # Bit n of each is for a month that starts on day n of the cycle: all days fit, all but one, the first.
        self._all = self._most = _ANY_START
        self._first = each[0] if each else 0
        for starts in each:
            self._all, self._most = self._all & starts, self._most & starts | self._all
        best = 1.0 if self._all else _MISWRITTEN_DAY if self._most else _UNNAMED_MONTH
        self._by_luck = best * max(_LEAST_LUCK, self._all.bit_count() / 60)

    def of(self, state: State) -> float:
        if not self._first:
            return 1.0
        if state is None:
            return self._by_luck
        if state.month is None:
            return 0.1 * self._by_luck
        start = 1 << cycle_index_of(lunations(state.era.calendar, state.year)[state.month].start)
        if self._all & start:
            return 1.0
        return _MISWRITTEN_DAY if self._most & start else _UNNAMED_MONTH if self._first & start else _MISWRITTEN_MONTH


@cache
def _starts_that_fit(cycle_index: int, place: int | None) -> int:
    numbers = (29, 30) if place == LAST_DAY else (place,) if place else range(1, 31)
    return sum(1 << (cycle_index - number + 1) % 60 for number in numbers)


def _shares(weights: dict[Reading, float], total: float) -> list[tuple[State, float]]:
    scale = total / (sum(weights.values()) or 1)
    return [(Position(*reading), weight * scale) for reading, weight in weights.items()]


def _named_readings(year: Year) -> dict[Reading, float]:
    readings = {key: weight for n in year.numbers for key, weight in numbered(year.eras, n, year.context).items()}
    if year.western is not None:
        printed = {reading: weight for reading, weight in readings.items() if reading.year == year.western}
        everyone = in_year(year.western)
        same_number = {
            each: weight for each, weight in everyone.items() if each.year - each.era.first_year + 1 in year.numbers
        }
        # Where the era and the 干支 agree against it, the Western year is the misprint.
        return (
            printed
            or same_number
            or {each: w for each, w in readings.items() if _has_cycle(each.year, year)}
            or everyone
        )
    return readings


def _has_cycle(number: int, year: Year) -> bool:
    return (number - 4) % 60 == year.cycle_index


@cache
def _later_eras(era: Era) -> list[Era]:
    return [
        other
        for other in eras()
        if other.dynasty == era.dynasty and other.first_year >= era.first_year and other != era
    ]


@cache
def _distinct_eras() -> list[tuple[Era, float]]:
    longest = {(era.calendar, era.first_year): era for era in sorted(eras(), key=lambda era: era.years)}
    return [(era, 1.0) for era in longest.values()]


def _counting_on(old: Position, numbers: Sequence[int]) -> Iterator[tuple[State, float]]:
    """A year without its era is a later one of the same era, or an early one of the next."""
    for number in numbers:
        gap = old.era.first_year + number - 1 - old.year
        if number <= old.era.years:
            yield Position(old.era, old.year + gap), 1.0 if gap == 1 else 0.3 if gap >= 0 else 0.005
        for era in _later_eras(old.era):
            gap = era.first_year + number - 1 - old.year
            if number <= era.years and (0 <= gap <= 1 or 0 <= era.first_year - old.year <= 3):
                yield Position(era, old.year + gap), 0.3 if gap == 1 else 0.01


def _years_after(old: State, year: Year, named: dict[Reading, float], may_guess: bool) -> list[tuple[State, float]]:
    if year.step is not None:
        return [(old and Position(old.era, old.year + year.step), 1.0)]
    if named:
        closeness = {new: _closeness(old, new) for new in named}
        nearest = max(closeness.values())
        # A leap of centuries starts another text, where a step back is often a flashback.
        total = 1.0 if old is None else 0.3 if nearest == _FAR_OFF else nearest
        moves = _shares({new: named[new] * closeness[new] for new in named}, total)
    elif old is None:
        guesses = (numbered(_distinct_eras(), number, year.context) for number in year.numbers if may_guess)
        moves = [*_shares({key: weight for each in guesses for key, weight in each.items()}, 1.0), (None, 1.0)]
    else:
        # A name that is no era in that year, as in 太平十年, may be no era at all.
        moves = [*_counting_on(old, year.numbers), (None, 0.002)]
    if year.is_zai:
        moves = [(new, weight) for new, weight in moves if new and new.year in _ZAI_YEARS]
    if year.cycle_index is not None:
        moves = [
            (new, weight * (0.1 if new is None else 1.0 if _has_cycle(new.year, year) else 0.01))
            for new, weight in moves
        ]
    return moves


def _closeness(old: State, new: Reading) -> float:
    if old is None or abs(new.year - old.year) > _NEAR:
        return _FAR_OFF
    is_same = new.era.dynasty == old.era.dynasty
    return (1.0 if is_same else 0.5) if new.year >= old.year else 0.3 if is_same else 0.03


@cache
def _months_named(calendar: int, year: int, number: int, leap: bool) -> list[int]:
    months = [each.month for each in lunations(calendar, year)]
    usual = {ZHOU_FIRST: 1, ZHOU_TWELFTH: 12, 12: ZHOU_TWELFTH}.get(number)
    for wanted in (number, usual):
        found = [i for i, month in enumerate(months) if month.leap == leap and wanted in (month.number, ANY_LEAP_MONTH)]
        if found:
            return found
    return []


def _months_after(old: State, month: tuple[int, bool], may_turn: bool) -> Iterator[tuple[State, float]]:
    if old is None:
        yield None, 1.0
        return
    era, year, now = old
    indices = _months_named(era.calendar, year, *month)
    goes_on = now is None or any(index >= now for index in indices)
    for index in indices:
        yield Position(era, year, index), 1.0 if now is None or index >= now else 0.02
    if not indices:
        yield Position(era, year), _MISWRITTEN_DAY
    if may_turn and now is not None:
        # A year's heading may be missing.
        for index in _months_named(era.calendar, year + 1, *month):
            yield Position(era, year + 1, index), 0.001 if goes_on else 0.5 if now >= 10 and index <= 1 else 0.03
    yield None, _LOSING_TRACK if goes_on else 0.003


def _moves(old: State, mention: Mention, named: dict[Reading, float], may_guess: bool) -> list[tuple[State, float]]:
    moves = _years_after(old, mention.year, named, may_guess) if mention.year else [(old, 1.0)]
    if mention.month is None:
        return moves
    return [
        (new, weight * more)
        for middle, weight in moves
        for new, more in _months_after(middle, mention.month, not mention.year)
    ]


def follow(start: Belief, steps: Sequence[Step]) -> tuple[list[dict[Outcome, float]], Belief]:
    """The chance of each outcome of each step, given all the steps, and the belief after the last."""
    has_days = [bool(step.mention.days or step.later) for step in steps]
    belief, history = start, []
    for index, step in enumerate(steps):
        mention, edges = step.mention, []
        together, later = _Evidence([*mention.days, *step.later]), _Evidence(step.later)
        staying = (1 - mention.running) * _Evidence(mention.days).of(None)
        named = _named_readings(mention.year) if mention.year else {}
        # Trying every era is slow, and proves nothing unless many days follow.
        may_guess = belief.get(None, 0) > 0.02 and sum(has_days[index : index + 16]) >= 6
        reached: Belief = defaultdict(float)
        for old, chance in belief.items():
            for new, weight in _moves(old, mention, named, may_guess):
                edges.append((old, new, True, share := chance * mention.running * weight * together.of(new)))
                reached[new] += share
            edges.append((old, old, False, share := chance * max(staying, 1e-9) * later.of(old)))
            reached[old] += share
        total = sum(reached.values())
        belief = {state: share / total for state, share in reached.items() if share > _NEGLIGIBLE * total}
        history.append((edges, reached))

    posterior, outcomes = belief, []
    for edges, reached in reversed(history):
        earlier: Belief = defaultdict(float)
        found: dict[Outcome, float] = defaultdict(float)
        for old, new, moved, share in edges:
            if (chance := posterior.get(new, 0) * share / (reached[new] or 1)) > _NEGLIGIBLE:
                earlier[old] += chance
                found[Outcome(new, moved)] += chance
        posterior = earlier
        outcomes.append(found)
    return outcomes[::-1], belief
