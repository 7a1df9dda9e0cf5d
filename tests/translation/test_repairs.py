import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_ancient.dates.tracking import Date, DateTracker
from hf_ancient.engine.running import Hypothesis
from hf_ancient.text.script import STAND_INS
from hf_ancient.translation import repairs
from hf_ancient.translation.finishing import Finisher
from hf_ancient.translation.masking import Masker, unmask
from hf_ancient.translation.options import Options
from hf_ancient.translation.sentence import Attempt, Piece, Sentence
from hf_ancient.words.output_script import write_in_script

QUOTED = st.text("王曰：。“”‘’《》", max_size=12)


@pytest.mark.parametrize(
    ("source", "output", "matched"),
    [
        ("王曰：“可。”", "大王说：“可以。", "大王说：“可以。”"),
        ("王曰：“可。", "大王说：“可以。”", "大王说：“可以。"),
        ("王曰：“可。", "大王说：可以。", "大王说：“可以。"),
        ("勿疑。”", "不要怀疑。", "不要怀疑。”"),
        ("有文曰卢妻。”", "写的是“卢妻”。", "写的是“卢妻”。”"),
        ("王曰：“可。”", "大王说可以。", "大王说可以。"),
        ("遂行。", "于是出发。”", "于是出发。"),
    ],
)
def test_quotes(source, output, matched):
    assert repairs.match_quotes(source, output) == matched


@given(QUOTED, QUOTED)
def test_output_leaves_open_what_the_source_does(source, output):
    matched = repairs.match_quotes(source, output)
    for opener, closer in ("“”", "‘’", "《》"):
        assert matched.count(opener) - matched.count(closer) == source.count(opener) - source.count(closer)


def test_a_piece_ends_as_its_source_does():
    assert repairs.match_ending("卷一", "第一卷。") == "第一卷"
    assert repairs.match_ending("王至，", "大王到了。") == "大王到了，"
    assert repairs.match_ending("何也？", "为什么?") == "为什么?"
    assert repairs.match_ending("何也。”", "为什么？”") == "为什么？”"


@pytest.mark.parametrize("output", ["辛卯，王去世。", "十九日，王去世。", "王去世。"])
def test_a_day_is_never_the_models_guess(output):
    assert repairs.keep_days("辛卯，王薨。", output) == "辛卯，王去世。"


def test_only_resolved_days_are_written():
    dates = [Date("庚辰", 90, 6, False, 1), Date("甲子"), Date("辛卯", 90, 6, False, 12)]
    assert repairs.write_days("庚辰朔，甲子日，辛卯日。", dates) == "初一（庚辰），甲子日，十二日（辛卯）。"


@pytest.mark.parametrize("output", ["将军{0}守城{1}天。", "将军守城{1}{1}天。", "{2}将军{0}守城天。"])
def test_hidden_text_comes_back_once(output):
    masked, hidden = Masker("将军守城日" + STAND_INS).mask("將軍𠮷䶮守城 30 日。")
    assert masked == "将军{}守城{}日。".format(*STAND_INS)
    assert unmask(masked, output.format(*STAND_INS), hidden) == "将军𠮷䶮守城 30 天。"


@pytest.mark.parametrize(
    ("output", "flag"), [("", "untranslated"), ("到。", "too_short"), ("大王到了郢都" + "下雨" * 9, "loop")]
)
def test_flags(output, flag):
    source = "王至郢，大雨三日。"
    sentence = Sentence(source, 1, [Piece("", source, original=source)], (False, False), shortest=0.8)
    assert Finisher("zh", repairs.REPAIRS, Options(checked=False)).finish(
        sentence, [Attempt(sentence.pieces[0], Hypothesis(output))]
    ).flags == (flag,)


@pytest.mark.parametrize("source", ["己未之知也。", "知己未遇。", "甲死而乙未能葬。"])
def test_words_that_look_like_a_day_are_no_date(source):
    assert repairs.keep_days(source, "自己还不知道。") == "自己还不知道。"
    assert DateTracker(90).read(source) == []


def test_a_day_after_its_month_is_one_whatever_follows():
    assert [date.ganzhi for _, date in DateTracker().read("六月己未之夜，地震。")] == ["己未"]


@pytest.mark.parametrize(
    ("source", "output", "classical", "written"),
    [
        ("我走了七千多里，有人說山裡有老虎。", "余行七千余里，或云山中有虎。", True, "余行七千餘里，或云山中有虎。"),
        ("白雲飄來，其餘的人都走了。", "白云至，余人咸去。", True, "白雲至，餘人咸去。"),
        ("食畢乃行。", "吃完才走。", False, "吃完才走。"),
    ],
)
def test_traditional_output_has_the_forms_that_its_language_uses(source, output, classical, written):
    assert write_in_script(output, source, True, True, classical) == written
