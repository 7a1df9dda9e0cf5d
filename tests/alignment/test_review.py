import pytest
from hypothesis import given
from hypothesis import strategies as st

import hf_ancient
from hf_ancient.alignment import editing
from hf_ancient.alignment.review import Review, kinds, status
from hf_ancient.reports.alignments import read_beads
from hf_ancient.reports.exports import write_beads
from tests.samples import ANCIENT, MODERN, PAIRS, paired

TEXTS = f" 题\n{ANCIENT}鸡犬相闻，老死不相往来。\n\n", f"{MODERN}\n（注：节选。）"
BEADS = hf_ancient.align(*TEXTS)
EDITS = [
    editing.accept,
    editing.merge_with_next,
    editing.unpair,
    *(lambda *place, by=by: editing.split(*place, by) for by in (False, True)),
    *(
        lambda *place, how=(side, is_down, by): editing.move(*place, *how)
        for side in (0, 1)
        for is_down in (False, True)
        for by in (False, True)
    ),
]
STEPS = st.lists(st.tuples(st.sampled_from([*EDITS, "undo", "undo", "redo"]), st.integers(0, 5)), max_size=40)


@given(STEPS)
def test_no_edits_and_undos_lose_or_reorder_a_character(steps):
    review = Review(BEADS)
    for step, row in steps:
        if isinstance(step, str):
            getattr(review, step)()
        elif edit := step(review.beads, row % len(review.beads)):
            assert edit.stop - edit.start <= 2
            review.apply(edit)
        for side, text in zip(("ancient", "modern"), TEXTS, strict=True):
            cells = [[getattr(bead, side + part) for part in ("", "_span", "_ids")] for bead in review.beads]
            assert "".join(cell for cell, _, _ in cells) == text
            assert all(text[slice(*span)] == cell and bool(ids) == bool(cell) for cell, span, ids in cells)
            numbers = [number for _, _, ids in cells for number in ids]
            assert numbers == sorted(numbers)
            assert set(numbers) == {number for bead in BEADS for number in getattr(bead, f"{side}_ids")}
        assert sorted(review.counts.elements()) == sorted(kind for bead in review.beads for kind in kinds(bead))
    while review.undoable:
        review.undo()
    assert review.beads == BEADS


def test_splitting_and_moving():
    beads = hf_ancient.align(*PAIRS[6])
    assert paired(editing.split(beads, 0).beads) == [("失期，", "误了期限，"), ("法皆斩。", "按照法律都要斩首。")]
    moved = editing.move(hf_ancient.align(ANCIENT, MODERN), 1, editing.MODERN_SIDE, False, by_clause=True)
    assert [bead.modern for bead in moved.beads] == [PAIRS[0][1] + "吴广是阳夏人，", "表字叫叔。"]


@pytest.mark.parametrize(
    ("worst_first", "confidences", "keys", "rows"),
    [
        (False, (1, 0.8, 1, 0.2, 1, 0.5, 1, 1), "nnnnpp", [1, 3, 5, None, 3, 1]),
        (True, (1, 0.8, 1, 0.2, 1, 0.5, 1, 1), "nnnnpp", [3, 5, 1, None, 5, 3]),
        # A skipped doubt stays skipped after an edit, a move or the last doubt, and can be gone back to.
        (True, (1, 0.8, 1, 0.2, 1, 0.5, 1, 1), "nnananp", [3, 5, 1, None, 3]),
        (True, (1, 0.8, 1, 0.2, 1, 0.5, 1, 1), "nnkkn", [3, 5, 1]),
        (True, (1, 1, 1, 0.2, 1, 1, 1, 1), "nknp", [3, None, 3]),
        (True, (1, 0.5, 1, 0.5, 0.5, 0.5, 1, 1), "nnkmnn", [1, 3, 3, 4]),
        (True, (1, 0.5, 1, 0.5, 0.5, 0.5, 1, 1), "nnkxn", [1, 3, 5]),
    ],
)
def test_every_doubt_is_reached_once(worst_first, confidences, keys, rows):
    beads = hf_ancient.align(ANCIENT, MODERN)
    for bead, confidence in zip(beads, confidences, strict=True):
        bead.confidence = confidence
    review, reached = Review(beads), []
    for key in keys:
        if key in "np":
            reached.append(review.row if review.go_to_doubt(1 if key == "n" else -1, worst_first) else None)
        elif key == "k":
            review.go_to(review.row - 1)
        else:
            edit = {"a": editing.accept, "m": editing.merge_with_next, "x": editing.unpair}[key]
            review.apply(edit(review.beads, review.row))
    assert reached == rows


@pytest.mark.filterwarnings("ignore:.*TMX holds only pairs")
@pytest.mark.parametrize("suffix", [".jsonl", ".parquet", ".csv", ".tsv", ".xlsx", ".tmx"])
def test_an_export_opens_again(tmp_path, suffix):
    review = Review(BEADS)
    review.apply(editing.merge_with_next(BEADS, 2))
    write_beads(review.beads, tmp_path / f"a{suffix}")
    beads = read_beads(tmp_path / f"a{suffix}", "utf-8", 1000)
    assert paired(beads) == paired(review.beads)
    assert [status(bead) for bead in beads if paired([bead])] == [
        status(bead) for bead in review.beads if paired([bead])
    ]
    assert beads == review.beads or suffix not in (".jsonl", ".parquet")
