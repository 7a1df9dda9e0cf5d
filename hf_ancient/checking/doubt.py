"""Whether the shipped model probably got a sentence wrong."""

import math
from collections.abc import Sequence

from .clauses import CLAUSE

# Fitted by `python -m benchmarks.doubt --fit`, for the terms of `evidence`. They rest on the shipped weights.
WEIGHTS = (3.76, 2.2)
THRESHOLD = 7.43
_SHORTEST_UNCHANGED = 10
# One rare character shouldn't outweigh a sentence.
_GREATEST_SURPRISE = 8.0


def evidence(surprises: Sequence[float]) -> tuple[float, float]:
    """The mean surprise at the output's tokens, and the log of its sum."""
    total = sum(min(surprise, _GREATEST_SURPRISE) for surprise in surprises)
    return total / len(surprises), math.log(total + 0.1)


def is_doubtful(source: str, output: str, surprises: Sequence[float]) -> bool:
    """Without `surprises`, which only our own search gives, only a source that came back unchanged is."""
    letters = "".join(CLAUSE.findall(source))
    if len(letters) >= _SHORTEST_UNCHANGED and letters == "".join(CLAUSE.findall(output)):
        return True
    if not surprises:
        return False
    return sum(map(math.prod, zip(WEIGHTS, evidence(surprises), strict=True))) > THRESHOLD
