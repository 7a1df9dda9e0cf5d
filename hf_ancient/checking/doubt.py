"""Whether the shipped model probably got a sentence wrong."""

import math
from collections.abc import Sequence

from .clauses import CLAUSE

# Fitted by `python -m benchmarks.doubt --fit`, for the terms of `evidence`. They rest on the shipped weights.
WEIGHTS = (3.46, 1.3, 0.0)
THRESHOLD = 5.62
_SHORTEST_CLAUSE = 4
_SHORTEST_UNCHANGED = 10
# One rare character shouldn't outweigh a sentence.
_GREATEST_SURPRISE = 8.0


def evidence(source: str, output: str, surprises: Sequence[float]) -> tuple[float, float, float]:
    """The mean surprise at the output's tokens, the log of its sum, and the share of the source left as it was."""
    total = sum(min(surprise, _GREATEST_SURPRISE) for surprise in surprises)
    clauses = CLAUSE.findall(source)
    kept = sum(len(clause) for clause in clauses if len(clause) >= _SHORTEST_CLAUSE and clause in output)
    return total / len(surprises), math.log(total + 0.1), kept / max(1, sum(map(len, clauses)))


def is_doubtful(source: str, output: str, surprises: Sequence[float]) -> bool:
    """Without `surprises`, which only our own search gives, only a source that came back unchanged is."""
    letters = "".join(CLAUSE.findall(source))
    if len(letters) >= _SHORTEST_UNCHANGED and letters == "".join(CLAUSE.findall(output)):
        return True
    if not surprises:
        return False
    return sum(map(math.prod, zip(WEIGHTS, evidence(source, output, surprises), strict=True))) > THRESHOLD
