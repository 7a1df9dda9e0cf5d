import pytest

import hf_ancient
from hf_ancient.engine.running import Hypothesis
from hf_ancient.errors import InputError
from hf_ancient.translation.api import load_translator
from hf_ancient.translation.glossary import Glossary


@pytest.mark.parametrize(
    ("source", "word", "rendering"),
    [
        ("使者至行在。", "行在", "皇帝驻地"),
        ("節度使入朝。", "节度使", "军区长官"),
        ("节度使入朝。", "節度使", "Military Governor"),
        ("单于遁走。", "单于", "撑犁孤涂𫘪"),
        ("上幸行在还宫", "行在", "临时驻地"),
    ],
)
def test_a_term_comes_out_as_given(source, word, rendering):
    (sentence,) = hf_ancient.translate_document(source, glossary={word: rendering})
    assert rendering in sentence.translation and "glossary" not in sentence.flags
    assert word not in sentence.translation
    assert sentence.source == source


def test_a_glossary_file_and_the_other_direction(command, tmp_path):
    (tmp_path / "g.csv").write_text("皇帝,天家\n", encoding="gb18030")
    options = ["--to", "ancient", "--glossary", tmp_path / "g.csv", "--encoding", "gb18030"]
    assert "天家" in command("translate", "皇帝非常高兴。", *options).out


def test_a_model_that_reads_no_terms_gets_the_rendering_in_its_source(toy_model):
    assert "洪荒" in hf_ancient.translate("天地玄黄。", model=toy_model, glossary={"玄黄": "洪荒"})


def test_a_miss_is_flagged(finnish_model):
    (sentence,) = hf_ancient.translate_document("Hyvää yötä.", model=finnish_model, glossary={"YÖTÄ": "evening"})
    assert "glossary" in sentence.flags


@pytest.mark.parametrize("output", ["使者到了那里。", "使者皇帝驻地行在。"])
def test_a_stubborn_model_is_asked_twice_and_no_more(monkeypatch, output):
    translator, asked = load_translator(), []

    def answer(segments, job):
        asked.extend(segments)
        return [Hypothesis(output) for _ in segments]

    monkeypatch.setattr(translator.backend, "translate", answer)
    (sentence,) = hf_ancient.translate_document("使者至行在。", glossary={"行在": "皇帝驻地"})
    assert len(asked) == 2 and "glossary" in sentence.flags


def test_terms_match_longest_first_and_as_whole_words():
    glossary = Glossary({"节度": "甲", "节度使": "乙", "cat": "丙"})
    assert [use.rendering for use in glossary.uses("節度使节度 Cat cats")] == ["乙", "甲", "丙"]


@pytest.mark.parametrize(
    ("word", "rendering", "applied", "passed_over"),
    [
        ("妻子", "妻子儿女", "率妻子邑人来此绝境", "以女妻子贡。"),
        ("妻子", "妻子儿女", "尽虏其妻子。", "孔子以其兄之子妻子路。"),
        ("行在", "皇帝驻地", "帝至行在。", "其行在此。"),
        ("行在", "皇帝驻地", "詣行在所。", "德行在人。"),
        ("行在", "皇帝驻地", "上幸行在还宫。", "其行在己。"),
        ("无为", "顺应自然", "无为而治。", "以虚无为本。"),
        ("大学", "大人之学", "大学之道，在明明德。", "拜大学士。"),
        ("司马", "军事长官", "以为司马。", "司马懿至。"),
        ("安", "安定", "民不得安。", "王安石为相。"),
        ("王", "君主", "赵王再拜。", "王安石为相。"),
        ("色", "物质现象", "色不异空。", "颜色憔悴。"),
        ("空", "空性", "色不异空。", "拜为司空。"),
        ("将", "率领", "将兵击之。", "将军引兵而西。"),
        ("下", "攻克", "城遂下。", "天下大乱。"),
        ("师", "军队", "王师在北。", "还至京师。"),
        ("朝", "朝廷", "节度使入朝。", "纣都朝歌。"),
    ],
)
def test_a_term_is_not_applied_across_words_or_inside_one(word, rendering, applied, passed_over):
    glossary = Glossary({word: rendering}).for_classical()
    assert list(glossary.uses(applied)) and not list(glossary.uses(passed_over))


@pytest.mark.parametrize(
    ("source", "word", "rendering"),
    [
        ("王安石为相。", "王安石", "王荆公"),
        ("王安石为相。", "安石", "介甫"),
        ("拜大将军。", "将军", "统帅"),
        ("天下大乱。", "下大", "甲"),
        ("仁义而已。", "仁", "仁爱"),
        ("礼乐不兴。", "礼", "ritual"),
        ("存天理。", "理", "规律"),
    ],
)
def test_a_term_is_applied_unless_the_evidence_is_clear(source, word, rendering):
    assert list(Glossary({word: rendering}).for_classical().uses(source))


def test_only_a_classical_source_is_read_for_its_words():
    glossary = {"妻子": "内眷"}
    (sentence,) = hf_ancient.translate_document("以女妻子贡。", glossary=glossary, classics=False)
    assert "内眷" not in sentence.translation and "glossary" not in sentence.flags
    assert "内眷" in hf_ancient.translate("率妻子邑人来此绝境。", glossary=glossary, classics=False)
    assert "采" in hf_ancient.translate("颜色很好。", to="ancient", glossary={"色": "采"})


@pytest.mark.parametrize("entries", [{"": "甲"}, {"王": " "}, {"王": 1}, {"说": "甲", "說": "乙"}])
def test_a_bad_glossary_is_refused(entries):
    with pytest.raises(InputError, match="glossary"):
        hf_ancient.translate("王至。", glossary=entries)


@pytest.mark.parametrize(
    ("source", "word", "rendering"),
    [("学而不思则罔。", "罔", "迷惘"), ("色不异空，空不异色。", "色", "物质现象"), ("帝至行在。", "行在", "皇帝驻地")],
)
def test_a_rendering_stands_once_for_each_use_of_its_word(source, word, rendering):
    output = hf_ancient.translate(source, glossary={word: rendering}, classics=False)
    assert output.count(rendering) == source.count(word) and word not in output


@pytest.mark.parametrize(
    ("source", "word", "rendering", "verb"),
    [
        ("帝至行在。", "行在", "皇帝驻地", "到"),
        ("帝还行在。", "行在", "皇帝驻地", "回"),
        ("兵入阙。", "阙", "士兵把守的宫门", "入"),
    ],
)
def test_a_rendering_does_not_swallow_the_words_before_it(source, word, rendering, verb):
    assert verb in hf_ancient.translate(source, glossary={word: rendering}, classics=False)
