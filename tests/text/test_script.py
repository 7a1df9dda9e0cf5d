import pytest

from hf_ancient.text.punctuation import separate_marks, widen_marks
from hf_ancient.text.script import fold, folding
from hf_ancient.words.output_script import traditional_lead, write_in_script


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("學而時習之", "学而时习之"),
        ("衞竝靑淸歳髙徳", "卫并青清岁高德"),
        ("李承乾李勣𠮷䶮", "李承乾李勣𠮷䶮"),
        ("「爲」", "“为”"),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


def test_folding_twice_changes_nothing_more():
    assert not folding().keys() & folding().values()


def test_script_is_told_by_majority():
    assert traditional_lead("僧至洛陽") > 0 > traditional_lead("於是还师东归")


@pytest.mark.parametrize(
    ("source", "source_is_traditional", "traditional", "output", "written"),
    [
        ("于定國為廷尉", True, True, "于定国担任廷尉", "于定國擔任廷尉"),
        ("于定国为廷尉", False, True, "于定国担任廷尉", "于定國擔任廷尉"),
        ("于定國為廷尉", True, False, "于定国担任廷尉", "于定国担任廷尉"),
        ("於是魏徵谏", False, False, "于是魏征进谏", "于是魏徵进谏"),
    ],
)
def test_names_keep_the_users_own_characters(source, source_is_traditional, traditional, output, written):
    assert write_in_script(output, source, source_is_traditional, traditional) == written


def test_only_marks_after_chinese_are_widened():
    assert widen_marks("王至, 得3,000.5钱.") == "王至，得3,000.5钱。"


def test_marks_come_apart_from_their_text():
    assert separate_marks("曰：“可。”行") == ("曰可行", ["：", "。", ""])
