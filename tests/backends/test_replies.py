import pytest

from hf_ancient.backends.replies import read_reply


@pytest.mark.parametrize(
    "reply",
    [
        "大王到了。",
        "<think>\n王 is the king. 译文：错。\n</think>\n\n大王到了。",
        "The template opened the thought.</think>大王到了。",
        "好的，以下是这句话的现代汉语翻译：\n\n大王到了。",
        "好的！\n**译文：** 大王到了。",
        "Sure! Here is the translation:\n```text\n大王到了。\n```",
        "原文：王至。\n译文：“大王到了。”",
        "【译文】大王到了。\n\n注释：\n1. 至：到。",
        "这句话的意思是：大王到了。\n\n希望对你有帮助！",
    ],
)
def test_only_the_translation_is_kept(reply):
    assert read_reply("王至。", reply, True, True).text == "大王到了。"


@pytest.mark.parametrize(
    ("source", "reply"),
    [
        ("王曰：“可。”", "大王说：“可以。”"),
        ("“可。”", "“可以。”"),
        ("臣不能行。", "对不起，我不能去。"),
        ("译者曰：“可。”", "担任翻译的人说：“可以。”"),
        ("善！吾从之。", "好的！我听从他。"),
    ],
)
def test_a_translation_that_looks_like_chatter_stays_whole(source, reply):
    assert read_reply(source, reply, True, True).text == reply


@pytest.mark.parametrize(
    ("reply", "is_whole", "failure"),
    [
        ("大王到", False, "cut_off"),
        ("<think>大王到了", True, "cut_off"),
        ("抱歉，我无法翻译这段内容。", True, "refused"),
        ("很抱歉，作为AI，我不能提供这方面的帮助。", True, "refused"),
        ("I’m sorry, but I can’t help with that.", True, "refused"),
        ("The king arrived.", True, "refused"),
        ("译文：", True, None),
    ],
)
def test_what_is_no_translation_has_no_text(reply, is_whole, failure):
    found = read_reply("王至。", reply, is_whole, True)
    assert (found.text, found.failure) == ("", failure)
