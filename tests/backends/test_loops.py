import pytest

from hf_ancient import translate_document
from hf_ancient.backends.base import Job, Segment
from hf_ancient.engine.running import Engine, Hypothesis
from hf_ancient.text import loops
from hf_ancient.translation.api import load_translator

ECHOED = "请求的人越来越多了，请求的人越来越多了，就难办了。"
HOME, AWAY, BACK = "让他们在国内任职，", "让他们在国外任职，", "让他们回来，"
WANDERING = AWAY + HOME + BACK + HOME + AWAY + BACK + AWAY
TWICE = "Mary thinks that most people want more money, and Tom knows that most people want more money."
ROBES = "王公画花、虫、藻、火、粉米，卿画山、花、虫、藻、火、粉米。"


@pytest.mark.parametrize(
    ("source", "output", "stopped"),
    [
        ("王至。", "大王到了到了到了到了", "大王到了"),
        ("善哉善哉善哉！", "好啊好啊好啊！", "好啊好啊好啊！"),
        ("善哉善哉善哉！", "好啊" * 20, "好啊好啊好啊"),
        ("渐盛。", "渐渐兴盛。", "渐渐兴盛。"),
        ("请者愈多矣，请者愈多，则难。", ECHOED, ECHOED),
        ("无使其内使其外，使其小毋使其大。", WANDERING + "就好。", AWAY + HOME + BACK + "就好。"),
        ("出，入，还，入，出，还，出，", WANDERING, WANDERING),
        ("王公衣华虫以下，卿衣山以下。", ROBES, ROBES),
        ("得千金。", "得到1000金，共1000000钱……", "得到1000金，共1000000钱……"),
        ("Kaarle kolmas", "Charles III, see www.example.org...", "Charles III, see www.example.org..."),
        ("Mari luulee ja Tom tietää, että useimmat haluavat lisää rahaa.", TWICE, TWICE),
        ("Kiitos", "Thanks " + "a lot " * 9, "Thanks a lot "),
    ],
)
def test_a_repetition_is_cut_to_what_the_source_has(source, output, stopped):
    assert loops.stop_loops(source, output) == stopped


def test_each_sentence_keeps_its_first_output_without_a_loop(monkeypatch):
    tries = {
        "甲": ["是"],
        "乙": ["了了了", "好"],
        "丙": ["了了了", "啊啊啊", "对"],
        "丁": ["了了了", "哈哈哈", "嘿嘿嘿"],
    }
    monkeypatch.setattr(Engine, "translate", lambda _, sources, *__: [Hypothesis(tries[one].pop(0)) for one in sources])
    found = load_translator().backend.translate(list(map(Segment, tries)), Job("lzh"))
    assert [hypothesis.text for hypothesis in found] == ["是", "好", "对", "了了了"]


def test_the_rest_of_a_sentence_survives_a_loop(monkeypatch):
    translate = Engine.translate

    def loop_at_first(engine, texts, search, on_progress):
        return translate(engine, texts, search) if search.repetition_penalty > 1 else [Hypothesis("太子听说" * 9, 0.5)]

    monkeypatch.setattr(Engine, "translate", loop_at_first)
    (sentence,) = translate_document("太子闻之，遂还长安。")
    assert "长安" in sentence.translation
    assert "loop" not in sentence.flags
    assert sentence.confidence != 0.5
