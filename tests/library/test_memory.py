import json
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hf_ancient
from hf_ancient.errors import InputError
from hf_ancient.library.keys import key_of, key_offsets
from hf_ancient.library.memory import Memory
from hf_ancient.storage.fetched import home
from hf_ancient.words.output_script import write_in_script
from tests.samples import ANCIENT, MODERN, PAIRS, write_pairs, write_records

CHAPTERS = {
    "史记/陈涉世家": PAIRS,
    "甲书/卷一": [("齐王将伐燕，使人召诸侯之师。", "齐王要攻打燕国，派人召集诸侯的军队。"), ("王至。", "齐王到了。")],
    "乙书/卷二": [("楚王猎于云梦，群臣皆待于泽畔。", "楚王在云梦打猎，群臣都在泽边等候。"), ("王至。", "楚王到了。")],
    "丙书/卷三": [
        ("上遣李勣将兵击薛延陀。", "皇上派李责力率兵攻打薛延陀。"),
        ("武德九年六月庚申，太子薨。", "武德九年六月庚申，太子去世。"),
        ("于是发兵三万人以守边郡。", "于是征发五万名士兵来守卫边郡。"),
    ],
    "李白/静夜思": [("床前明月光，疑是地上霜。", "床前洒满明亮的月光，好像地上结了霜。")],
}


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    rows = (
        {"document": name, "ancient": ancient, "modern": modern, "notes": "会：恰逢。\n【闾左】住在里门左边的贫民。"}
        for name, pairs in CHAPTERS.items()
        for ancient, modern in pairs
    )
    return write_records(tmp_path_factory.mktemp("memory") / "books.jsonl", rows)


def translations(text, memory, **options):
    sentences = hf_ancient.translate_document(text, memory=memory, **options)
    assert "".join(sentence.source for sentence in sentences) == text.replace("\n", "")
    return [sentence.translation if "from_memory" in sentence.flags else None for sentence in sentences]


@pytest.mark.parametrize(
    "edition",
    [
        ANCIENT,
        write_in_script(ANCIENT, "", False, True),
        ANCIENT.replace("为", "爲").replace("吴", "呉"),
        ANCIENT.replace("。", "，")[:-1] + "。",
        ANCIENT.replace("，", "。"),
        ANCIENT.replace("。", "。[1]"),
        "".join(filter(str.isalnum, ANCIENT)),
    ],
    ids=["same", "traditional", "variants", "joined", "split", "note marks", "bare"],
)
def test_a_passage_is_found_in_any_edition(memory, edition):
    found = translations(edition, memory, script="simplified")
    assert key_of("".join(found)) == key_of(MODERN)


def test_a_record_names_the_book_and_chapter(memory):
    (sentence,) = hf_ancient.translate_document(PAIRS[0][0], memory=memory)
    assert (sentence.published.book, sentence.published.chapter, sentence.confidence) == ("史记", "陈涉世家", None)


def test_a_short_sentence_needs_its_neighbours(memory):
    assert translations("王至。", memory) == [None]
    assert translations("秦王大会诸将于咸阳之宫。王至。", memory) == [None, None]
    for chapter in ("甲书/卷一", "乙书/卷二"):
        sources, targets = zip(*CHAPTERS[chapter], strict=True)
        assert translations("".join(sources), memory) == list(targets)


def test_a_sentence_that_the_memory_lacks_goes_to_the_model(memory):
    text = PAIRS[0][0] + "其父死于军中。" + PAIRS[1][0]
    assert translations(text, memory) == [PAIRS[0][1], None, PAIRS[1][1]]


def test_a_couplet_on_two_lines_keeps_its_lines(memory):
    assert hf_ancient.translate("床前明月光，\n疑是地上霜。", memory=memory) == "床前洒满明亮的月光，\n好像地上结了霜。"


def test_published_translations_are_mended_dated_and_checked(memory):
    name, day, number = hf_ancient.translate_document("".join(a for a, _ in CHAPTERS["丙书/卷三"]), memory=memory)
    assert name.translation == "皇上派李勣率兵攻打薛延陀。"
    assert "初四（庚申）" in day.translation
    assert {"from_memory", "number"} <= set(number.flags)


def test_a_near_match_is_shown_and_not_used(memory):
    (sentence,) = hf_ancient.translate_document("吴广素不爱人，士卒多为用者。", memory=memory)
    assert "from_memory" not in sentence.flags
    (near,) = sentence.near_matches
    assert (near.translation, near.differences) == (PAIRS[-1][1], (((3, 4), (3, 3)),))


def test_a_memory_serves_both_directions(memory):
    assert key_of(hf_ancient.translate(MODERN, to="ancient", memory=memory)) == key_of(ANCIENT)


def test_the_editions_notes_come_before_the_lexicons(memory):
    (sentence,) = hf_ancient.translate_document(PAIRS[3][0], memory=memory, notes=True)
    assert [(note.word, note.sense) for note in sentence.notes if note.from_edition] == [
        ("闾左", "住在里门左边的贫民。")
    ]


def test_lookup_gives_examples_and_notes_from_a_memory(memory):
    entry = hf_ancient.lookup("會", memory=memory)
    assert [(example.source, example.book) for example in entry.examples] == [(PAIRS[5][0], "史记")]
    assert [note.text for note in entry.notes] == ["恰逢。"]


@pytest.mark.parametrize("suffix", [".tmx", ".tsv", ".csv"])
def test_what_align_exports_is_a_memory(command, tmp_path, suffix):
    for name, text in (("a.txt", ANCIENT), ("m.txt", MODERN)):
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert command("align", tmp_path / "a.txt", tmp_path / "m.txt", "-o", tmp_path / f"pairs{suffix}").status == 0
    assert command("translate", ANCIENT, "--memory", tmp_path / f"pairs{suffix}").out == MODERN + "\n"


def test_an_index_is_built_once_and_again_when_stale_or_damaged(tmp_path):
    before, path = set(home("memories").glob("*.sqlite")), write_pairs(tmp_path / "m.jsonl", PAIRS[:1])
    assert not Memory(path).find(PAIRS[1][0])
    (index,) = set(home("memories").glob("*.sqlite")) - before
    built = index.stat().st_mtime_ns
    assert Memory(path).find(PAIRS[0][0]) and index.stat().st_mtime_ns == built
    assert Memory(write_pairs(path, PAIRS)).find(PAIRS[1][0])
    index.write_bytes(b"not a database" * 100)
    assert Memory(path).find(PAIRS[1][0])


def test_a_failed_index_leaves_nothing(tmp_path, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr("hf_ancient.library.index._fill", fail)
    monkeypatch.setattr("hf_ancient.library.index.home", lambda kind: tmp_path / kind)
    with pytest.raises(InputError, match="disk is full"):
        Memory(write_pairs(tmp_path / "m.jsonl", PAIRS))
    assert {file.suffix for file in (tmp_path / "memories").iterdir()} <= {".lock"}


def test_bad_memories_get_a_message(command, tmp_path, finnish_model, memory):
    (tmp_path / "cut.tmx").write_text("<tmx><body><tu>")
    (tmp_path / "a.txt").write_text("王至。")
    for name, cause in (("nowhere", "no such"), (tmp_path / "cut.tmx", "cut short"), (tmp_path / "a.txt", ".tmx")):
        assert command("translate", "王至。", "--memory", name).failed_with(cause)
    assert command("translate", "Hei.", "--model", finnish_model, "--memory", memory).failed_with("--memory")


def test_evaluate_uses_a_memory_only_when_asked(command, tmp_path, memory):
    test = write_pairs(tmp_path / "test.jsonl", [*PAIRS[:3], ("其父死于军中。", "他的父亲死在军中。")])

    assert "held_by_memory" not in json.loads(command("evaluate", test, "--json").out)
    assert json.loads(command("evaluate", test, "--json", "--memory", memory).out)["held_by_memory"] == 3


@given(st.text("王爲說，。[1]① \n_a《\ue000𠀀", max_size=30))
def test_each_letter_of_a_key_has_its_place(text):
    assert "".join(key_of(text[at]) for at in key_offsets(text)) == key_of(text)
