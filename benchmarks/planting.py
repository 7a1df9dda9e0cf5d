"""Faults planted in correct translations, each with the place where a check should find it."""

import random
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hf_ancient.checking.findings import Span
from hf_ancient.text.script import fold
from hf_ancient.words.names import NameTracker, mentions
from hf_ancient.words.surnames import COMMON

_CLAUSE = re.compile("[^，。；：？！“”‘’]+")
_SHORTEST_CLAUSE = 4


class Planted(NamedTuple):
    """`span` is where the fault is in `modern`; it is empty where something was taken out."""

    modern: str
    span: Span


def _clauses(text: str) -> list[re.Match[str]]:
    return [clause for clause in _CLAUSE.finditer(text) if len(clause[0]) >= _SHORTEST_CLAUSE]


def drop_clause(ancient: str, modern: str, others: Sequence[str], rng: random.Random) -> Planted | None:
    clauses = _clauses(modern)
    if len(clauses) < 2 or len(_CLAUSE.findall(ancient)) < 2:
        return None
    start, end = rng.choice(clauses).span()
    # One of the marks beside it goes too, and never the sentence's last.
    if modern[end : end + 1] in "，；" or not start:
        end += 1
    elif modern[start - 1] in "，；。":
        start -= 1
    return Planted(modern[:start] + modern[end:], (start, start))


def add_clause(ancient: str, modern: str, others: Sequence[str], rng: random.Random) -> Planted | None:
    own, foreign = list(_CLAUSE.finditer(modern)), _clauses(rng.choice(others))
    if not own or not foreign or (clause := rng.choice(foreign)[0]) in modern:
        return None
    place = rng.randrange(len(own) + 1)
    start = own[place].start() if place < len(own) else own[-1].end()
    added = clause + "，" if place < len(own) else "，" + clause
    return Planted(modern[:start] + added + modern[start:], (start, start + len(added)))


def drop_negative(ancient: str, modern: str, others: Sequence[str], rng: random.Random) -> Planted | None:
    """Any 不 of a translation whose source has one, even if the translator brought that one in."""
    if "不" not in ancient or "不" not in modern:
        return None
    start = rng.choice([found.start() for found in re.finditer("不", modern)])
    return Planted(modern[:start] + modern[start + 1 :], (start, start))


def change_number(ancient: str, modern: str, others: Sequence[str], rng: random.Random) -> Planted | None:
    """One digit of a numeral that the source has too."""
    numerals = [found for found in re.finditer("[一二三四五六七八九十百千万]+", modern) if found[0] in ancient]
    digits = [
        at for found in numerals if found[0] != "一" for at in range(*found.span()) if modern[at] not in "十百千万"
    ]
    if not digits:
        return None
    start = rng.choice(digits)
    other = rng.choice("二三四五六七八九".replace(modern[start], ""))
    return Planted(modern[:start] + other + modern[start + 1 :], (start, start + 1))


def change_surname(ancient: str, modern: str, others: Sequence[str], rng: random.Random) -> Planted | None:
    """Of what both sides have and is likely to be a name."""
    odds = NameTracker().odds
    found = [each for each in mentions(fold(ancient)) if each.surname in COMMON and odds(each.features) > -2.5]
    if not (names := [each.surname + each.given for each in found if each.surname + each.given in modern]):
        return None
    start = modern.index(rng.choice(names))
    other = rng.choice(COMMON[:40].replace(modern[start], ""))
    return Planted(modern[:start] + other + modern[start + 1 :], (start, start + 1))


PLANTERS: dict[str, tuple[str, Callable[..., Planted | None]]] = {
    "omission": ("A clause dropped", drop_clause),
    "addition": ("A clause of another sentence added", add_clause),
    "negation": ("A 不 dropped", drop_negative),
    "number": ("A number changed", change_number),
    "name": ("A surname changed", change_surname),
}
