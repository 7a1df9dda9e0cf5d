import pytest

from hf_ancient import translate
from hf_ancient.backends.surnames import drop_guessed_surnames
from hf_ancient.engine.running import Hypothesis
from hf_ancient.translation.api import load_translator

CASES = [
    ("文礼攻城，不克。", "李文礼攻城，没有攻克。", "文礼攻城，没有攻克。"),
    ("帝遣安道及文礼。", "皇帝派拓跋安道和张文礼。", "皇帝派安道和文礼。"),
    ("\U00020bb7令文礼守城。", "\U00020bb7命令李文礼守城。", "\U00020bb7命令文礼守城。"),
    ("李文礼至，文礼请战。", "李文礼到了，李文礼请求出战。", "李文礼到了，李文礼请求出战。"),
    ("大军渡河。", "大军渡过黄河。", "大军渡过黄河。"),
    ("帝率军绝其路。", "皇帝率御林军杜绝他的路。", "皇帝率御林军杜绝他的路。"),
    ("乃还。", "", ""),
]


def test_only_guesses_go():
    backend = load_translator(None).backend
    sources, outputs, wanted = zip(*CASES * 100, strict=True)
    hypotheses = [Hypothesis(output, 0.5) for output in outputs]
    found = drop_guessed_surnames(*backend.checkpoint(), sources, hypotheses)
    assert found == [Hypothesis(text, 0.5) for text in wanted]


@pytest.mark.parametrize(("surname", "name"), [("张", "文礼"), ("史", "思明"), ("檀", "道济")])
def test_a_given_name_gains_no_wrong_surname(surname, name):
    assert translate(f"{name}引兵攻城，不克而还。").startswith((name, surname + name))
