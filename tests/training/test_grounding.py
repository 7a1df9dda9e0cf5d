import pytest

from hf_ancient.training.data.grounding import Ungrounded, ground

PEOPLE = {"王峻", "马芳", "张良"}


@pytest.mark.parametrize(
    ("ancient", "modern", "grounded"),
    [
        ("帝从之。", "宋仁宗皇帝听从了。", "皇帝听从了。"),
        ("上问太宗事。", "宪宗询问太宗的事。", "皇上询问太宗的事。"),
        ("武帝崩。", "汉武帝去世。", "武帝去世。"),
        ("王至。", "楚灵王到了。", "大王到了。"),
        ("晋侯卒。", "晋成公去世。", "晋侯去世。"),
        ("三年卒。", "太和三年去世。", "三年去世。"),
        ("三年卒。", "过了三年去世。", "过了三年去世。"),
        ("三年卒。", "三年（公元829年）去世。", "三年去世。"),
        ("庚辰，封功臣。", "正月庚辰，分封功臣。", "庚辰，分封功臣。"),
        ("闰月，地震。", "闰四月，发生地震。", "闰月，发生地震。"),
        ("魏遣使来。", "北魏派使者来。", "魏派使者来。"),
        ("还至塞。", "马芳回到边塞。", "回到边塞。"),
        ("帝善其言。", "皇帝赞同张良的话。", "皇帝赞同他的话。"),
        ("峻幼慧。", "王峻自小聪明。", "峻自小聪明。"),
        ("父丰，为乐营使。", "父亲王丰，担任乐营使。", "父亲丰，担任乐营使。"),
        ("东海王越至。", "东海王司马越到了。", "东海王越到了。"),
        # Words that only look like names, and a name that needs no context.
        ("遂述其事。", "于是陈述那件事。", "于是陈述那件事。"),
        ("绝其路。", "杜绝他的路。", "杜绝他的路。"),
        ("性直。", "性格耿直。", "性格耿直。"),
        ("中山王焉薨。", "中山王刘焉去世。", "中山王焉去世。"),
        ("大军渡河。", "大军渡过黄河。", "大军渡过黄河。"),
        ("还都。", "回到京城。", "回到京城。"),
        ("贼退。", "贼寇退走。", "贼寇退走。"),
        ("子曰：“可。”", "孔子说：“可以。”", "孔子说：“可以。”"),
    ],
)
def test_what_the_sentence_does_not_say_is_taken_out(ancient, modern, grounded):
    assert ground(ancient, modern, people=PEOPLE) == grounded


def test_what_the_terms_show_stays():
    assert ground("峻幼慧。", "王峻自小聪明。", ["王峻"], PEOPLE) == "王峻自小聪明。"


@pytest.mark.parametrize(
    ("ancient", "modern", "what"),
    [
        ("子房笑。", "张良笑了。", "person"),
        ("中子逢，乐安太守。", "次子陆逢，乐安太守。", "person"),
        ("魏主治兵。", "魏国国主拓跋焘训练军队。", "person"),
        ("王至。", "大王到了京城。", "place"),
        ("虏入塞。", "匈奴进入边塞。", "place"),
        ("是月，地震。", "这年五月，发生地震。", "date"),
        ("欲与之合葬。", "想让她和桓帝合葬。", "ruler"),
    ],
)
def test_what_cannot_be_taken_out_is_named(ancient, modern, what):
    with pytest.raises(Ungrounded, match=what):
        ground(ancient, modern, people=PEOPLE)
