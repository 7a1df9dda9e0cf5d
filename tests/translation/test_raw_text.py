"""Numbering, note marks, variation selectors, markup and line breaks change nothing, and come back where they were."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_ancient import check, find_dates, punctuate, translate, translate_document
from hf_ancient.alignment.interleaved import align_interleaved
from hf_ancient.text.chunking import chunks
from hf_ancient.text.numerals import ordinary_numerals
from hf_ancient.text.reading import read_plain

HEADING, ANNAL = "天福二年（丁酉、937）\n", "春，正月，乙卯，日有食之。太子闻之，大怒，遂引兵还。"
NUMBERS = ["", "[1]", "①", "1.", "12、", "(3) ", "（一）", "〔二〕"]
INSERTS = ["[2]", "②", "〔注〕", "\ufe00", "\U000e0100", "<pb n='3'/>", "<sup>4</sup>", "（即太阳）", "{{*|注}}", "\n"]


@given(st.sampled_from(NUMBERS), st.sampled_from(INSERTS), st.sampled_from([1, 3, 6, 9, 10, 14, 19, 22, 24]))
def test_what_is_not_the_text_changes_no_date_and_no_translation(number, insert, place):
    # After 春 and a line break, or where a pause could stand, a break may be the writer's own.
    place = 3 if insert == "\n" and place in (1, 14, 22) else place
    text = HEADING + number + ANNAL[:place] + insert + ANNAL[place:]
    assert [date.day for date in find_dates(text)] == [2]
    heading, output = translate(text).split("\n", 1)
    assert output.startswith(number)
    if not re.fullmatch("[\ufe00\U000e0100]", insert):  # A selector goes where its character goes.
        assert output.count(insert) == 1
    assert f"{heading}\n{output.removeprefix(number).replace(insert, '')}" == translate(HEADING + ANNAL)


@given(st.sampled_from(NUMBERS), st.sampled_from(INSERTS[:-1]), st.integers(1, 16))
def test_nor_any_break(number, insert, place):
    bare = "是岁天下大旱民多饿死帝乃开仓以赈之"
    marked = punctuate(number + bare[:place] + insert + bare[place:])
    assert marked.removeprefix(number).replace(insert, "") == punctuate(bare)


@pytest.mark.parametrize(
    "text",
    [
        "太守即遣人随其往，寻向所志，遂迷，不\n复得路。",
        "世尊入舍\n衛大城乞食。",
        "王不\r\n许，遂引兵还。",
        "太子闻之，\n大怒。",
        "太子闻之，大怒\n。",
        '<p><lb n="01"/>太子不\n<lb n="02"/>許，遂引兵還。</p>',
        "<p>太子闻之，大怒，遂引\n兵还。</p>",
    ],
)
def test_a_sentence_is_read_across_a_line_break_and_keeps_it(text):
    end = "\r\n" if "\r" in text else "\n"
    (sentence,) = translate_document(text)
    assert "wrapped" in sentence.flags
    first, second = translate(text).split(end)
    assert first and second and first + second == translate(text.replace(end, ""))


@pytest.mark.parametrize(
    "text",
    [
        "师说\n古之学者必有师。",
        "桃花源记\n晋太元中，武陵人捕鱼为业。",
        "静夜思\n李白\n床前明月光，疑是地上霜。",
        "记承天寺夜游\n苏轼\n元丰六年十月十二日夜，解衣欲睡，月色入户，欣然起行。",
        "青门饮·胡马嘶风汉旗翻雪\n时彦",
        "闻王昌龄左迁龙标遥有此寄\n李白",
        "秋夜\n某氏\n孤灯照寒壁\n落叶满空庭",
        "春晓\n春眠不觉晓，处处闻啼鸟。",
        "白日依山尽，黄河入海流\n欲穷千里目，更上一层楼",
    ],
)
def test_a_title_or_a_line_of_verse_stays_apart(text):
    assert [sentence.source for sentence in translate_document(text)] == text.split("\n")


def test_a_long_file_is_not_parted_at_a_printed_line():
    lines = ["<p>王至。</p>", '<p>王不<lb n="2"/>', "許。</p>", "<p>乃还。</p>"]
    assert list(chunks(lines, 2)) == [lines[:3], lines[3:]]


def test_verse_is_cut_again_at_its_clauses():
    first, second = translate("举头望明月，\n低头思故乡。").split("\n")
    assert "月" in first and first.endswith("，") and "故乡" in second


@pytest.mark.parametrize(
    ("raw", "plain"),
    [
        ("太子<app><lem>不</lem><rdg wit='#A'>亦</rdg></app>許<note>一作从</note>", "太子不許"),
        ("<teiHeader>\n<title>王至</title>\n</teiHeader>乃还", "乃还"),
        ("<choice><sic>已</sic><corr>己</corr></choice>卯", "己卯"),
        ("# src: 魏志\n太祖武皇帝(一名吉利)姓曹¶", "太祖武皇帝姓曹"),
        (
            "\u3000\u3000晉著作郎巴西中正安漢陳壽撰¶\n\u3000武帝¶\n太祖武皇帝沛國譙人也姓曹諱操¶",
            "晉著作郎巴西中正安漢陳壽撰\n\u3000武帝\n太祖武皇帝沛國譙人也姓曹諱操",
        ),
        ("太子{{另|聞|問}}之{{header|title=卷一}}", "太子聞之"),
        ("---\ntags: [古文, 劝学]\n---\n王至", "王至"),
        ("李⿰亻卒守⿱⿰木木火城", "李\U00100000守\U00100001城"),
        ("③落英：落花。\n[4]〔鲜美〕新鲜美好。\n①选自《陶渊明集》。", ""),
        ("③子曰：可也。", "子曰：可也。"),
        ("[3]其法：三分其子三百六十，限以二关，人执六马。", "其法：三分其子三百六十，限以二关，人执六马。"),
        ("不亦说（通“悦”，愉快）乎？", "不亦说乎？"),
        ("天福二年（937）春", "天福二年（937）春"),
        ("永元二年（90）春", "永元二年（90）春"),
        ("王至（11），二年（12）春", "王至，二年春"),
        ("1春，王至。\n㈡夏，乃还。\n3月，大雨。", "春，王至。\n夏，乃还。\n3月，大雨。"),
        ("2.九二：见龙在田，利见大人。", "九二：见龙在田，利见大人。"),
        ("一、桂枝汤方：桂枝三两，芍药三两。", "桂枝汤方：桂枝三两，芍药三两。"),
        ("[4]帝遣使谓之：卿其速来。", "帝遣使谓之：卿其速来。"),
        ("1.行到水穷处，坐看云起时。", "行到水穷处，坐看云起时。"),
        ("王还（是岁大旱，民多饿死）。", "王还（是岁大旱，民多饿死）。"),
        ("予谓菊。\n①谓：认为。", "予谓菊。"),
        ("\ufeff---\ntitle: 劝学\n---\n王至", "王至"),
        ("或-{zh-hans:云;zh-hant:雲}-有虎<ref>一作狼。</ref>", "或云有虎"),
        ("太子<app>\n  <lem>不</lem>\n  <rdg>亦</rdg>\n</app>\n許。", "太子不許。"),
        ("王不\n许，遂引兵还。", "王不许，遂引兵还。"),
    ],
)
def test_what_is_read(raw, plain):
    assert read_plain(raw).text.strip() == plain


@pytest.mark.parametrize("text", ["③落英：落花。", "---\ntags: [古文, 劝学]\n---"])
def test_notes_and_front_matter_pass_through(text):
    assert translate(text + "\n王至。").startswith(text + "\n") and punctuate(text) == text


def test_a_numbered_modern_line_is_text_when_the_source_is_modern():
    assert translate("①太子听说这件事，非常生气。", to="ancient") == "①" + translate(
        "太子听说这件事，非常生气。", to="ancient"
    )


def test_markup_round_a_word_that_is_not_copied_still_has_a_word_in_it():
    assert re.search("-{[^}]+}-", translate("或-{云}-山中有虎。"))
    assert re.search(r"{{另\|[^|]+\|問}}", translate("太子{{另|聞|問}}之"))
    assert "李⿰亻卒" in translate("遣将军李⿰亻卒守城。") and "葛\U000e0100洪" in translate("葛\U000e0100洪至。")


def test_what_is_added_to_a_page_is_escaped(command, tmp_path):
    glossary = {"太子": "<img src=x>A<B & C"}
    assert "&lt;img src=x&gt;A&lt;B &amp; C" in translate("<p>太子至。</p>", glossary=glossary)
    assert glossary["太子"] in translate("太子至。", glossary=glossary)
    (tmp_path / "in.md").write_text("太子至。", encoding="utf-8")
    (tmp_path / "terms.tsv").write_text("太子\t<img src=x>", encoding="utf-8")
    assert "&lt;img" in command("translate", "-i", tmp_path / "in.md", "--glossary", tmp_path / "terms.tsv").out


def test_a_note_mark_follows_the_whole_of_its_word():
    assert re.search("好⑤，落花⑥", translate("芳草鲜美⑤，落英⑥缤纷。"))


def test_a_writers_punctuation_stands():
    text = "公生于康熙三年甲辰五月初二日子时，卒于乾隆丙辰八月。"
    assert punctuate(text) == text and "punctuated" not in translate_document(text)[0].flags


def test_the_day_after_the_full_moon():
    assert "十五" not in translate("七月既望。") and "十六日" in translate("七月既望。")


@pytest.mark.parametrize(
    ("text", "western"),
    [
        ("康熙卌二年三月初一日", "1703-04-16"),
        ("光绪叁拾年伍月初拾日", "1904-06-23"),
        ("光緒卅年五月念五日", "1904-07-08"),
        ("永元二年（90）六月辛卯", "0090-07-27"),
        ("武德九年六月庚\n申", "0626-07-02"),
    ],
)
def test_other_ways_of_writing_a_date(text, western):
    assert [date.western for date in find_dates(text)] == [western]


def test_formal_numerals_are_numbers_and_their_words_are_not():
    assert check("赐钱叁佰。", "赏赐三百钱。")[0].flags == () and check("赐钱叁佰。", "赏赐五百钱。")[0].flags == (
        "number",
    )
    words = "陆贾拾遗，水陆十万，行伍日盛，参贰其事，登陆三日，大肆三日，猜贰日甚，贻我佩玖，陆拾遗"
    assert ordinary_numerals("收银伍两，康熙陆年") == "收银五两，康熙六年"
    assert ordinary_numerals(words) == words


@pytest.mark.parametrize(
    ("day", "flags"),
    [
        ("十二日", ()),
        ("二十日", ("number",)),
        ("二十日（辛卯）", ("number",)),
        ("辛卯日", ()),
        ("12日", ()),
        ("20日", ("number",)),
    ],
)
def test_check_verifies_a_day_by_the_calendar(day, flags):
    (record,) = check("汉和帝永元二年六月辛卯，王薨。", f"汉和帝永元二年六月{day}，大王去世。")
    assert record.flags == flags


def test_an_interleaved_paragraph_may_end_before_its_speech():
    text = (
        "太子闻之，大怒，乃召群臣曰：\n太子听说了这件事，非常生气，于是召集群臣说：\n“吾欲伐之。”\n“我想要去讨伐他。”\n"
    )
    assert [(bead.ancient[:2], bead.modern[:2]) for bead in align_interleaved(text)] == [
        ("太子", "太子"),
        ("“吾", "“我"),
    ]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [("岳飞至岳州。", "岳州"), ("遂至于京师。", "於是"), ("廷尉于定国至。", "于定國"), ("干宝撰之。", "干寶")],
)
def test_traditional_output_tells_names_from_words(text, wanted):
    assert wanted in translate(text, script="traditional")
