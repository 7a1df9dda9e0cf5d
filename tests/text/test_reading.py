import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hf_ancient
from hf_ancient.text.reading import read_plain
from hf_ancient.text.sentences import sentence_bounds
from hf_ancient.text.wrapping import wrapped_lines
from tests.samples import ANCIENT, MODERN, PAIRS

MARKED_UP = st.lists(
    st.sampled_from(
        [
            *"王至。，⽉﹒¶\n \U00100000",
            "乃还",
            "<p>",
            "</p>",
            "<b>",
            "</b>",
            "&KR01;",
            "[",
            "](卷一)",
            "(音/升)",
            "`a`",
            "**",
        ]
    ),
    max_size=14,
).map("".join)


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        ("六⽉⾟卯，⻓安\uf9e1氏", "六月辛卯，长安李氏"),
        ("子曰︰﹁可﹐否﹖﹂王至﹒乃还︒", "子曰：「可，否？」王至。乃还。"),
        ("《史記﹒項羽本紀》長3﹒5尺", "《史記·項羽本紀》長3.5尺"),
        ("王至 . 乃还 , 大雨", "王至 。 乃还 ， 大雨"),
        ("六 月 辛 卯 ，王薨", "六月辛卯，王薨"),
        ('<a href="卷一.html" title="王>曰">王至</a>，[乃还](卷二.md)，**大雨**', "王至，乃还，大雨"),
        ("<h1>卷一</h1>王至<script>曰('。')</script>", "\n卷一\n王至\n"),
        (
            "陳勝者(勝音/升)陽城人也<pb:KR2a0001_tls_048-1a>字涉¶\n吳廣者陽夏人也字叔陳¶\n涉少時",
            "陳勝者陽城人也字涉吳廣者陽夏人也字叔陳涉少時",
        ),
        (
            "陳涉世家¶\n陳勝者陽城人也字涉吳¶\n廣者陽夏人也字叔陳涉¶",
            "陳涉世家\n陳勝者陽城人也字涉吳廣者陽夏人也字叔陳涉",
        ),
        ("T08n0235_p0748c20(00)║如是我聞", "如是我聞"),
        ("读<史记>，三<五", "读<史记>，三<五"),
        ("见https://a.org/wiki/卷一，见www.a.org王至", "见\U00100000，见\U00100001王至"),
    ],
)
def test_how_raw_text_is_read(raw, plain):
    assert read_plain(raw).text == plain


@pytest.mark.parametrize(
    "text",
    [
        "风急天高猿啸哀，\n渚清沙白鸟飞回。\n无边落木萧萧下，\n不尽长江滚滚来。",
        "白日依山尽，黄河入海流\n欲穷千里目，更上一层楼\n红豆生南国，春来发几枝",
        "白日依山尽黄河入海流欲穷千里目更上一层楼\n" * 3,
        "諸行無常　　是生滅法　　生滅滅已　　寂滅為樂\n" * 3,
        "一、太子闻之。大怒遣使\n二、大王闻之。大喜遣使\n三、将军闻之。大惧遣使",
        "\n".join(ancient for ancient, _ in PAIRS),
    ],
)
def test_verse_and_lists_are_not_taken_for_wrapped_text(text):
    assert wrapped_lines(text.split("\n")) == []


@pytest.mark.parametrize("width", [11, 17, 30])
def test_wrapped_prose_is_read_whole(width):
    assert read_plain(textwrap.fill(ANCIENT, width)).text.replace("。\n", "。").replace("”\n", "”") == ANCIENT


@given(MARKED_UP)
def test_the_sentences_of_a_reading_join_to_the_raw_text_and_keep_their_markup(raw):
    plain = read_plain(raw)
    parts = [plain.part(*span) for span in pairwise(plain.raw_bounds(sentence_bounds(plain.text)))]
    assert "".join(part.raw for part in parts) == raw * bool(parts)
    assert "".join(part.text for part in parts) == plain.text


@pytest.mark.filterwarnings("ignore:the")
@given(MARKED_UP, MARKED_UP)
def test_aligning_markup_loses_no_character(ancient, modern):
    beads = hf_ancient.align(ancient, modern)
    assert ("".join(bead.ancient for bead in beads), "".join(bead.modern for bead in beads)) == (ancient, modern)


@pytest.mark.parametrize("stop", ["﹒", "︒", " . "])
def test_align_reads_other_forms_of_marks(stop):
    beads = hf_ancient.align(
        f"王至京师{stop}大雨三日{stop}乃还{stop}", f"大王到了京城{stop}下了三天大雨{stop}于是返回{stop}"
    )
    assert [(bead.ancient[0], bead.modern[0]) for bead in beads] == [("王", "大"), ("大", "下"), ("乃", "于")]


def test_align_and_check_read_through_tags():
    ancient = "".join(f'<p title="注。">{old[:2]}<b>{old[2:]}</b></p>' for old, _ in PAIRS)
    records = hf_ancient.check(ancient, MODERN)
    assert [record.modern for record in records] == [new for _, new in PAIRS]
    assert all(record.ancient.startswith("<p") and record.ancient.endswith("</p>") for record in records)
    assert [record.flags for record in records] == [record.flags for record in hf_ancient.check(ANCIENT, MODERN)]
