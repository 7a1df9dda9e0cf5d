"""Turning a text's 干支 days into days of the month, and into Western dates."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby

from ..text.numerals import ordinary_numerals
from ..text.script import fold
from .calendar import ZHOU_FIRST, ZHOU_TWELFTH, Lunation, cycle_index_of
from .mentions import WRITTEN_STEMS, Day, Mention, MentionReader
from .running import Belief, Outcome, Position, Step, day_number, follow
from .sexagenary import CYCLE
from .western import historical_year, western_date
from .years import starting_readings

NO_YEAR, NO_MONTH, NO_SUCH_DAY = "no year known", "no month known", "no such day in that month"
# So many characters are dated at once. It bounds the memory, and no day needs more context.
MOST_AT_ONCE = 500_000
_SURE, _POSSIBLE = 0.9, 0.02


@dataclass(frozen=True)
class Date:
    """A day in the text. `day` is None unless there is one answer; negative years are BCE.

    Attributes:
        ganzhi: Empty for an unresolved day that the text gives in another way, such as 晦.
        line: From 1.
        written: The day as the text has it, in Simplified characters.
        western: Such as 0626-07-02; Julian before 15 October 1582.
        reason: Why `day` or `western` is None.
        years: The years that fit, if several do.
    """

    ganzhi: str
    year: int | None = None
    month: int | None = None
    leap: bool = False
    day: int | None = None
    # Two dates are equal if their first five fields are.
    line: int = field(default=1, compare=False)
    written: str = field(default="", compare=False)
    western: str | None = field(default=None, compare=False)
    reason: str | None = field(default=None, compare=False)
    years: tuple[int, ...] = field(default=(), compare=False)

    @property
    def is_miswritten(self) -> bool:
        return self.written != self.ganzhi and self.written.startswith(tuple(WRITTEN_STEMS))


class DateTracker:
    def __init__(self, year: int | str | None = None) -> None:
        readings = {} if year is None else starting_readings(year)
        total = sum(readings.values())
        self._belief: Belief = {Position(*each): weight / total for each, weight in readings.items()} or {None: 1.0}
        self._reader = MentionReader()

    def read(self, line: str) -> list[tuple[int, Date]]:
        """Each day in the next part of the text, with its offset. The more lines it has, the more is resolved."""
        steps, asides = [Step(Mention())], []
        for mention in self._reader.read(fold(ordinary_numerals(line))):
            if not mention.running:
                asides.append((len(steps) - 1, mention))
            elif mention.year or mention.month:
                steps.append(Step(mention))
            else:
                steps[-1].later += mention.days
        outcomes, self._belief = follow(self._belief, steps)
        found: dict[int, Date] = {}
        for step, chances in zip(steps, outcomes, strict=True):
            found.update(_dates(step, chances))
            if (
                step.mention.days
                and _names_its_year(step.mention)
                and sum(c for o, c in chances.items() if o.moved) < _SURE
            ):
                found.update(_dates_aside([step.mention], chances))
        for (index, _), group in groupby(asides, lambda aside: (aside[0], aside[1].sentence)):
            found.update(_dates_aside([mention for _, mention in group], outcomes[index]))
        return sorted(found.items())

    def read_parts(self, parts: Sequence[str]) -> list[list[tuple[int, Date]]]:
        """The same for each of the parts that join to the text, with offsets into that part."""
        starts = [0, *accumulate(map(len, parts))]
        days: list[list[tuple[int, Date]]] = [[] for _ in parts]
        for _, group in groupby(range(len(parts)), lambda index: starts[index] // MOST_AT_ONCE):
            indices = list(group)
            for offset, date in self.read("".join(parts[index] for index in indices)):
                index = bisect_right(starts, offset := offset + starts[indices[0]]) - 1
                days[index].append((offset - starts[index], date))
        return days


def _names_its_year(mention: Mention) -> bool:
    return mention.year is not None and (bool(mention.year.eras) or mention.year.western is not None)


def _dates_aside(mentions: Sequence[Mention], running: dict[Outcome, float]) -> Iterator[tuple[int, Date]]:
    """What one sentence only refers to has no year until it names one. The running date tells eras apart."""
    if not any(mention.days for mention in mentions):
        return
    first = next((index for index, mention in enumerate(mentions) if _names_its_year(mention)), len(mentions))
    for mention in mentions[:first]:
        yield from _dates(Step(mention), {Outcome(None, True): 1.0})
    steps = [Step(replace(mention, running=1.0)) for mention in mentions[first:]]
    for step, chances in zip(steps, follow({max(running, key=running.__getitem__).state: 1.0}, steps)[0], strict=True):
        yield from _dates(step, chances)


def _counted_from_new_moon(days: Sequence[Day], lunation: Lunation) -> Lunation:
    """Where the text's 朔 is a day off the tables' reconstruction, the text is the witness."""
    for day in days:
        if day.place == 1 and day.cycle_index is not None:
            shift = (day.cycle_index - cycle_index_of(lunation.start) + 30) % 60 - 30
            if abs(shift) == 1:
                return Lunation(lunation.month, lunation.start + shift, min(30, lunation.length - shift))
    return lunation


def _dates(step: Step, chances: dict[Outcome, float]) -> Iterator[tuple[int, Date]]:
    own, days = len(step.mention.days), [*step.mention.days, *step.later]
    # For each day: the chance of each reason for no answer, and of each year, month and number.
    answers: list[dict[str | tuple[int, Lunation, int], float]] = [defaultdict(float) for _ in days]
    for (state, moved), chance in chances.items() if days else ():
        if chance < 1e-4 and len(chances) < 50:
            continue
        lunation, skipped = state and state.lunation(), 0 if moved else own
        numbers: list[int | None] = []
        if lunation:
            lunation = _counted_from_new_moon(days[skipped:], lunation)
            numbers = [day_number(day, lunation) for day in days[skipped:]]
            # If its first day doesn't fit, the month itself is in doubt until most of the others do.
            if numbers and not numbers[0] and days[skipped].counts and 2 * numbers.count(None) >= len(numbers):
                numbers = [None] * len(numbers)
        for index, answer in enumerate(answers):
            if state is None or index < skipped:
                answer[NO_YEAR] += chance
            elif lunation is None:
                answer[NO_MONTH] += chance
            else:
                number = numbers[index - skipped]
                answer[(state.year, lunation, number) if number else NO_SUCH_DAY] += chance
    for day, answer in zip(days, answers, strict=True):
        yield day.offset, _date(day, answer)


def _date(day: Day, answers: dict[str | tuple[int, Lunation, int], float]) -> Date:
    name = "" if day.cycle_index is None else CYCLE[day.cycle_index]
    fitting = {answer: chance for answer, chance in answers.items() if not isinstance(answer, str)}
    by_number: dict[int, float] = defaultdict(float)
    by_julian_day: dict[int, float] = defaultdict(float)
    for (_, lunation, number), chance in fitting.items():
        by_number[number] += chance
        by_julian_day[lunation.start + number - 1] += chance
    years = tuple(sorted({historical_year(year) for (year, _, _), chance in fitting.items() if chance >= _POSSIBLE}))
    choice = f"these years fit: {', '.join(map(str, years))}" if len(years) > 1 else None
    if max(by_number.values(), default=0) < _SURE:
        failures = {answer: chance for answer, chance in answers.items() if isinstance(answer, str)}
        if choice and sum(failures.values()) < 0.5:
            return Date(name, written=day.written, reason=choice, years=years)
        # One year fits, and nothing bears it out.
        reason = max(failures, key=failures.__getitem__) if sum(failures.values()) >= 0.5 else NO_YEAR
        return Date(name, written=day.written, reason=reason)
    year, lunation, number = max(fitting, key=fitting.__getitem__)
    month, leap = lunation.month
    month = {ZHOU_TWELFTH: 12, ZHOU_FIRST: 1}.get(month, month)
    julian_day = lunation.start + number - 1
    if by_julian_day[julian_day] < _SURE:
        return Date(
            name, None, month, leap, number, written=day.written, reason=choice or NO_YEAR, years=years * bool(choice)
        )
    name = CYCLE[cycle_index_of(julian_day)]
    return Date(name, historical_year(year), month, leap, number, written=day.written, western=western_date(julian_day))
