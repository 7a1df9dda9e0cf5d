"""All the checks, over one sentence and its translation."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from ..dates.tracking import Date
from ..text.script import fold
from ..words.said import Said
from .clauses import check_clauses
from .comparing import Comparison
from .findings import Finding
from .names import check_names
from .negation import check_negation
from .numbers import check_days, check_numbers
from .senses import check_senses

# The work grows with the product of the two lengths, and no real sentence is as long.
MAX_CHARACTERS = 1500


def compare(ancient: str, modern: str) -> Comparison:
    """A pair that is too long is read as empty, which gives no finding."""
    return Comparison("", "") if max(len(ancient), len(modern)) > MAX_CHARACTERS else Comparison(ancient, modern)


def check_pair(
    pair: Comparison,
    strays: Sequence[Finding],
    terms: Iterable[str],
    days: Sequence[tuple[int, Date]],
    said: Said | None,
) -> list[Finding]:
    """What `check_clauses` found, which is `strays`, with what the other checks find, in order of place."""
    findings = [
        *strays,
        *check_names(pair, list(map(fold, terms)), said),
        *check_numbers(pair),
        *check_days(pair, days),
        *check_negation(pair),
        *check_senses(pair),
    ]
    return sorted(findings, key=lambda finding: (finding.ancient_span, finding.modern_span))


# `translate` checks a candidate, and then the sentence, which is mostly the same text.
@lru_cache(maxsize=8)
def _weighed(ancient: str, modern: str) -> tuple[Comparison, list[Finding]]:
    pair = compare(ancient, modern)
    return pair, check_clauses([pair])[0]


def check_sentence(
    ancient: str,
    modern: str,
    terms: Sequence[str] = (),
    to_ancient: bool = False,
    days: Sequence[tuple[int, Date]] = (),
    said: Said | None = None,
) -> list[Finding]:
    """In order of place. With `to_ancient`, the modern side is the original.

    People whom the original doesn't name are found only with `said`, as a sentence alone can't show that.
    """
    findings = check_pair(*_weighed(ancient, modern), terms, days, said)
    if to_ancient:
        turned = {"omission": "addition", "addition": "omission"}
        findings = [replace(finding, kind=turned.get(finding.kind, finding.kind)) for finding in findings]
    return findings
