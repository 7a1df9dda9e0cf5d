from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_ancient.text.sentences import clause_bounds, split_sentences

AWKWARD = st.text("王至曰。！？，：；“”‘’「」（）()[]《》①1.…\"' \t\n\ra")


@given(AWKWARD | st.text())
def test_pieces_join_to_the_input_and_know_their_offsets(text):
    pieces = split_sentences(text)
    assert "".join(piece.text for piece in pieces) == text
    assert all(piece.text and text[piece.start : piece.end] == piece.text for piece in pieces)


@pytest.mark.parametrize(
    "pieces",
    [
        ["王曰：“可。”", "遂行。"],
        ["曰：「『善』乎？」", "对曰：「然！」"],
        ['王曰："可。"', "遂行。", '"何也？"'],
        ["何也？！", "不知。\n\n", "卷二\r\n", "王至。"],
        ["王至。[1]", "乃还。①", "大雨。"],
        ["王（名政。秦人）至。", "(至 一作：到)"],
        ["长3.5尺。", "王至.", "乃还."],
        ["床前明月光，\n疑是地上霜。"],
        ["陈胜者，阳城人也。", "吴广者\n，阳夏人也。", "陈涉少时，尝\n与人佣耕。"],
    ],
)
def test_splits(pieces):
    assert [piece.text for piece in split_sentences("".join(pieces))] == pieces


@given(AWKWARD, st.integers(2, 20))
def test_clauses_cover_the_text_within_the_limit(text, limit):
    bounds = clause_bounds(text, limit)
    assert (bounds[0], bounds[-1]) == (0, len(text))
    assert all(0 <= end - start <= limit for start, end in pairwise(bounds))


def test_a_long_sentence_is_cut_at_its_strongest_pause():
    assert clause_bounds("一二三四，五六七；八九十，百千万", 12) == [0, 9, 16]
