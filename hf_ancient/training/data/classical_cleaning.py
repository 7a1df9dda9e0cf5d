"""Mending a chapter's pairs and giving them their terms, so that a model learns no bad habits."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from rapidfuzz.distance import LCSseq

from ...dates.sexagenary import converted_days, restore_days
from ...pairs.pair import Pair
from ...text.punctuation import strip_marks, widen_marks
from ...text.script import fold
from ...text.terms import RENDERED_AS, TERM_END
from ...words.modern_words import is_ordinary_word
from ...words.names import NameTracker, mentions
from ...words.rare_characters import is_garbled, mend_rare_characters
from ...words.surnames import COMMON, given_name
from .grounding import Ungrounded, ground
from .misprints import loses_courtesy_name, mend_misread, without_heading

# Raise it with any change to what cleaning makes of a pair: a run that is resumed then says so.
CLEANING_VERSION = 5
VERSE = "verse"
_DEBRIS = re.compile(f'["\r\n\u3000{TERM_END}{RENDERED_AS}]')
_CLAUSE = re.compile("[^，。；：？！]+")
_LIKELY_NAME_ODDS = -1.5
_LIKELY_TERM_CHANCE = 0.2


def tidy(text: str) -> str:
    return fold(widen_marks(_DEBRIS.sub("", text))).replace("“：", "：“").strip()


def classical_fault(ancient: str, modern: str, genre: str = "") -> str | None:
    """Why a pair would teach a bad habit, if it would."""
    old, new = strip_marks(ancient), strip_marks(modern)
    if not old or not new:
        return "one side is empty"
    if len(old) >= 10 and len(new) <= 1.05 * len(old) and LCSseq.similarity(old, new) >= 0.93 * len(old):
        return "the translation repeats the source"
    if len(new) < 0.92 * len(old) - 1 or _lacks_a_clause(ancient, new):
        return "the translation is cut short"
    if len(new) > 3 * len(old) + 6 and genre != VERSE:
        return "the translation is far too long"
    return None


def _lacks_a_clause(ancient: str, bare_modern: str) -> bool:
    """A translation that is no longer than usual and has no trace of some long clause."""
    clauses = _CLAUSE.findall(ancient)
    if len(clauses) < 2 or len(bare_modern) > 1.25 * len(ancient):
        return False
    present = set(bare_modern)
    return any(len(clause) >= 5 and present.isdisjoint(clause) for clause in clauses)


def _people(pairs: Sequence[tuple[str, str]], terms: Sequence[Mapping[str, float]], tracker: NameTracker) -> set[str]:
    """The likely names that the translation writes in full too."""
    names: set[str] = set()
    for (ancient, modern), chances in zip(pairs, terms, strict=True):
        names.update(name for name, chance in chances.items() if chance >= _LIKELY_TERM_CHANCE and name in modern)
        names.update(
            surname + given
            for surname, given, _, features in mentions(ancient)
            if surname + given in modern and tracker.odds(features) > _LIKELY_NAME_ODDS
        )
    # Two characters are too little to go on after a surname such as 向 or 任.
    return {name for name in names if (len(name) > 2 or name[0] in COMMON) and not is_ordinary_word(name)}


def _restore_surnames(modern: str, chances: Mapping[str, float], people: set[str]) -> str:
    """Some translators leave 玄谟 as it is. A model that learnt from them too would restore by the toss of a coin."""
    for name, chance in chances.items():
        given = given_name(name)
        is_sure = chance >= 0.6 and len(given) == 2 and name in people and name[:-1] not in modern
        if is_sure and (found := re.search(f"(?:^|(?<=[，。；、])){re.escape(given)}", modern)):
            modern = modern[: found.start()] + name + modern[found.end() :]
    return modern


def clean_chapter(chapter: Sequence[Pair], faults: Sequence[str | None], mended: Counter[str]) -> Iterator[Pair | str]:
    """Each pair mended, or why it is unfit. Those with `faults` already still show what the chapter has said."""
    pairs = [(tidy(pair.source), tidy(pair.target)) for pair in chapter]
    whole = mend_rare_characters(pairs)
    tracker = NameTracker()
    terms = [tracker.read(ancient) for ancient, _ in pairs]
    people = _people([(pair[0], modern or "") for pair, modern in zip(pairs, whole, strict=True)], terms, tracker)
    for pair, (ancient, damaged), modern, chances, fault in zip(chapter, pairs, whole, terms, faults, strict=True):
        if pair.reviewed and ancient and damaged and not fault:
            yield pair._replace(source=ancient, target=damaged, terms=tuple(chances))
            continue
        if fault or modern is None:
            yield fault or "a rare character is lost and can't be put back"
            continue
        bare = without_heading(ancient, modern)
        proofread = mend_misread(ancient, bare)
        missing, numbers = converted_days(ancient, proofread)
        dated = (restore_days(ancient, proofread) if numbers else None) if missing else proofread
        if dated is None:
            yield "a 干支 is lost and can't be put back"
            continue
        if fault := classical_fault(ancient, dated, pair.genre):
            yield fault
            continue
        try:
            grounded = ground(ancient, dated, list(chances), people)
        except Ungrounded as addition:
            yield f"the translation adds {addition}"
            continue
        is_damaged = pair.genre != VERSE and is_garbled(grounded, ancient + "".join(chances))
        if is_damaged or loses_courtesy_name(ancient, grounded):
            yield "the translation is garbled"
            continue
        named = _restore_surnames(grounded, chances, people)
        changes = {
            "a rare character was put back": modern != damaged,
            "a heading was taken out": bare != modern,
            "a misread character was put right": proofread != bare,
            "a 干支 was put back": dated != proofread,
            "an addition was taken out": grounded != dated,
            "a surname was restored": named != grounded,
        }
        mended.update(change for change, happened in changes.items() if happened)
        yield pair._replace(source=ancient, target=named, terms=tuple(chances))
