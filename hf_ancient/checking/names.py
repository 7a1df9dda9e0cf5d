"""Names that a translation changed, damaged or made up."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from ..text.terms import with_terms
from ..words.headwords import senses_of
from ..words.modern_words import is_surname_at, word_starts
from ..words.names import NameTracker, mentions
from ..words.rare_characters import lost_name_characters
from ..words.said import Said
from ..words.strangers import find_strangers
from ..words.surnames import COMMON, COMPOUND, SINGLE, given_name
from ..words.uses import uses_at
from .comparing import Comparison
from .findings import Finding, Span

# In log odds. The rarer surnames are mostly other words, as 于 and 任 are.
_LIKELY_NAME, _LIKELY_RARE_NAME = -5.5, -1.5
_SURNAMES = re.sub("[于向到任和宗左]", "", SINGLE)
_COMPOUND = frozenset(COMPOUND)
_PLACE, _MOSTLY_KEPT = re.compile(".?[州县郡路]|[川水阳陵城]"), 0.7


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


@cache
def _sounds(character: str) -> list[bytes]:
    """Without tones, the commonest first."""
    readings = (unicodedata.normalize("NFD", sense.reading) for sense in senses_of(character))
    return [reading.encode("ascii", errors="ignore") for reading in readings]


def _misspelt_names(pair: Comparison) -> Iterator[Finding]:
    """颖川 for 颍川: beside a copied character stands one that only sounds like the name's own."""
    ancient, modern = pair.ancient, pair.modern
    beside = {(old + step, new + step) for old, new in pair.shared if ancient[old].isalpha() for step in (-1, 1)}
    for old, new in sorted(beside):
        own, written = ancient[old : old + 1], modern[new : new + 1]
        if own in modern or written in ancient or set(_sounds(written)[:1]).isdisjoint(_sounds(own)):
            continue
        # A loan is rightly written as the character that it stands for, and the title in 曹公 is rightly replaced.
        if own == "公" or any(written in sense.gloss + sense.kind for sense in senses_of(own)):
            continue
        (use,) = uses_at(ancient, [(old, old + 1)])
        is_placed = _PLACE.match(ancient, old + 1) or _surname_before(ancient, old, COMMON)
        if use.ranked()[0][0].word_class == "专名" or (is_placed and use.doubt > _MOSTLY_KEPT):
            yield Finding("name", (old, old + 1), (new, new + 1))


def check_names(pair: Comparison, terms: Sequence[str] = (), said: Said | None = None) -> list[Finding]:
    """`terms` are the full names that the document has had."""
    findings = [*_changed_surnames(pair), *_contradicted_terms(pair, terms)]
    for offset, start, end in lost_name_characters(pair.ancient, pair.modern):
        findings.append(Finding("name", (offset, offset + 1), (start, end)))
    strangers = find_strangers(with_terms(pair.ancient, terms), pair.modern, said) if said else []
    unnamed = (Finding("name", pair.gap_in_ancient(start), (start, start + len(name))) for start, name, _ in strangers)
    # A damaged name also looks like a stranger's.
    for finding in (*_misspelt_names(pair), *unnamed):
        start, end = finding.modern_span
        if all(end <= each.modern_span[0] or each.modern_span[1] <= start for each in findings):
            findings.append(finding)
    return findings
