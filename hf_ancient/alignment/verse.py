"""Scoring for regular verse, whose translations are long and free, and put its words in another order."""

from collections import Counter
from functools import cache

import numpy as np

from ..words.lexicon import find_word
from .scoring import PairScorer, stretches
from .side import BREAK, Side, comparison_codes

# In nats, fitted to the literary works by tools/fit_aligner.py --verse.
VERSE_WEIGHTS = {
    "shared characters": 0.352,
    "ancient characters": -0.327,
    "modern characters": 0.056,
    "odd length ratio": -0.506,
    "pair": 3.572,
    "merge": -1.443,
    "further sentences": 0.816,
    "several on both sides": -2.74,
    "only one asks": -0.128,
    "only one closes a speech": -0.335,
    "same first character": 0.743,
    "same last character": 0.202,
    "root of shared characters": 0.715,
    "shortfall from chance": -1.107,
    "root of all characters": -0.328,
    "characters shared in any order": 0.42,
    "shared bigrams": -0.333,
    "characters rendered": 0.1,
    "odd clause ratio": -1.092,
    "ends a modern line": 0.684,
    "runs over a modern line": -1.58,
}
_LINE_LENGTHS = (5, 7)
_REGULAR_SHARE, _FEWEST_LINES = 0.7, 4
_PARTICLES = frozenset("的了着地是一不在有人")
_LEAST_SHARE = 0.03


def is_verse(side: Side) -> bool:
    lengths = np.diff(np.flatnonzero(side.codes == BREAK), prepend=-1) - 1
    regular = sum(np.count_nonzero(lengths == length) for length in _LINE_LENGTHS)
    return bool(regular >= max(_FEWEST_LINES, _REGULAR_SHARE * len(lengths)))


@cache
def _renderings(character: str) -> frozenset[str]:
    """The characters of its usual renderings, as they are compared."""
    counts: Counter[str] = Counter()
    if not (word := find_word(character)):
        return frozenset()
    for text, count in word.renderings:
        counts.update(dict.fromkeys(text, count))
    usual = "".join(other for other, count in counts.items() if count >= _LEAST_SHARE * word.uses)
    return frozenset(map(chr, comparison_codes(usual))) - _PARTICLES


def word_evidence(ancient: str, modern: str) -> tuple[int, int, int]:
    """Characters shared in any order, bigrams shared, and characters that the lexicon finds rendered."""
    own, present = set(ancient) - {chr(BREAK)}, set(modern)
    bigrams = sum(
        ancient[at : at + 2] in modern for at in range(len(ancient) - 1) if chr(BREAK) not in ancient[at : at + 2]
    )
    new = present - own
    return len(own & present), bigrams, sum(not new.isdisjoint(_renderings(each)) for each in own - present)


class VerseScorer(PairScorer):
    weights, usual_log_ratio = VERSE_WEIGHTS, 0.75

    def features(self, top: np.ndarray, bottom: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        texts = stretches(self.texts[0], self.ancient, top, bottom), stretches(self.texts[1], self.modern, left, right)
        evidence = np.array(list(map(word_evidence, *texts))).reshape(-1, 3).T
        clauses = [np.array([text.count(chr(BREAK)) for text in side]) for side in texts]
        # Line ends say nothing in a translation that has one after every sentence, or none.
        ends = self.modern.line_ends
        counted = np.append(0, np.cumsum(ends))
        telling = 0 < ends[:-1].sum() < 0.9 * (len(ends) - 1)
        own = [
            np.abs(np.log(clauses[1] / clauses[0]) - 0.2),
            telling * ends[right - 1],
            telling * (counted[right - 1] > counted[left]),
        ]
        return np.concatenate([super().features(top, bottom, left, right), evidence, own])
