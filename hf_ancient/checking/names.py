"""Names that a translation changed, damaged or made up."""

import re
from collections.abc import Iterator, Sequence

from ..text.terms import with_terms
from ..words.modern_words import is_surname_at, word_starts
from ..words.names import NameTracker, mentions
from ..words.rare_characters import lost_name_characters
from ..words.said import Said
from ..words.strangers import find_strangers
from ..words.surnames import COMMON, COMPOUND, SINGLE, given_name
from .comparing import Comparison
from .findings import Finding, Span

# In log odds. The rarer surnames are mostly other words, as 于 and 任 are.
_LIKELY_NAME, _LIKELY_RARE_NAME = -5.5, -1.5
_SURNAMES = re.sub("[于向到任和宗左]", "", SINGLE)
_COMPOUND = frozenset(COMPOUND)


def _surname_before(text: str, offset: int, choices: str) -> Span | None:
    before = text[max(0, offset - 3) : offset]
    for surname in (before, before[-2:]):
        if surname in _COMPOUND:
            return offset - len(surname), offset
    return (offset - 1, offset) if before and before[-1] in choices else None


def _changed_surnames(pair: Comparison) -> Iterator[Finding]:
    places, odds = dict(pair.shared), NameTracker().odds
    reported = set()
    for surname, given, offset, features in mentions(pair.ancient, skipped=places):
        start = offset + len(surname)
        if start in reported:
            continue
        place = places.get(start, pair.modern.find(given) if len(given) == 2 else -1)
        span = _surname_before(pair.modern, place, _SURNAMES if len(given) == 2 else COMMON) if place > 0 else None
        least = _LIKELY_NAME if surname in COMMON or surname in _COMPOUND else _LIKELY_RARE_NAME
        if not span or not pair.modern.startswith(given, place) or odds(features) < least:
            continue
        written = pair.modern[slice(*span)]
        # 淮南王安 is rightly 淮南王刘安.
        if (
            written + given[0] not in pair.ancient
            and not pair.modern[: span[0]].endswith(surname)
            and written != surname
        ):
            reported.add(start)
            yield Finding("name", (offset, start + len(given)), (span[0], place + len(given)))


def _contradicted_terms(pair: Comparison, terms: Sequence[str]) -> Iterator[Finding]:
    """The document has had a 王玄谟, and the translation makes 玄谟 a 李.

    A term of one character may well be false, so it counts only against the surname of another term.
    """
    if not terms:
        return
    places, families = dict(pair.shared), {term[0] for term in terms}
    for given in dict.fromkeys(map(given_name, terms)):
        for offset in (found.start() for found in re.finditer(re.escape(given), pair.ancient)):
            place = places.get(offset, 0)
            span = _surname_before(pair.modern, place, COMMON) if pair.modern.startswith(given, place) else None
            if not span or not (len(given) == 2 or pair.modern[span[0]] in families):
                continue
            written = pair.modern[slice(*span)]
            is_known = any(written + given[0] in text for text in (pair.ancient, *terms))
            if not is_known and is_surname_at(span[0], written, word_starts(pair.modern)):
                yield Finding("name", (offset, offset + len(given)), (span[0], place + len(given)))


def check_names(pair: Comparison, terms: Sequence[str] = (), said: Said | None = None) -> list[Finding]:
    """`terms` are the full names that the document has had."""
    findings = [*_changed_surnames(pair), *_contradicted_terms(pair, terms)]
    for offset, start, end in lost_name_characters(pair.ancient, pair.modern):
        findings.append(Finding("name", (offset, offset + 1), (start, end)))
    reported = {offset for finding in findings for offset in range(*finding.modern_span)}
    for start, name, _ in find_strangers(with_terms(pair.ancient, terms), pair.modern, said) if said else ():
        if reported.isdisjoint(range(start, start + len(name))):
            findings.append(Finding("name", pair.gap_in_ancient(start), (start, start + len(name))))
    return findings
