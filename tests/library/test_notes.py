import json
import subprocess
import sys
from importlib.resources import files

import pytest

import hf_ancient
from hf_ancient.library.edition_notes import parse_notes
from hf_ancient.library.notes import find_notes
from hf_ancient.words.lexicon import FILE_NAME


@pytest.mark.parametrize(("word", "rendering"), [("走", "逃跑"), ("寻", "不久"), ("尋", "不久"), ("致仕", "退休")])
def test_the_lexicon_has_the_classical_sense(word, rendering):
    renderings = hf_ancient.lookup(word).renderings
    assert rendering in [each.text for each in renderings[:4]]
    assert [each.count for each in renderings] == sorted((each.count for each in renderings), reverse=True)


def test_the_lexicon_is_small():
    assert len(files("hf_ancient.words").joinpath(FILE_NAME).read_bytes()) < 3_000_000


def test_lookup_starts_without_torch():
    program = (
        "import sys; from hf_ancient.cli.main import main; main(['lookup', '薨']); assert 'torch' not in sys.modules"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).startswith("薨  hōng\n")


def test_lookup_as_json_and_of_no_word(command):
    entry = json.loads(command("lookup", "說", "--json").out)
    assert entry["readings"] == ["shuō", "yuè", "shuì"] and set(entry["renderings"][0]) == {"text", "count"}
    for word in ("", "run", "王至。", "王" * 21):
        assert command("lookup", word).failed_with("no Chinese word")


@pytest.mark.parametrize(
    ("source", "translation", "note"),
    [
        ("秦王大说。", "秦王非常高兴。", "说 yuè：高兴"),
        ("使人说秦王。", "派人劝说秦王。", "说 shuì：劝说"),
        ("虏骑至。", "敌人的骑兵到了。", "虏骑 lǔ jì：敌人的骑兵"),
        ("信将万人击赵。", "信率领一万人攻打赵国。", "将 jiàng：率领"),
        ("單于遁走。", "單于逃走。", "單于 chán yú"),
        ("寻卒。", "不久去世。", "寻 xún：不久"),
        ("以安社稷。", "来安定国家。", "社稷 shè jì：国家"),
        ("岂可尽废邪！", "怎么可以全部废除呢！", "尽 jìn：全部"),
        ("太守顾琛至。", "太守顾琛到了。", "琛 chēn"),
    ],
)
def test_a_note_has_the_sense_and_reading_of_its_sentence(source, translation, note):
    assert note in map(str, find_notes(source, translation))


def test_what_a_reader_knows_gets_no_note():
    assert find_notes("王以其子为太子，而欲害之。", "大王把他的儿子立为太子，却想要杀害他。") == []


def test_notes_point_into_the_users_own_text(command):
    text = "**秦王**大說，寻薨。\n宋人有耕者田中有株兔走触株折颈而薨"
    sentences = hf_ancient.translate_document(text, notes=True)
    assert [note.word for sentence in sentences for note in sentence.notes].count("薨") == 2
    assert all(each.source[slice(*note.span)] == note.word for each in sentences for note in each.notes)
    assert "薨 hōng" in command("translate", "王薨。", "--notes").out
    assert command("translate", "国王去世了。", "--to", "ancient", "--notes").failed_with("--notes")


def test_editions_notes_are_read_however_they_are_printed():
    printed = "⑴闾左：贫民。\n[2]【適（zhé）】同“谪”。\n3.屯——驻扎。\n此句写起义的缘由。"
    assert list(parse_notes(printed)) == [("闾左", "贫民。"), ("適", "同“谪”。"), ("屯", "驻扎。")]
