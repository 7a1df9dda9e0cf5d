import errno
import os
import subprocess
import sys
import time

import datasets
import pytest

from hf_ancient.corpus import AlignedCorpus
from tests.samples import ANCIENT, MODERN, PAIRS, invented_passage, write_pairs, write_records


def rows_of(folder):
    return [row | {"split": name} for name, split in datasets.load_dataset(str(folder)).items() for row in split]


def pairs_of(folder):
    return [(row["translation"]["lzh"], row["translation"]["zh"]) for row in rows_of(folder)]


@pytest.fixture
def book(tmp_path):
    return write_records(tmp_path / "book.jsonl", [{"id": "陈涉世家", "ancient": ANCIENT, "modern": MODERN}])


@pytest.mark.parametrize("method", ["default", "lcs"])
def test_a_corpus_of_one_document_loads(command, book, tmp_path, method):
    assert command("corpus", book, "-o", tmp_path / "out", "--method", method, "--terms", "CC0").status == 0
    (split,) = datasets.load_dataset(str(tmp_path / "out")).values()
    assert split.features["translation"] == datasets.Translation(languages=["lzh", "zh"])
    assert split.column_names == ["translation", "origin", "document", "position", "confidence"]
    assert pairs_of(tmp_path / "out") == PAIRS
    assert all(
        part in (tmp_path / "out/README.md").read_text(encoding="utf-8") for part in (method, "CC0", "| book | 1 | 8 |")
    )


def test_named_fields_a_missing_side_and_a_shared_title(command, tmp_path):
    records = [{"title": "无题", "content": ancient, "translation": modern} for ancient, modern in PAIRS[:2]]
    path = write_records(tmp_path / "poems.json", [*records, {"title": "残篇", "content": "王至。"}])
    result = command("corpus", path, "-o", tmp_path / "out", "--source", "content", "--target", "translation")
    assert "one side missing: 1" in result.err
    assert {row["document"] for row in rows_of(tmp_path / "out")} == {"无题", "无题 #2"}


def test_pairs_keep_their_origin_document_and_position(command, book, tmp_path):
    chapter = tmp_path / "tree" / "史记" / "卷一"
    chapter.mkdir(parents=True)
    for name, text in zip(("Source.txt", "target.txt"), invented_passage(2), strict=True):
        (chapter / name).write_text(text, encoding="utf-8")
    assert command("corpus", book, tmp_path / "tree", "-o", tmp_path / "out").status == 0
    expected = {("book", "陈涉世家", position) for position in range(8)} | {
        ("tree", "史记/卷一", 0),
        ("tree", "史记/卷一", 1),
    }
    assert {(row["origin"], row["document"], row["position"]) for row in rows_of(tmp_path / "out")} == expected


def test_splits_stay_as_documents_are_added_and_processes_change(command, tmp_path):
    passages = [invented_passage(2, seed) for seed in range(500)]
    command("corpus", write_pairs(tmp_path / "a.jsonl", passages[200:]), "-o", tmp_path / "few", "--num-proc", 1)
    command("corpus", write_pairs(tmp_path / "a.jsonl", passages), "-o", tmp_path / "all", "--num-proc", 2)
    few, everything = ({str(row) for row in rows_of(tmp_path / name)} for name in ("few", "all"))
    assert few < everything
    homes = {(row["document"], row["split"]) for row in rows_of(tmp_path / "all")}
    assert len(homes) == 500
    assert {split for _, split in homes} == {"train", "validation", "test"}


def test_excluded_sentences_stay_out_whatever_their_script_and_marks(command, book, tmp_path):
    lines = tmp_path / "test.txt"
    lines.write_text("陳勝者陽城人也字涉\n", encoding="utf-8")
    pairs = write_pairs(tmp_path / "test.jsonl", [("别的。", "另外一句。" + PAIRS[1][1])])
    result = command("corpus", book, "-o", tmp_path / "out", "--exclude", lines, "--exclude", pairs)
    assert pairs_of(tmp_path / "out") == PAIRS[2:]
    assert "excluded sentence: 2" in result.err


def test_the_card_counts_doubtful_pairs(command, tmp_path):
    path = write_pairs(tmp_path / "a.jsonl", [PAIRS[3], ("薨。", "去世了。")])
    command("corpus", path, "-o", tmp_path / "out", "--min-confidence", 0.95)
    assert pairs_of(tmp_path / "out") == [PAIRS[3]]
    assert "| pairs with confidence under 0.95 | 1 |" in (tmp_path / "out/README.md").read_text(encoding="utf-8")


def test_failures_destroy_and_leave_nothing(command, book, tmp_path):
    assert command("corpus", book, "-o", tmp_path).failed_with(tmp_path, "isn't empty")
    assert command("corpus", book, "-o", book).failed_with(book)
    assert command("corpus", book, "-o", tmp_path / "out", "--exclude", book).failed_with("no pair is left")
    assert command("corpus", book, "-o", tmp_path / "out", "--source", "text").failed_with(book, "--source")
    assert list(tmp_path.iterdir()) == [book]


def test_the_builder_notices_changed_files(book, tmp_path):
    for expected in (8, 1):
        builder = AlignedCorpus(book, cache_dir=tmp_path / "cache")
        builder.download_and_prepare()
        assert sum(builder.as_dataset().num_rows.values()) == expected
        write_pairs(book, PAIRS[:1])


def test_the_same_command_carries_on_after_a_full_disk(command, book, tmp_path, monkeypatch):
    def fail(*arguments, **keywords):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(datasets.Dataset, "to_parquet", fail)
        assert command("corpus", book, "-o", tmp_path / "out").failed_with("No space left")
    assert not (tmp_path / "out").exists()
    monkeypatch.setattr("hf_ancient.corpus.shards.align_quietly", fail)
    assert command("corpus", book, "-o", tmp_path / "out").status == 0
    assert pairs_of(tmp_path / "out") == PAIRS


def test_the_same_command_carries_on_after_a_kill(command, tmp_path):
    path = write_pairs(tmp_path / "a.jsonl", [invented_passage(2000, seed) for seed in range(10)])
    arguments = ["corpus", path, "-o", tmp_path / "out", "--num-proc", "1"]
    with subprocess.Popen([sys.executable, "-m", "hf_ancient", *arguments], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(tmp_path.glob(".out.partial/*/*.aligned")):
            time.sleep(0.02)
        process.kill()
    assert not (tmp_path / "out").exists()
    assert "from 10 documents" in command(*arguments).err
    assert sorted(entry.name for entry in tmp_path.iterdir()) == ["a.jsonl", "out"]


def test_rare_characters_are_mended_on_request(command, tmp_path):
    passage = (ANCIENT + "以陈瑀为太守，领兵三千。", MODERN + "任命陈王禹为太守，领兵三千人。")
    book = write_pairs(tmp_path / "book.jsonl", [passage])
    for name, options in (("陈王禹", []), ("陈瑀", ["--mend"])):
        result = command("corpus", book, "-o", tmp_path / name, *options)
        assert pairs_of(tmp_path / name)[-1][1] == f"任命{name}为太守，领兵三千人。"
    assert "mended pairs: 1" in result.err and "In 1 translation," in (tmp_path / "陈瑀/README.md").read_text("utf-8")
