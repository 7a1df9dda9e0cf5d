"""Checking anyone's translation of a whole text."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..alignment.aligner import Text, align_quietly
from ..alignment.beads import Bead
from ..alignment.diagnosis import warn_of_fault
from ..dates.tracking import Date, DateTracker
from ..text.plurals import counted
from ..text.reading import read_sentence
from ..text.script import has_han
from ..words.names import NameTracker
from .findings import Finding
from .sentences import MAX_CHARACTERS, check_sentence


@dataclass(slots=True)
class CheckedBead(Bead):
    """A bead with what to look at in it. The findings' spans, like the bead's, are offsets into the whole texts."""

    flags: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()


def _findings(ancient: str, modern: str, terms: Sequence[str], days: Sequence[tuple[int, Date]]) -> list[Finding]:
    if not has_han(modern):
        return [Finding("omission", (0, len(ancient.rstrip())), (0, 0))] if has_han(ancient) else []
    if not has_han(ancient):
        return [Finding("addition", (0, 0), (0, len(modern.rstrip())))]
    return check_sentence(ancient, modern, terms, days=days)


def check_beads(beads: Sequence[Bead]) -> Iterator[CheckedBead]:
    names, originals = NameTracker(), [read_sentence(bead.ancient) for bead in beads]
    # A bead that ends a line may be a heading, which the dates need to know.
    texts = [old.text + ("\n" if old.raw.rstrip(" \t\u3000").endswith("\n") else "") for old in originals]
    for bead, old, days in zip(beads, originals, DateTracker().read_parts(texts), strict=True):
        new = read_sentence(bead.modern, is_classical=False)
        findings = tuple(
            finding.in_raw_texts(old, new).moved(bead.ancient_span[0], bead.modern_span[0])
            for finding in _findings(old.text, new.text, list(names.read(old.text)), days)
        )
        fields = (getattr(bead, name) for name in Bead.__dataclass_fields__)
        yield CheckedBead(*fields, tuple(dict.fromkeys(finding.kind for finding in findings)), findings)  # type: ignore[call-arg]


def check(ancient: Text, modern: Text) -> list[CheckedBead]:
    """Align a Classical Chinese text with its modern translation, and report what to look at in each bead.

    Each side is a string, or a list of sentences whose splitting is kept. A record's `flags` are among "omission",
    "addition", "name", "number" and "negation", and its `findings` say where.
    """
    return check_alignment(align_quietly(ancient, modern))


def check_alignment(beads: Sequence[Bead]) -> list[CheckedBead]:
    warn_of_fault(beads)
    if too_long := sum(
        max(len(bead.ancient), len(bead.modern)) > MAX_CHARACTERS for bead in beads if bead.ancient and bead.modern
    ):
        warnings.warn(f"not checked: {counted(too_long, 'pair')} of over {MAX_CHARACTERS:,} characters", stacklevel=3)
    return list(check_beads(beads))
