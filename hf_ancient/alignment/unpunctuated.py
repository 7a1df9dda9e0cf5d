"""Cutting an unpunctuated side where the other side's sentences end."""

import re
from itertools import pairwise
from math import log
from operator import add

import numpy as np
from rapidfuzz.distance import LCSseq

from ..text.sentences import clause_bounds
from .anchors import cut_into_blocks
from .layout import Layout
from .side import BREAK, Side, build_side, comparison_codes
from .verse import word_evidence

# A shorter run stays whole, and pairs with as many sentences as it needs.
_LONGEST_BARE_RUN = 40
_LONGEST_SENTENCE = 400
_MARK = re.compile("[，。！？；,!?;]")
_FINAL_PARTICLES, _OPENING_WORDS = (
    set(map(chr, comparison_codes(words))) for words in ("也矣焉乎耳欤之", "故夫今乃于是若且然及初既后子")
)
_STRETCH = 24
_REACH = 8
# In nats, against the model's odds. Tuned on half of the development alignments.
_SHARED, _BIGRAM, _RENDERED, _SAME_START, _UNEVEN = 4.0, 1.0, 2.0, 2.0, 5.0


def cut_long_runs(ancient: Layout, modern: Layout, use_model: bool) -> tuple[Layout, Layout]:
    if _bare_length(modern) > _bare_length(ancient) * 3:
        ancient = chop(ancient, _LONGEST_SENTENCE)
        modern = _project(modern, ancient)
    elif _bare_length(ancient):
        modern = chop(modern, _LONGEST_SENTENCE)
        # The model reads the whole text, which a few long lists in it don't repay.
        is_bare = _bare_length(ancient) > 0.3 * len(ancient.text)
        ancient = _project(ancient, modern, use_model and is_bare)
    return chop(ancient, _LONGEST_SENTENCE), chop(modern, _LONGEST_SENTENCE)


def chop(layout: Layout, limit: int) -> Layout:
    """Split what is longer than any real sentence, as comparing two costs the product of their lengths."""
    if layout.presplit:
        return layout
    offsets = [
        start + offset
        for start, end in pairwise(layout.bounds)
        if end - start > limit
        for offset in clause_bounds(layout.text[start:end], limit)
    ]
    return layout.cut(offsets)


def _bare_runs(layout: Layout) -> list[tuple[int, int]]:
    if layout.presplit:
        return []
    return [
        (start, end)
        for start, end in pairwise(layout.bounds)
        if end - start > _LONGEST_BARE_RUN
        and len(_MARK.findall(layout.text, start, end)) < (end - start) / _LONGEST_BARE_RUN
    ]


def _bare_length(layout: Layout) -> int:
    return sum(end - start for start, end in _bare_runs(layout))


def _project(bare: Layout, guide: Layout, use_model: bool = False) -> Layout:
    codes = comparison_codes(bare.text)
    positions = np.flatnonzero(codes > BREAK)
    offsets = np.append(np.arange(0, len(positions), _STRETCH), len(positions))
    unused = np.zeros(len(offsets) - 1, int)
    stretches = Side(codes[positions], offsets, unused, unused, unused, unused)
    sentences, _ = build_side(guide.sentences(), guide.asides)

    odds = None
    if use_model and len(positions):
        from ..engine.punctuator import shipped_punctuator  # Most texts don't need it.

        odds = shipped_punctuator().sentence_end_odds("".join(bare.text[at] for at in positions.tolist()))

    cuts = []
    for (top, left), (bottom, right) in pairwise(cut_into_blocks(stretches, sentences, 100)):
        block = sentences.part(left, right)
        start = int(offsets[top])
        text = stretches.part(top, bottom).text()
        found_here = _matching_cuts(text, block)
        if odds is not None:
            found_here = _refined(found_here, text, block, odds[start : start + len(text) + 1])
        cuts += [start + cut for cut in found_here]
    found = positions[[cut for cut in cuts if 0 < cut < len(positions)]]
    in_bare_run = np.searchsorted(np.ravel(_bare_runs(bare)), found, side="right") % 2 == 1
    return bare.cut(found[in_bare_run].tolist())


def _matching_cuts(text: str, guide: Side) -> list[int]:
    """For each sentence end of `guide`, the place in `text` between the same shared characters."""
    blocks = LCSseq.opcodes(text, guide.text()).as_matching_blocks()
    here = [-1, *(block.a + step for block in blocks for step in range(block.size)), len(text)]
    there = [-1, *(block.b + step for block in blocks for step in range(block.size)), len(guide.codes)]
    ends = guide.offsets[1:]
    cuts = []
    for end, after in zip(ends.tolist(), np.searchsorted(there, ends).tolist(), strict=True):
        first, last = here[after - 1] + 1, here[after]
        # Share out the unmatched characters as the guide's are, unless a particle shows the sentence's end.
        share = (end - there[after - 1] - 0.5) / (there[after] - there[after - 1])
        ideal = first + share * (last - first)
        places = range(max(first, int(ideal) - 3), min(last, int(ideal) + 4) + 1)
        cuts.append(min((abs(cut - ideal) - _boundary_signs(text, cut), cut) for cut in places)[1])
    return cuts


def _refined(cuts: list[int], text: str, guide: Side, odds: np.ndarray) -> list[int]:
    """Move each cut to where a sentence likely ends, and both its neighbours fit their translations."""
    sentences, cuts = [guide.part(at, at + 1).text() for at in range(len(guide))], [0, *cuts]
    for at, (before, after) in enumerate(pairwise(sentences), 1):
        low, high = cuts[at - 1], cuts[at + 1]
        near = range(max(low + 1, cuts[at] - _REACH), min(high, cuts[at] + _REACH + 1))
        if high - low <= 2 * _LONGEST_SENTENCE:
            scores = {cut: odds[cut] + _fit(text[low:cut], before, text[cut:high], after) for cut in near}
            cuts[at] = max(scores, key=scores.__getitem__, default=cuts[at])
    return cuts[1:]


def _fit(first: str, first_guide: str, second: str, second_guide: str) -> float:
    shared = LCSseq.similarity(first, first_guide) + LCSseq.similarity(second, second_guide)
    unevenness = abs(log((len(first) + 2) / (len(first_guide) + 3) * (len(second_guide) + 3) / (len(second) + 2)))
    _, bigrams, rendered = map(add, word_evidence(first, first_guide), word_evidence(second, second_guide))
    return (
        _BIGRAM * bigrams
        + _RENDERED * rendered
        + _SHARED * shared
        + _SAME_START * (second[0] == second_guide[0])
        - _UNEVEN * unevenness
    )


def _boundary_signs(text: str, cut: int) -> float:
    before, after = text[cut - 1 : cut], text[cut : cut + 1]
    return 3 * (before in _FINAL_PARTICLES) + 1.5 * (after in _OPENING_WORDS) - 3 * (after in _FINAL_PARTICLES)
