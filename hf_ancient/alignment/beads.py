"""The unit of an alignment."""

from dataclasses import dataclass


@dataclass(slots=True)
class Bead:
    """Sentences that translate each other or, where one side is empty, text without a partner.

    Spans are character offsets into the input; for a list of sentences, into the sentences joined.
    `confidence` is the chance that the bead is right, or None from the `lcs` method.
    """

    ancient: str
    modern: str
    ancient_ids: tuple[int, ...]
    modern_ids: tuple[int, ...]
    ancient_span: tuple[int, int]
    modern_span: tuple[int, int]
    confidence: float | None


@dataclass(slots=True)
class ReviewedBead(Bead):
    """One that a person has accepted or corrected."""


# A bead as half-open ranges of sentence indices: ancient start and stop, modern start and stop, confidence.
Link = tuple[int, int, int, int, float | None]
