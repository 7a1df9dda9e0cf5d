"""What the shipped weights have learnt about names, and that they own up to what they haven't."""

import pytest

from benchmarks.bare_titles import BARE_TITLES
from hf_ancient import translate, translate_document
from hf_ancient.text.bleu import bleu_score
from hf_ancient.words.strangers import strangers


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("李勣破之。", "李勣"),
        ("杨愔为尚书令。", "杨愔"),
        ("崔乾祐據潼關。", "崔乾祐"),
        ("佛在舍衛國祇樹給孤獨園。", "祇"),
    ],
)
def test_a_names_rare_character_is_kept(text, name):
    assert name in translate(text)


def test_a_floor_for_the_weights():
    """Sentences written for this test, so that no training has seen them. Damaged weights score near copying."""
    pairs = {
        "将军闻敌至，乃引兵夜渡河，大破之。": "将军听说敌人到了，就率领军队连夜渡过黄河，大败敌军。",
        "帝怒，欲诛之，群臣皆谏，乃止。": "皇帝发怒，想要杀他，群臣都劝谏，于是作罢。",
        "少好学，家贫，常借书于人。": "年少时爱好学习，家里贫穷，常常向别人借书。",
        "是岁大旱，诏免其租。": "这一年大旱，下诏免除那里的租税。",
        "贼围城三月，粮尽，守者不肯降。": "贼军包围城池三个月，粮食吃完了，守城的人不肯投降。",
    }
    ancient, modern = list(pairs), list(pairs.values())
    assert bleu_score(translate(ancient), modern).score > 45 > 2 * bleu_score(ancient, modern).score
    assert bleu_score(translate(modern, to="ancient"), ancient).score > 45


def test_no_ruler_or_place_is_made_up():
    assert set(translate("王至。")) <= set("大国君王来到了达。")
    assert set(translate("六月辛卯，王至。")) <= set("六月辛卯日，大国君王来到了达。")


@pytest.mark.parametrize(
    ("text", "guess"),
    [
        ("王不许，遂引兵还。", "永明"),
        ("王怒，欲杀之。", "淮南"),
        ("公生于康熙三年。", "隐公"),
        ("谢公闻之，大笑。", "谢安"),
        ("王丞相过江，常怀忧。", "王导"),
        ("使者见王，王不为礼。", "赵"),
        ("苏轼，字子瞻。苏子与客泛舟游于赤壁之下。", "苏秦"),
        ("诸葛亮字孔明，琅邪阳都人也。", "传"),
        ("曾子曰：“吾日三省吾身。”\n子曰：“知之者不如好之者。”", "\n曾子"),
    ],
)
def test_nobody_is_named_whom_the_text_does_not_name(text, guess):
    assert guess not in translate(text, classics=False)


@pytest.mark.parametrize(
    ("known", "modern"),
    [
        ("子曰：可。", "孔子说：可以。"),
        ("王至。", "于是王到了，大王到了。"),
        ("群臣知武帝意。", "群臣知道武帝的心意。"),
        ("救赵，陈其志。", "援救赵国，陈述自己的想法。"),
        ("曹操|公至。", "曹操到了。"),
        ("王国宝|赐国宝死。", "命令王国宝自杀。"),
        ("平望，侯国。", "平望县，是侯国。"),
        ("仲尼之徒。", "孔子的门徒。"),
        ("好老庄。", "喜好老子、庄子。"),
        ("贾生上疏。", "贾谊上疏。"),
        ("行于野，得马。", "走在田野里，得到马匹。"),
    ],
)
def test_conventions_and_ordinary_words_are_no_strangers(known, modern):
    assert strangers(known, modern) == []


@pytest.mark.parametrize("known", ["章、和之间", "顺、和之间", "和、安之后"])
def test_a_ruler_may_stand_in_a_list_of_rulers_but_not_of_others(known):
    assert strangers(known, "和帝的时候") == []
    assert strangers("乃命羲、和，历象日月。", "于是命令和帝观测日月。") == ["和帝"]


def test_no_bare_title_gains_a_stranger():
    sources = BARE_TITLES[::5]
    outputs = translate(sources, classics=False)
    assert [pair for pair in zip(sources, outputs, strict=True) if strangers(*pair)] == []


def test_a_ruler_known_only_by_his_state_gets_no_name():
    assert "拓跋" not in translate("魏主治兵于南郊，谋伐燕。")


def test_a_given_name_gets_its_surname_from_earlier_in_the_text():
    assert "王玄谟" in translate_document("遣宁朔将军王玄谟北伐。玄谟围滑台。")[1].translation
    assert "王" not in translate("玄谟围滑台。")


def test_two_people_each_get_their_own_surname():
    second = translate_document("张巡与许远守睢阳。城陷，巡被害，远被执。")[1].translation
    assert "张巡" in second and "许远" in second


def test_a_couplet_is_translated_or_flagged():
    (couplet,) = translate_document("风急天高猿啸哀，渚清沙白鸟飞回。")
    assert len(couplet.translation) > 1.3 * len(couplet.source) or "doubtful" in couplet.flags


def test_a_word_in_its_classical_sense_is_understood_or_flagged():
    (saying,) = translate_document("学而时习之，不亦说乎？")
    assert any(joy in saying.translation for joy in ("高兴", "愉快", "快乐", "喜悦")) or "doubtful" in saying.flags
