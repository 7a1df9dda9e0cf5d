import random
import textwrap
import warnings
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from opencc import OpenCC

import hf_ancient
from hf_ancient.alignment.aligner import MAX_CHARACTERS, align_quietly
from hf_ancient.alignment.anchors import cut_into_blocks
from hf_ancient.alignment.band import band_round_anchors
from hf_ancient.alignment.interleaved import align_interleaved
from hf_ancient.alignment.side import build_side
from hf_ancient.text.punctuation import strip_marks
from tests.samples import ANCIENT, MODERN, PAIRS, invented_pairs, invented_passage, paired

FRAGMENTS = [
    *ANCIENT.split("，"),
    *MODERN.split("，"),
    *"。！“”（）①\n\r \0\ud800",
    "注释\n",
    "译文：",
    "[todo]",
    "卷一\n",
    "王" * 60,
]
RAW_TEXT = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join) | st.text(max_size=30)


def assert_tiles(beads, ancient, modern):
    for side, text in (("ancient", ancient), ("modern", modern)):
        assert "".join(getattr(bead, side) for bead in beads) == text
        assert all(text[slice(*getattr(bead, f"{side}_span"))] == getattr(bead, side) for bead in beads)
        ids = [index for bead in beads for index in getattr(bead, f"{side}_ids")]
        assert ids == list(range(len(ids)))


@pytest.mark.parametrize("method", ["default", "lcs"])
@given(RAW_TEXT, RAW_TEXT)
def test_every_character_lies_in_exactly_one_bead(method, ancient, modern):
    beads = align_quietly(ancient, modern, method)
    assert_tiles(beads, ancient, modern)
    assert all(bead.confidence is None if method == "lcs" else 0 <= bead.confidence <= 1 for bead in beads)


@given(st.lists(RAW_TEXT, max_size=6), st.lists(RAW_TEXT, max_size=6))
def test_the_users_own_splitting_is_kept(ancient, modern):
    beads = align_quietly(ancient, modern)
    assert_tiles(beads, "".join(ancient), "".join(modern))
    assert all(bead.ancient == "".join(ancient[index] for index in bead.ancient_ids) for bead in beads)
    assert sum(len(bead.modern_ids) for bead in beads) == len(modern)


@pytest.mark.parametrize(
    ("ancient", "modern", "expected"),
    [
        (
            "王至。大雨三日。乃还。",
            "大王到了。于是返回。",
            [("王至。", "大王到了。"), ("乃还。", "于是返回。")],
        ),
        (
            "王出猎遇雨而还",
            "大王外出打猎。遇上下雨就回来了。",
            [("王出猎遇雨而还", "大王外出打猎。遇上下雨就回来了。")],
        ),
        (
            "江上秋风起，孤舟夜未归。(孤舟 一作：扁舟)",
            "译文\n江上刮起秋风，孤单的小船入夜还没回来。\n注释\n孤舟：孤单的小船。",
            [("江上秋风起，孤舟夜未归。", "江上刮起秋风，孤单的小船入夜还没回来。")],
        ),
        ("山寺闻钟晚，归僧踏月行。", "注释 归僧：回寺的僧人。\n踏月：踩着月光。", []),
        ("陈涉世家\n" + ANCIENT, MODERN, PAIRS),
        (ANCIENT, f"【译文】{MODERN}\r\n[1]陈胜：阳城人，字涉。\r\n[2]吴广：阳夏人，字叔。", PAIRS),
        (ANCIENT, f"译文\n{MODERN}\n译文二\n{MODERN.replace('表字', '字号')}", PAIRS),
        (ANCIENT, f"{MODERN}\n赏析\n陈胜、吴广的故事写得很生动。", PAIRS),
        (ANCIENT, MODERN.replace(PAIRS[4][1], "\n暂无译文\n"), PAIRS[:4] + PAIRS[5:]),
        (
            "白日依山尽\n黄河入海流",
            "太阳依着山落下，黄河流入大海。",
            [("白日依山尽\n黄河入海流", "太阳依着山落下，黄河流入大海。")],
        ),
    ],
)
def test_raw_text(ancient, modern, expected):
    assert paired(align_quietly(ancient, modern)) == expected


def test_note_marks_and_glosses_change_no_pair():
    marked = ANCIENT.replace("阳城", "阳城①（今河南登封东南。一说在方城）").replace("叔。", "叔。[2]")
    assert [modern for _, modern in paired(hf_ancient.align(marked, MODERN))] == [modern for _, modern in PAIRS]


def test_hard_wrapped_lines_change_no_pair():
    beads = hf_ancient.align(textwrap.fill(ANCIENT, 16), textwrap.fill(MODERN, 23))
    assert [tuple(side.replace("\n", "") for side in pair) for pair in paired(beads)] == PAIRS


def test_an_unpunctuated_side_is_cut_where_the_other_has_sentences():
    expected = [(strip_marks(ancient), modern) for ancient, modern in PAIRS]
    assert paired(hf_ancient.align(strip_marks(ANCIENT), MODERN)) == expected


def test_traditional_characters_change_nothing():
    plain, traditional = (
        hf_ancient.align(ANCIENT, MODERN),
        hf_ancient.align(OpenCC("s2t").convert(ANCIENT), MODERN),
    )
    assert [(bead.modern, bead.confidence) for bead in plain] == [
        (bead.modern, bead.confidence) for bead in traditional
    ]


def test_a_long_book_with_holes_on_both_sides():
    pairs = invented_pairs(3000)
    ancient = [pair[0] for index, pair in enumerate(pairs) if not 500 <= index < 900]
    modern = [pair[1] for index, pair in enumerate(pairs) if not 2000 <= index < 2030 and index % 97]
    expected = {pair for pair in pairs if pair[0] in set(ancient) and pair[1] in set(modern)}
    with warnings.catch_warnings(action="error"):
        found = set(paired(hf_ancient.align(ancient, modern)))
    assert len(found ^ expected) <= 0.005 * len(expected)


def test_unrelated_texts_get_a_warning_and_no_confident_pairs():
    with pytest.warns(UserWarning, match="unrelated"):
        beads = hf_ancient.align(invented_passage(200, seed=1)[0], invented_passage(200, seed=2)[1])
    assert not paired(bead for bead in beads if bead.confidence >= 0.5)


def test_the_search_stays_linear_without_anchors():
    ancient, modern = (build_side([pair[side] for pair in invented_pairs(5000, side)])[0] for side in (0, 1))
    assert len(band_round_anchors(ancient, modern)[0]) < 50 * 5000
    assert len(cut_into_blocks(ancient, modern, 1000)) > 5


def test_a_path_crosses_the_band_however_lopsided_the_texts():
    rng = random.Random(0)
    pairs = invented_pairs(400)
    for _ in range(25):
        ancient, modern = ([pair[side] for pair in pairs[slice(*sorted(rng.sample(range(400), 2)))]] for side in (0, 1))
        assert_tiles(align_quietly(ancient, modern), "".join(ancient), "".join(modern))


@pytest.mark.parametrize(
    ("ancient", "method"),
    [("王" * (MAX_CHARACTERS + 1), "default"), (["王" * 6000], "default"), ("王", "best")],
    ids="abc",
)
def test_refusals(ancient, method):
    with pytest.raises(hf_ancient.InputError):
        hf_ancient.align(ancient, "王", method)


def test_interleaved_with_a_title_and_a_placeholder():
    beads = align_interleaved("卷一\n[1]令尹渡河。\n[1]令尹渡过黄河。\n夜筑垒。\n[todo]\n旦而去。\n天亮就离开了。")
    assert paired(beads) == [("[1]令尹渡河。", "[1]令尹渡过黄河。"), ("旦而去。", "天亮就离开了。")]


@pytest.mark.parametrize("skipped", range(len(PAIRS)))
def test_interleaved_with_a_translation_missing(skipped):
    lines = [text for index, pair in enumerate(PAIRS) for text in pair[: 1 if index == skipped else 2]]
    assert paired(align_interleaved("\n\n".join(lines))) == PAIRS[:skipped] + PAIRS[skipped + 1 :]


@given(RAW_TEXT)
def test_interleaved_spans_tile_the_one_file(text):
    beads = align_interleaved(text)
    parts = sorted(
        part for bead in beads for part in ((bead.ancient_span, bead.ancient), (bead.modern_span, bead.modern))
    )
    assert all(text[slice(*span)] == part for span, part in parts)
    assert "".join(part for _, part in parts) == text


def test_a_quoted_line_is_not_its_own_translation():
    line, translation = "白日依山尽，黄河入海流。", "夕阳靠着山落下，黄河向着大海奔流。"
    assert paired(hf_ancient.align(line, f"{line}\n{translation}")) == [(line, translation)]
    assert paired(hf_ancient.align(ANCIENT, "".join(map("".join, PAIRS)))) == PAIRS


@pytest.mark.filterwarnings("ignore:the texts seem unrelated")
def test_verse_without_shared_words_is_paired_with_low_confidence():
    first, second = (
        "我在水边把玩着卵石。为了赏景，又围着庙宇转了一圈。",
        "耳畔不断传来婉转的啼鸣。到哪里都听得见叮咚的流水。",
    )
    beads = hf_ancient.align("弄石临溪坐，寻花绕寺行。时时闻鸟语，处处是泉声。", first + second)
    assert [bead.modern for bead in beads] == [first, second]
    assert all(bead.ancient and bead.confidence < 0.8 for bead in beads)


@pytest.mark.parametrize("method", ["default", "lcs"])
@pytest.mark.parametrize(
    ("ancient", "modern", "word"),
    [(ANCIENT, ANCIENT, "same"), (MODERN, MODERN, "same"), (MODERN, ANCIENT, "swapped"), (*PAIRS[5][::-1], "swapped")],
)
def test_the_same_text_twice_and_swapped_sides_get_a_warning(ancient, modern, word, method):
    with pytest.warns(UserWarning, match=word):
        hf_ancient.align(ancient, modern, method)


def test_interleaved_classical_paragraphs_that_share_a_phrase_stay_unmatched():
    first, second = "项王军壁垓下，兵少食尽。", "项王军壁垓下，夜闻汉军四面皆楚歌，乃大惊。"
    text = "\n".join([*PAIRS[0], first, second, *PAIRS[2]])
    assert paired(align_interleaved(text)) == [PAIRS[0], PAIRS[2]]


def test_one_long_list_in_a_punctuated_text_needs_no_model():
    ancient, modern = invented_passage(30)
    names = "".join(filter(str.isalnum, invented_passage(4, seed=1)[0])) + "。"
    with patch("hf_ancient.engine.punctuator.shipped_punctuator", side_effect=AssertionError("the model was asked")):
        beads = align_quietly(ancient + names, modern + names)
    assert paired(beads)[-1] == (names, names)
