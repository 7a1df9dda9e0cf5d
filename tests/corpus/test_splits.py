from collections import Counter

import pytest
from datasets import load_dataset

from hf_ancient.corpus.filters import choose_split, fingerprint
from tests.samples import invented_passage, write_pairs

DOCUMENTS = [fingerprint(f"王{number}") for number in range(4000)]


def test_the_default_splits_are_the_released_ones():
    released = [{0: "validation", 1: "test"}.get(int(each, 16) % 100, "train") for each in DOCUMENTS]
    assert list(map(choose_split, DOCUMENTS)) == released


def test_the_shares_are_followed():
    counts = Counter(choose_split(each, (0.7, 0.2, 0.1)) for each in DOCUMENTS)
    assert [counts[name] / 4000 for name in ("train", "validation", "test")] == pytest.approx(
        [0.7, 0.2, 0.1], abs=0.025
    )


def test_a_small_corpus_can_have_all_three(command, tmp_path):
    chapters = write_pairs(tmp_path / "chapters.jsonl", [invented_passage(3, seed) for seed in range(30)])
    assert (
        command("corpus", chapters, "-o", tmp_path / "corpus", "--splits", "0.6,0.2,0.2", "--num-proc", 1).status == 0
    )
    assert set(load_dataset(str(tmp_path / "corpus"))) == {"train", "validation", "test"}
    for shares in ("80,10,10", "0.9,0.1", "nan,0,1"):
        assert command("corpus", chapters, "-o", tmp_path / "other", "--splits", shares).failed_with("add up to 1")
