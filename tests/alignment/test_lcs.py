from functools import cache

from hypothesis import given
from hypothesis import strategies as st

import hf_ancient
from tests.samples import invented_pairs, paired

SENTENCES = st.lists(st.text("甲乙丙丁", min_size=1, max_size=4), max_size=7)
SHAPES = {shape for size in range(6) for shape in ((1, size), (size, 1))}


@cache
def common_length(first, second):
    if not first or not second:
        return 0
    if first[0] == second[0]:
        return 1 + common_length(first[1:], second[1:])
    return max(common_length(first[1:], second), common_length(first, second[1:]))


@cache
def best_total(ancient, modern):
    """Try every first bead."""
    totals = (
        common_length("".join(ancient[:height]), "".join(modern[:width])) + best_total(ancient[height:], modern[width:])
        for height, width in SHAPES
        if height <= len(ancient) and width <= len(modern)
    )
    return max(totals, default=0)


@given(SENTENCES, SENTENCES)
def test_matches_brute_force(ancient, modern):
    beads = hf_ancient.align(ancient, modern, method="lcs")
    assert {(len(bead.ancient_ids), len(bead.modern_ids)) for bead in beads} <= SHAPES
    assert sum(common_length(bead.ancient, bead.modern) for bead in beads) == best_total(tuple(ancient), tuple(modern))


def test_ties_go_to_one_to_one_and_then_to_merges():
    assert paired(hf_ancient.align(["甲", "乙"], ["丙", "丁"], method="lcs")) == [("甲", "丙"), ("乙", "丁")]
    assert paired(hf_ancient.align(["甲"], ["甲", "丁"], method="lcs")) == [("甲", "甲丁")]


def test_a_text_too_long_for_the_exact_search():
    pairs = invented_pairs(700)
    assert paired(hf_ancient.align(*map(list, zip(*pairs, strict=True)), method="lcs")) == pairs
