"""Scoring predicted beads against gold ones. A bead is two lists of sentence indices."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

IndexBead = Sequence[Sequence[int]]
_Members = frozenset[tuple[int, int]]


def _members(bead: IndexBead) -> _Members:
    return frozenset((side, index) for side in (0, 1) for index in bead[side])


def judge(predicted: Sequence[IndexBead], gold: Sequence[IndexBead], tiled: bool = True) -> list[_Members | None]:
    """For each predicted pair, the gold pair that it equals or, if `tiled`, helps to tile; else None."""
    pairs = [_members(bead) for bead in predicted if all(bead)]
    home = {member: pair for pair in map(_members, filter(all, gold)) for member in pair}
    homes = [home.get(min(pair), frozenset()) for pair in pairs]
    covered: dict[_Members, int] = defaultdict(int)
    for pair, whole in zip(pairs, homes, strict=True):
        covered[whole] += len(pair) * (pair <= whole)
    return [
        whole if pair == whole or (tiled and pair <= whole and covered[whole] == len(whole)) else None
        for pair, whole in zip(pairs, homes, strict=True)
    ]


def accuracy(
    documents: Iterable[tuple[Sequence[IndexBead], Sequence[IndexBead]]], tiled: bool = True
) -> dict[str, float]:
    """Precision, recall and F1 in percent over the pairs of all (predicted, gold) documents."""
    right = wrong = wanted = 0
    for predicted, gold in documents:
        verdicts = judge(predicted, gold, tiled)
        right += len(set(verdicts) - {None})
        wrong += verdicts.count(None)
        wanted += sum(map(all, gold))
    return {
        "precision": 100 * right / max(1, right + wrong),
        "recall": 100 * right / max(1, wanted),
        "f1": 200 * right / max(1, right + wrong + wanted),
    }
