import json
from pathlib import Path

import pytest

import hf_ancient
from hf_ancient.pairs.parallel import ParallelData
from tests.samples import ANCIENT, MODERN, PAIRS, archive, serving_bytes

CHAPTER = "Classical-Modern-1/双语数据/史记/世家/陈涉"
POEM = {
    "title": "静夜思",
    "authorName": "李白",
    "content": ["床前明月光，疑是地上霜。", "举头望明月，低头思故乡。"],
    "translation": ["床前洒满明亮的月光，好像地上结了霜。", "抬起头望着明月，低下头思念故乡。"],
    "annotation": ["疑：好像。", "举头：抬头。"],
}


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "cache"))


def fetch(command, name, files):
    with serving_bytes(files if isinstance(files, bytes) else archive(files)) as address:
        return command("fetch", name, "--url", address)


def test_a_fetched_corpus_serves_by_name(command):
    assert command("translate", "王至。", "--memory", "classical-modern").failed_with("fetch classical-modern")
    result = fetch(command, "NiuTrans", {f"{CHAPTER}/source.txt": ANCIENT, f"{CHAPTER}/target.txt": MODERN})
    assert result.status == 0 and result.err.index("rights") < result.err.index("indexing")
    (sentence,) = hf_ancient.translate_document(PAIRS[0][0], memory="classical-modern")
    assert (sentence.translation, sentence.published.place) == (PAIRS[0][1], "史记/世家/陈涉")
    data = ParallelData([Path("classical-modern")])
    assert [pair[:2] for split in data.splits() for pair in data.read(split)] == PAIRS
    assert "here already" in fetch(command, "classical-modern", b"").err


def test_poems_keep_their_notes(command):
    poems = json.dumps([POEM, POEM | {"title": "无译", "translation": None}])
    assert fetch(command, "poetry-source", {"poetry-source-1/source/诗/唐/poetry.唐.0000.json": poems}).status == 0
    (note,) = hf_ancient.lookup("举头", memory="poetry-source").notes
    assert (note.text, note.book, note.chapter) == ("抬头。", "李白", "静夜思")


@pytest.mark.parametrize(("served", "cause"), [({"other/README": "x"}, "laid out"), (b"<html>", "archive")])
def test_a_wrong_download_leaves_no_corpus(command, served, cause):
    assert fetch(command, "poetry-source", served).failed_with(cause)
    assert command("lookup", "疑", "--memory", "poetry-source").failed_with("isn't here yet")


def test_the_terms_are_listed_without_a_download(command):
    assert command("fetch").out.count("MIT licence") == 2
    assert command("fetch", "other").failed_with("poetry-source")


@pytest.mark.parametrize(("options", "name"), [([], "陈瑀"), (["--no-mend"], "陈王禹")])
def test_the_corpus_that_lost_rare_characters_is_mended(command, options, name):
    sides = {"source": ANCIENT + "以陈瑀为太守，领兵三千。", "target": MODERN + "任命陈王禹为太守，领兵三千人。"}
    with serving_bytes(archive({f"{CHAPTER}/{side}.txt": text for side, text in sides.items()})) as address:
        assert "from 1 document\n" in command("fetch", "classical-modern", "--url", address, *options).err
    data = ParallelData([Path("classical-modern")])
    assert [pair.target for split in data.splits() for pair in data.read(split)][-1].startswith(f"任命{name}为")
