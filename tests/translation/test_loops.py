import pytest

from hf_ancient import translate_document
from hf_ancient.translation import loops, translator
from hf_ancient.translation.decoding import Hypothesis

ECHOED = "请求的人越来越多了，请求的人越来越多了，就难办了。"


@pytest.mark.parametrize(
    ("source", "output", "stopped"),
    [
        ("王至。", "大王到了到了到了到了", "大王到了"),
        ("善哉善哉善哉！", "好啊好啊好啊！", "好啊好啊好啊！"),
        ("善哉善哉善哉！", "好啊" * 20, "好啊好啊好啊"),
        ("渐盛。", "渐渐兴盛。", "渐渐兴盛。"),
        ("请者愈多矣，请者愈多，则难。", ECHOED, ECHOED),
    ],
)
def test_a_repetition_is_cut_to_what_the_source_has(source, output, stopped):
    assert loops.stop_loops(source, output) == stopped


def test_each_sentence_keeps_its_first_output_without_a_loop(monkeypatch):
    tries = {"甲": iter([]), "乙": iter(["好"]), "丙": iter(["啊啊啊", "对"]), "丁": iter(["哈哈哈", "嘿嘿嘿"])}
    monkeypatch.setattr(
        loops, "generate", lambda model, tokenizer, sources, **_: [Hypothesis(next(tries[one])) for one in sources]
    )
    first = list(map(Hypothesis, ["是", "了了了", "了了了", "了了了"]))
    found = loops.retry_loops(None, None, list(tries), first)
    assert [hypothesis.text for hypothesis in found] == ["是", "好", "对", "了了了"]


def test_the_rest_of_a_sentence_survives_a_loop(monkeypatch):
    monkeypatch.setattr(translator, "generate", lambda *_, **__: [Hypothesis("太子听说" * 9, 0.5)])
    (sentence,) = translate_document("太子闻之，遂还长安。")
    assert "长安" in sentence.translation
    assert not sentence.flags
    assert sentence.confidence != 0.5
