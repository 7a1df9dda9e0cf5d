"""A reviewer's corrections. Every character stays in exactly one bead."""

from collections.abc import Sequence
from dataclasses import replace

from .beads import Bead

# What a reviewer has decided is no longer in doubt.
_REVIEWED = 1.0


def merge_with_next(beads: Sequence[Bead], index: int) -> list[Bead]:
    first, second = beads[index : index + 2]
    merged = Bead(
        first.ancient + second.ancient,
        first.modern + second.modern,
        first.ancient_ids + second.ancient_ids,
        first.modern_ids + second.modern_ids,
        (first.ancient_span[0], second.ancient_span[1]),
        (first.modern_span[0], second.modern_span[1]),
        _REVIEWED,
    )
    return [*beads[:index], merged, *beads[index + 2 :]]


def unpair(beads: Sequence[Bead], index: int) -> list[Bead]:
    bead = replace(beads[index], confidence=_REVIEWED)
    ancient = replace(bead, modern="", modern_ids=(), modern_span=(bead.modern_span[0],) * 2)
    modern = replace(bead, ancient="", ancient_ids=(), ancient_span=(bead.ancient_span[1],) * 2)
    return [*beads[:index], ancient, modern, *beads[index + 1 :]]
