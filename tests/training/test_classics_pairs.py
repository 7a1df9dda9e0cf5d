import json
import lzma

from tools.classics_pairs import classics_pairs, clauses

POEM = "床前明月光，疑是地上霜。\n举头望明月，低头思故乡。"


def pairs(tmp_path, held_out):
    (tmp_path / "classics").mkdir(exist_ok=True)
    (tmp_path / "classics/originals.jsonl.xz").write_bytes(lzma.compress(json.dumps({"text": POEM}).encode()))
    return [pair for pair in classics_pairs(tmp_path, clauses(held_out)) if "月" in pair.source]


def test_lines_of_the_classics_are_joined_into_sentences_with_their_translations(tmp_path):
    found = {pair.source: pair for pair in pairs(tmp_path, "")}
    assert found.keys() >= set(POEM.split())
    last = found["举头望明月，低头思故乡。"]
    assert last.genre == "verse" and "故乡" in last.target and "抬" in last.target


def test_a_poem_that_a_test_set_has_is_left_out_even_where_the_editions_differ(tmp_path):
    sources = "".join(pair.source for pair in pairs(tmp_path, "床前看月光，疑是地上霜。舉頭望山月，低頭思故鄉。"))
    assert "床前明月光" not in sources and "低头思故乡" not in sources
