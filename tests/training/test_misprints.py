import pytest

from hf_ancient.pairs.pair import Pair
from hf_ancient.training.data.cleaning import select_pairs
from hf_ancient.training.recipes import Recipe


def cleaned(ancient, modern):
    return select_pairs([Pair(ancient, modern)], Recipe(), True).table["target"].to_pylist()


@pytest.mark.parametrize(
    ("ancient", "modern", "mended"),
    [
        ("周瑜字公瑾，舒人也。", "◆周瑜传，周瑜字公瑾，是舒县人。", "周瑜字公瑾，是舒县人。"),
        ("周瑜字公瑾，舒人也。", "◆周瑜传周瑜字公瑾，是舒县人。", "周瑜字公瑾，是舒县人。"),
        ("周瑜者，舒人也。", "周瑜传，周瑜，是舒县人。", "周瑜，是舒县人。"),
        ("城无门。", "•城墙没有门。", "城墙没有门。"),
        ("颍川人也。", "是颖川人。", "是颍川人。"),
        ("迁左丞，镇河东。", "升任左承，镇守河束。", "升任左丞，镇守河东。"),
    ],
)
def test_headings_and_misread_characters_are_mended(ancient, modern, mended):
    assert cleaned(ancient, modern) == [mended]


@pytest.mark.parametrize(
    ("ancient", "modern"),
    [
        ("诏书叠至，族人荣之。", "诏书接连传来，族人觉得荣耀。"),
        ("颍川人，少颖悟。", "是颍川人，从小颖悟。"),
        ("文字言语，与中国同。", "文字和语言，同中国一样。"),
    ],
)
def test_what_only_looks_like_them_stays(ancient, modern):
    assert cleaned(ancient, modern) == [modern]


def test_a_pair_whose_names_were_scanned_as_other_characters_is_left_out():
    assert cleaned("房豹，字仲干，清河人。", "房豹，字健登，是清河人。") == []
