import json
import subprocess
import sys
from importlib.resources import files

import numpy as np
import pytest

import hf_ancient
from hf_ancient.library import close_reading
from hf_ancient.library.edition_notes import parse_notes
from hf_ancient.library.notes import find_notes
from hf_ancient.words.context import context
from hf_ancient.words.headwords import senses_of
from hf_ancient.words.lexicon import FILE_NAME
from hf_ancient.words.uses import leading
from tools.fit_encoder_head import fitted_to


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
    assert {"shuō", "yuè", "shuì"} <= set(entry["readings"]) and set(entry["renderings"][0]) == {"text", "count"}
    assert {"reading", "word_class", "gloss", "english"} <= set(entry["senses"][0])
    for word in ("", "run", "王至。", "王" * 21):
        assert command("lookup", word).failed_with("no Chinese word")


def test_renderings_are_words():
    renderings = {each.text for each in hf_ancient.lookup("致仕").renderings}
    assert {"退休", "辞官"} <= renderings and renderings.isdisjoint({"他退休", "他辞官", "复出任职"})


@pytest.mark.parametrize(
    ("word", "sentence", "reading", "gloss"),
    [
        ("孤", "仲淹二岁而孤", "gū", "丧父"),
        ("孤", "孤不度德量力", "gū", "自称"),
        ("說", "秦王大說。", "yuè", "高兴"),
        ("说", "使人**说**秦王。", "shuì", "劝说"),
        ("降", "霜未降", "jiàng", "落下"),
        ("降", "贼众皆降", "xiáng", "投降"),
        ("云", "其翼若垂天之云", "yún", "云彩"),
        ("乐", "回也不改其乐", "lè", "快乐"),
        ("书", "《书》实记言", "shū", "《尚书》"),
        ("樂", "《禮》《樂》法而不說", "yuè", "《乐经》"),
        ("礼", "《礼·王制》有之", "lǐ", "《礼记》"),
    ],
)
def test_the_sense_of_the_context_comes_first(word, sentence, reading, gloss):
    entry = hf_ancient.lookup(word, context=sentence)
    assert entry.senses[0].reading == entry.readings[0] == reading and gloss in entry.senses[0].gloss
    assert sorted(entry.senses) == sorted(hf_ancient.lookup(word).senses) and sum(entry.chances) == pytest.approx(1)


def test_lookup_prints_the_senses(command):
    lines = command("lookup", "孤", "--context", "仲淹二岁而孤").out.splitlines()
    assert "丧父" in lines[1] and lines[1].endswith("← here") and "model-written" in lines[-2]
    assert "The dictionary lacks it" in command("lookup", "电脑", "--context", "电脑").out
    for sentence, message in (("王至。", "lacks 孤"), ("", "lacks 孤"), ("孤" * 5001, "at most")):
        assert command("lookup", "孤", "--context", sentence).failed_with(message)


def note_on(word, source):
    """The one that covers the word's first character."""
    return next((note for note in find_notes(source) if source.index(word) in range(*note.span)), None)


@pytest.mark.parametrize(
    ("source", "word", "reading", "gloss"),
    [
        ("率妻子邑人来此绝境，不复出焉。", "绝境", "jué jìng", "隔绝"),
        ("行李之往来，共其乏困。", "行李", "xíng lǐ", "使"),
        ("微斯人，吾谁与归？", "微", "wēi", "没有"),
        ("可怜九月初三夜", "可怜", "kě lián", "可爱"),
        ("巧言令色，鲜矣仁。", "鲜", "xiǎn", "少"),
        ("太阳病，发热恶寒。", "恶", "wù", ""),
        ("食马者不知其能千里而食也。", "食", "sì", "喂"),
        ("天地否塞。", "否", "pǐ", ""),
        ("曾参杀人。", "曾参", "zēng shēn", ""),
        ("秦王大说。", "说", "yuè", "高兴"),
        ("使人说秦王。", "说", "shuì", "劝说"),
        ("信将万人击赵。", "将", "jiàng", "率领"),
        ("單于遁走。", "單于", "chán yú", ""),
        ("寻卒。", "寻", "xún", "不久"),
        ("以安社稷。", "社稷", "shè jì", "国家"),
        ("太守顾琛至。", "琛", "chēn", ""),
    ],
)
def test_a_note_has_the_sense_and_reading_of_its_sentence(source, word, reading, gloss):
    note = note_on(word, source)
    assert note.word.startswith(word) and note.reading.startswith(reading) and gloss in note.sense


@pytest.mark.parametrize(
    ("source", "word", "wrong"),
    [
        ("霜未降", "降", "投降"),
        ("其翼若垂天之云", "云", "说"),
        ("分天下以为三十六郡", "以为", "认为"),
        ("宠辱偕忘", "偕", "和"),
        ("回也不改其乐", "乐", "yuè"),
        ("太守顾琛至。", "琛", "宝"),
        ("太守顾琛至。", "顾", "看"),
        ("辛卯，王至。", "卯", "："),
    ],
)
def test_a_sense_from_elsewhere_is_not_given(source, word, wrong):
    assert wrong not in str(note_on(word, source))


@pytest.mark.parametrize(
    ("source", "fragment"), [("或异二者之为", "者之"), ("怡然自乐", "怡然自"), ("不足为外人道也", "不足为")]
)
def test_notes_are_on_words_only(source, fragment):
    words = [note.word for note in find_notes(source)]
    assert fragment not in words and all(len(word) == 1 or senses_of(word) for word in words)


def test_two_senses_are_given_where_neither_leads():
    assert [leading(chances) for chances in ([1.0], [0.8, 0.1, 0.1], [0.5, 0.4, 0.1], [0.25] * 4)] == [1, 1, 2, 0]
    notes = [note.sense for word in "谢爽贻鄙矜逮殆亟造诣" for note in find_notes(word)]
    assert any(sense.startswith("可能是“") and "也可能是“" in sense for sense in notes)


def test_a_sense_that_is_newer_than_the_tables_has_its_word_class_to_go_by():
    new = senses_of("孤")[0]._replace(gloss="新义")
    assert context().vectors("孤", [new]).any(1).all() and 0 < context().difficulty(new) < 1


def test_what_a_reader_knows_gets_no_note():
    assert find_notes("王以其子为太子，而欲害之。") == []


def test_notes_point_into_the_users_own_text(command):
    text = "**秦王**大說，寻薨。\n宋人有耕者田中有株兔走触株折颈而薨"
    sentences = hf_ancient.translate_document(text, notes=True, classics=False)
    assert [note.word for sentence in sentences for note in sentence.notes].count("薨") == 2
    assert all(each.source[slice(*note.span)] == note.word for each in sentences for note in each.notes)
    assert "薨 hōng" in command("translate", "王薨。", "--notes").out
    assert command("translate", "国王去世了。", "--to", "ancient", "--notes").failed_with("--notes")


def test_editions_notes_are_read_however_they_are_printed():
    printed = "⑴闾左：贫民。\n[2]【適（zhé）】同“谪”。\n3.屯——驻扎。\n此句写起义的缘由。"
    assert list(parse_notes(printed)) == [("闾左", "贫民。"), ("適", "同“谪”。"), ("屯", "驻扎。")]


def test_the_encoders_head_was_fitted_to_the_weights_and_senses_that_ship():
    with np.load(close_reading.FILE) as tables:
        assert tables["fitted_to"] == fitted_to(), "run tools/fit_encoder_head.py"


def test_a_word_deep_in_a_long_text_is_read_as_in_its_own_window():
    text = "太子闻之，大怒。" * 40
    far, near = close_reading.word_states(text, [(202, 203)]), close_reading.word_states(text[100:], [(102, 103)])
    assert np.array_equal(far, near)
    assert not np.allclose(far, close_reading.word_states(text, [(203, 204)]), atol=0.1)
