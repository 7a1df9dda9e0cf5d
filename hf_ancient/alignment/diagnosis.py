"""Why two texts gave few pairs, or worthless ones."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

from ..text.plurals import counted
from ..text.register import modern_odds
from ..text.script import fold
from .beads import Bead

CONFIDENT = 0.5
# Their pairs are worthless, however confident.
IDENTICAL, SWAPPED = "identical", "swapped"
UNRELATED, HALF_TRANSLATED = "unrelated", "half translated"
_SAMPLED_BEADS, _SAMPLED_CHARACTERS = 60, 200
_SWAPPED_ODDS = 6.0


class Fault(NamedTuple):
    cause: str
    warning: str


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def diagnose(beads: Sequence[Bead]) -> Fault | None:
    sample = beads[:: 1 + len(beads) // _SAMPLED_BEADS]
    sides = [[_letters(text[:_SAMPLED_CHARACTERS]) for text in (bead.ancient, bead.modern)] for bead in sample]
    ancient, modern = ("".join(pair[side] for pair in sides) for side in (0, 1))
    if sum(len(old) for old, new in sides if old == new) > 0.9 * max(len(ancient), len(modern)):
        return Fault(IDENTICAL, "both sides are the same text; give the original and its translation")
    if len(ancient) > len(modern) and modern_odds(ancient) - modern_odds(modern) > _SWAPPED_ODDS:
        return Fault(SWAPPED, "the two sides seem swapped; give the classical text first")
    if not beads or beads[0].confidence is None:
        return None
    paired = sum(len(bead.ancient_ids) for bead in beads if bead.modern_ids and (bead.confidence or 0) >= CONFIDENT)
    rows, columns = sum(len(bead.ancient_ids) for bead in beads), sum(len(bead.modern_ids) for bead in beads)
    if paired <= 0.25 * (shorter := min(rows, columns)):
        count = f"confident pairs hold only {paired} of {counted(shorter, 'sentence')}"
        return Fault(UNRELATED, f"the texts seem unrelated: {count}; check that one translates the other")
    if (alone := sum(len(bead.ancient_ids) for bead in beads if not bead.modern_ids)) >= max(2, 0.3 * rows):
        return Fault(HALF_TRANSLATED, f"{alone} of {rows} sentences have no translation")
    return None


def warn_of_fault(beads: Sequence[Bead]) -> None:
    """The beads themselves show that a part is untranslated."""
    if (fault := diagnose(beads)) and fault.cause != HALF_TRANSLATED:
        warnings.warn(fault.warning, stacklevel=3)
