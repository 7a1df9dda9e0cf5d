"""Checking anyone's translation of a whole text."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from ..alignment.aligner import Text, align_quietly
from ..alignment.beads import Bead
from ..alignment.diagnosis import warn_of_fault
from ..dates.tracking import DateTracker
from ..text.plurals import counted
from ..text.reading import PlainText, read_sentence
from ..text.script import has_han
from ..words.names import NameTracker
from ..words.said import SaidTracker
from .clauses import check_clauses
from .comparing import Comparison
from .findings import Finding
from .sentences import MAX_CHARACTERS, check_pair, compare

# In pairings of an ancient character with a modern one. A larger batch no longer fits the processor's cache.
_BATCH_SIZE = 100_000


@dataclass(slots=True)
class CheckedBead(Bead):
    """A bead with what to look at in it. The findings' spans, like the bead's, are offsets into the whole texts."""

    flags: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()


def _one_sided(ancient: str, modern: str) -> list[Finding]:
    if has_han(ancient):
        return [Finding("omission", (0, len(ancient.rstrip())), (0, 0))]
    return [Finding("addition", (0, 0), (0, len(modern.rstrip())))] if has_han(modern) else []


def _weighed(
    beads: Sequence[Bead], originals: Sequence[PlainText]
) -> Iterator[tuple[PlainText, Comparison, list[Finding]]]:
    """Each bead's translation, the pair, and its stray clauses."""
    totals = accumulate(len(bead.ancient) * len(bead.modern) for bead in beads)
    for _, batch in groupby(zip(totals, beads, originals, strict=True), lambda item: item[0] // _BATCH_SIZE):
        texts = [(old, read_sentence(bead.modern, is_classical=False)) for _, bead, old in batch]
        pairs = [compare(old.text, new.text) for old, new in texts]
        yield from zip((new for _, new in texts), pairs, check_clauses(pairs), strict=True)


def check_beads(beads: Sequence[Bead]) -> Iterator[CheckedBead]:
    names, originals = NameTracker(), [read_sentence(bead.ancient) for bead in beads]
    # A bead that ends a line may be a heading, which the dates need to know.
    texts = [old.text + ("\n" if old.raw.rstrip(" \t\u3000").endswith("\n") else "") for old in originals]
    # In a pass of their own, the names' tables stay in the processor's cache.
    people = [tuple(names.read(old.text)) for old in originals]
    parts = zip(beads, originals, people, DateTracker().read_parts(texts), _weighed(beads, originals), strict=True)
    tracker = SaidTracker()
    for bead, old, terms, days, (new, pair, strays) in parts:
        said = tracker.read(old.text)
        is_pair = has_han(old.text) and has_han(new.text)
        findings = tuple(
            finding.in_raw_texts(old, new).moved(bead.ancient_span[0], bead.modern_span[0])
            for finding in (check_pair(pair, strays, terms, days, said) if is_pair else _one_sided(old.text, new.text))
        )
        fields = (getattr(bead, name) for name in Bead.__dataclass_fields__)
        yield CheckedBead(*fields, tuple(dict.fromkeys(finding.kind for finding in findings)), findings)  # type: ignore[call-arg]


def check(ancient: Text, modern: Text) -> list[CheckedBead]:
    """Align a Classical Chinese text with its modern translation, and report what to look at in each bead.

    Each side is a string, or a list of sentences whose splitting is kept. A record's `flags` are among "omission",
    "addition", "name", "number", "negation" and "sense", and its `findings` say where.
    """
    return check_alignment(align_quietly(ancient, modern))


def check_alignment(beads: Sequence[Bead]) -> list[CheckedBead]:
    warn_of_fault(beads)
    if too_long := sum(
        max(len(bead.ancient), len(bead.modern)) > MAX_CHARACTERS for bead in beads if bead.ancient and bead.modern
    ):
        warnings.warn(f"not checked: {counted(too_long, 'pair')} of over {MAX_CHARACTERS:,} characters", stacklevel=3)
    return list(check_beads(beads))
