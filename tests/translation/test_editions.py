"""Text as editions print it, through the shipped model."""

import re

import pytest
from hypothesis import given

from hf_ancient import punctuate, translate, translate_document
from hf_ancient.text.punctuation import MARKS
from tests.text.test_reading import MARKED_UP

WRAPPED = "如是我聞，一時佛在國中。世尊入舍\n衛大城乞食。於其城中，次第乞已還\n至本處。"


def test_typeset_forms_translate_as_the_ordinary_ones():
    assert translate("六⽉⾟卯，中⼭王焉薨。", year=90) == translate("六月辛卯，中山王焉薨。", year=90)
    assert translate("子曰﹐学而时习之﹐不亦说乎﹖") == translate("子曰，学而时习之，不亦说乎？")


@pytest.mark.parametrize(
    "frame",
    [
        '<a href="卷一.html" title="王曰">{}</a>',
        "<li><p>{}</p></li><!-- 王曰。 -->",
        "[{}](https://example.org/卷一)",
        "```\n王曰。\n```\n{}",
        "<pb:KR2a0001_tls_048-1a>{}¶",
    ],
)
def test_markup_round_a_sentence_passes_through_exactly(frame):
    assert translate(frame.format("太子闻之，大怒。")) == frame.format(translate("太子闻之，大怒。"))


def test_a_sentence_is_read_whole_round_its_markup():
    plain, tagged = (
        translate("项羽遂北至城阳，田荣亦将兵会战。"),
        translate("<b>项羽</b>遂北至城阳(音/羊)，<i>田荣</i>亦将兵会战。"),
    )
    assert re.sub("</?.>|\\(音/羊\\)", "", tagged) == plain
    assert all(part in tagged for part in ("<b>项羽</b>", "城阳(音/羊)", "<i>田荣</i>"))
    assert "https://example.org/wiki/卷一 " in translate("详见 https://example.org/wiki/卷一 ，太子闻之，大怒。")


@pytest.mark.filterwarnings("ignore")
@given(MARKED_UP)
def test_no_markup_or_line_is_lost(toy_model, text):
    output = translate(text, model=toy_model)
    for piece in ("\n", "<p>", "</b>", "&KR01;", "¶", "(音/升)", "\U00100000"):
        assert output.count(piece) == text.count(piece)
    sentences = translate_document(text, model=toy_model, wrapped=True)
    assert "".join("".join(sentence.source for sentence in sentences).split()) == "".join(text.split())


def test_wrapped_text_keeps_its_lines_or_is_joined():
    assert ["wrapped" in sentence.flags for sentence in translate_document(WRAPPED)] == [False, True, True]
    assert translate(WRAPPED).count("\n") == 2
    assert translate(WRAPPED).replace("\n", "") == translate(WRAPPED, wrapped=True)
    assert translate(f"{WRAPPED}\r\n\r\n王至。", wrapped=True) == translate(
        WRAPPED.replace("\n", "") + "\r\n\r\n王至。"
    )
    assert "舍衛" in translate(WRAPPED, wrapped=True)
    assert [sentence.line for sentence in translate_document(f"{WRAPPED}\n王至。", wrapped=True)] == [1, 1, 2, 4]


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        ("陳勝者(勝音/升)陽城人也字涉", "\\(勝音/升\\)"),
        ("吳廣者陽夏人也字叔陳¶\n涉少時嘗與人傭耕¶", "[¶\n]"),
        ("子曰“学而时习之不亦说乎”有子曰“其为人也孝弟而好犯上者鲜矣”", "[“”]"),
        ("陳勝者陽城人也字涉吳廣者陽夏人也字\n叔陳涉少時嘗與人傭耕輟耕之壟上悵恨\n久之", "\n"),
    ],
)
def test_punctuate_reads_across_what_is_no_text(text, ignored):
    punctuated = punctuate(text)
    assert re.sub(ignored, "", punctuated) == punctuate(re.sub(ignored, "", text))
    assert re.findall(ignored, punctuated) == re.findall(ignored, text)


def test_punctuate_completes_a_text_with_some_marks():
    assert re.fullmatch(f"王使&KR0001;伐齊[{MARKS}]大破之.?而還。", punctuate("王使&KR0001;伐齊大破之而還"))
    assert re.fullmatch("是岁.?天下大旱，民多饿死.帝乃开仓以赈之。", punctuate("是岁天下大旱民多饿死帝乃开仓以赈之。"))
    assert punctuate("子曰：“学而时习之不亦说乎？”") == "子曰：“学而时习之，不亦说乎？”"


def test_a_miswritten_day_is_read_and_flagged():
    (sentence,) = translate_document("六月癸己，大赦天下。", year=90)
    assert "十四日（癸巳）" in sentence.translation and "date_corrected" in sentence.flags


def test_a_leap_month_gets_no_number_that_the_text_lacks():
    assert re.match("閏三?月初九", translate("閏月丁丑，地震。", year=92))


def test_western_dates_in_the_text():
    assert "六月十二日（辛卯，公元90年7月27日）" in translate("六月辛卯，王薨。", year=90, dates="western")


def test_the_command_says_why_a_day_was_left(command):
    assert "90, 500" in command("translate", "六月辛卯，王薨。", "--year", "永元二年").err
