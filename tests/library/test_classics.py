"""The translations of the classics: their records, finding them in a reader's text, and `quote`."""

import json
import re
import warnings

import pytest
from lxml import html

from hf_ancient import InputError, find_quotation, translate, translate_document
from hf_ancient.library.fingerprints import fingerprint
from hf_ancient.library.pieces import parse_pieces
from hf_ancient.library.shelves import FOLDER
from tests.samples import write_pairs
from tools.classics import MismatchError, faults, unit_texts

OPENING = "学而时习之，不亦说乎？有朋自远方来，不亦乐乎？"
RULE = "己所不欲，勿施于人。"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.txt")), ids=lambda path: path.stem)
def test_the_records_are_sound(path):
    pieces = parse_pieces(path.read_text("utf-8").splitlines())
    assert all(piece.title and piece.author and piece.units for piece in pieces)
    assert [fault for piece in pieces for fault in faults(piece)] == []


def test_the_tool_sets_records_beside_an_original_and_sees_what_is_skipped():
    (piece,) = parse_pieces(
        ["# |题|某|唐", "> 大于|大雨", "王…至||大王到了，", "大雨…乃还||下了三天大雨就回去了。|雪：雪"]
    )
    assert unit_texts(piece, ["他文。", "王至，大于三日，乃还。"]) == ["王至，", "大雨三日，乃还。"]
    with pytest.raises(MismatchError, match="goes on with 遂卒"):
        unit_texts(piece, ["王至，大雨三日，乃还。遂卒。"])
    assert any("lacks the noted word" in fault for fault in faults(piece))


def test_a_fingerprint_has_a_letter_for_each_character_in_any_script():
    assert fingerprint("學而時習之①，不亦說乎") == fingerprint("学而时习之不亦说乎")
    assert len(set(fingerprint("不无非未莫勿弗毋"))) == 8


def test_a_classic_gets_our_translation_and_notes():
    first, second = translate_document(OPENING, notes=True)
    assert first.flags == second.flags == ("from_classics",) and first.published is None
    assert (first.classic.book, first.classic.title) == ("论语", "学而") and "愉快" in first.translation
    assert [(first.source[slice(*note.span)], note.reading) for note in first.notes if note.reading] == [("说", "yuè")]


@pytest.mark.parametrize(
    "text",
    [
        "學而時習之，不亦說乎？有朋自遠方來，不亦樂乎？",
        "学而时习之不亦说乎有朋自远方来不亦乐乎",
        "学而时习之。不亦说乎，有朋自远方来；不亦乐乎。",
        "学而时①习之，不亦说[2]乎？有朋自远方来，不亦乐乎？",
        "学而时习之，不亦\n说乎？有朋自远方来，不亦乐乎？",
        "子曰：「学而时习之，不亦悦乎？」",
        "温故而知新",
        "有朋自遠方來",
        "吾日三省吾身",
        "子曰：「《詩》三百，一言以蔽之，曰『思無邪』。」",
        "关关雎鸠",
    ],
)
def test_it_is_found_in_any_edition(text):
    assert all(
        each.classic and "from_classics" in each.flags and "differs" not in each.flags
        for each in translate_document(text)
    )


def test_the_readers_quotes_script_and_marks_come_back():
    output = translate("子曰：「學而時①習之，不亦說乎？」")
    assert output.startswith("孔子說：「學") and output.endswith("？」") and output.count("①") == 1


def test_half_of_a_unit_gets_its_half_of_the_translation():
    first, second = translate("学而时习之，不亦说乎？").split("，")
    assert translate("学而时习之") == first and "愉快" in second
    assert not any("from_classics" in each.flags for each in translate_document("有朋自远方来不\n人知而不愠"))
    assert "竹" in translate("黄冈之地多竹") and "竹" not in translate("黄冈之地多")


def test_a_pieces_title_and_author_stay_as_they_are():
    assert translate("登鹳雀楼\n王之涣\n白日依山尽，黄河入海流。").startswith("登鹳雀楼\n王之涣\n太阳")


def test_quotes_close_where_the_readers_do():
    assert re.fullmatch('孔子说：“[^“”"]+？”', translate('子曰:"学而时习之,不亦说乎?"'))
    assert "”，" in translate("“学而时习之，不亦说乎”，孔子之言也。")
    assert "温习”" in translate("此“学而时习之”之谓也。")


def test_a_quotation_inside_other_text():
    flags = [sentence.flags for sentence in translate_document(f"太子闻之，曰：“{RULE}”遂还。")]
    assert ["from_classics" in each for each in flags] == [False, True, False]


@pytest.mark.parametrize(
    "text", ["王曰", "天下大乱", "子曰：", "孟子对曰：", "太子闻之，大怒。", "其后，天下大乱，王曰可。"]
)
def test_common_words_are_no_quotation(text):
    assert not any(sentence.classic for sentence in translate_document(text))


def test_another_character_is_marked():
    text = OPENING.replace("远方", "北方")
    sentence = translate_document(text)[1]
    assert {"from_classics", "differs"} <= set(sentence.flags)
    assert [sentence.source[slice(*span)] for span in sentence.classic.differences] == ["北"]
    with pytest.warns(UserWarning, match="自【北】方"):
        translate(text)


@pytest.mark.parametrize("text", ["己所欲，勿施于人。", "己所不欲，必施于人。", "子曰：“学而不时习之，不亦说乎？”"])
def test_another_negative_never_gets_our_translation(text):
    with warnings.catch_warnings(action="ignore"):
        assert translate(text) == translate(text, classics=False)
    assert not any("from_classics" in sentence.flags for sentence in translate_document(text))


def test_the_users_own_choices_come_first(tmp_path, toy_model):
    def flags(**options):
        return translate_document(RULE, **options)[0].flags

    memory = write_pairs(tmp_path / "memory.jsonl", [(RULE, "自己不愿意的事，别强加给他人。")])
    assert "from_classics" in flags() and "from_classics" in flags(glossary={"太子": "储君"})
    assert "from_memory" in flags(memory=memory)
    for options in ({"memory": memory}, {"glossary": {"人": "旁人"}}, {"classics": False}, {"model": toy_model}):
        assert "from_classics" not in flags(**options)


def test_the_commands(command, tmp_path):
    ours = command("translate", RULE)
    assert "model-written" in ours.err and "《论语·" in ours.err and "published" not in ours.err
    assert command("translate", RULE, "--no-classics").out == translate(RULE, classics=False) + "\n" != ours.out
    assert "《论语·" in command("translate", RULE, "--format", "side-by-side").out
    pairs = write_pairs(tmp_path / "test.jsonl", [(RULE, ours.out.strip())])
    assert json.loads(command("evaluate", pairs, "--json").out)["systems"][0]["bleu"] < 90


def test_the_page_says_who_wrote_it_and_marks_a_difference(command):
    page = html.fromstring(command("translate", OPENING.replace("远方", "北方"), "--format", "html").out)
    (origin,) = page.find_class("origin")
    assert "《论语·学而》" in origin.text_content() and "model-written" in origin.text_content()
    assert page.xpath("//div[@class='original']//mark/text()") == ["北"]
    assert not page.find_class("paragraph")[0].find_class("published")


def test_find_quotation():
    assert {(place.book, place.title) for place in find_quotation(RULE)} >= {("论语", "颜渊"), ("论语", "卫灵公")}
    (place,) = find_quotation("不恥下問")
    assert place.title == "公冶长" and "请教" in place.translation and place.author
    assert find_quotation("学而时习之，不亦快乎？有朋自远方来")[0].differences == ((8, 9),)
    assert find_quotation("今天天气很好，适合出门。") == []
    with pytest.raises(InputError, match="too short"):
        find_quotation("子曰")


def test_quote(command):
    assert command("quote", "不耻下问").out.startswith("《论语·公冶长》")
    assert json.loads(command("quote", "不耻下问", "--json").out)["book"] == "论语"
    assert command("quote", "今天天气很好").failed_with("none of the classics")
