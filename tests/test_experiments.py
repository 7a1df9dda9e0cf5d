"""What the papers' tables rest on."""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

import pytest

from benchmarks import runs
from benchmarks.finnish import without_paraphrases
from benchmarks.paper import diagnosis, faithful, setting
from benchmarks.paper.bootstrap import gain_interval, resampled_bleu
from hf_ancient.pairs.pair import Pair
from hf_ancient.text.bleu import bleu_score
from tests.samples import invented_passage, write_pairs


def test_the_bootstrap_tells_a_small_steady_gain_from_chance():
    rng = random.Random(0)
    references = ["".join(rng.choices("天地玄黄宇宙洪荒", k=20)) for _ in range(100)]
    kept = [rng.randrange(4, 18) for _ in references]

    def outputs(lengths):
        return [text[:length].ljust(20, "无") for text, length in zip(references, lengths, strict=True)]

    base = resampled_bleu(outputs(kept), references)
    better = resampled_bleu(outputs([length + (index % 4 == 0) for index, length in enumerate(kept)]), references)
    shuffled = resampled_bleu(outputs(rng.sample(kept, len(kept))), references)
    assert sum(base) / len(base) == pytest.approx(bleu_score(outputs(kept), references).score, abs=0.3)
    assert 0 < gain_interval(better, base)[0] < gain_interval(better, base)[1] < 2.5
    assert gain_interval(shuffled, base)[0] < 0 < gain_interval(shuffled, base)[1]


def test_unknown_characters_are_the_rarest_and_cost_what_they_matched():
    counts = Counter({"王": 90, "至": 50, "焉": 3, "薨": 1})
    assert diagnosis.rarest("王" * 6 + "至至焉薨", counts, 0.2) == {"焉", "薨"}
    texts = ["中山王刘焉去世了。"]
    assert diagnosis.bleu_without({"薨"}, texts, texts) == pytest.approx(100)
    assert diagnosis.bleu_without({"焉"}, texts, texts) == bleu_score(["中山王刘某去世了。"], texts).score


def test_a_rare_character_counts_only_where_the_reference_keeps_it():
    counts = Counter({"王": 90, "。": 90, "焉": 3, "薨": 1})
    assert diagnosis.rare_kept(["王焉薨。"] * 2, ["焉死", "王薨。"], ["王焉去世。"] * 2, counts) == 50


def test_a_pair_is_a_paraphrase_by_either_side():
    held_out = [Pair("Olen menossa elokuviin.", "I'm going to the movies.")]
    other = Pair("Tom on nuori.", "Tom is young.")
    near = [Pair("Aion mennä leffaan.", "I'm going to go to the movies."), Pair("OLEN menossa elokuviin!", "Cinema.")]
    assert without_paraphrases([*near, other], held_out) == [other]


def test_a_run_with_scores_needs_neither_its_data_nor_its_model(tmp_path):
    (tmp_path / "done.test.json").write_text('{"bleu": 25.0}')
    arguments = argparse.Namespace(work=tmp_path / "gone", scores=tmp_path, split="test", jobs=1)
    assert runs.scored_runs(arguments, {"done": pytest.fail}, pytest.fail) == [{"bleu": 25.0}]


def test_a_corpus_stands_in_for_the_data_folder(command, tmp_path, monkeypatch):
    book = write_pairs(tmp_path / "book.jsonl", [invented_passage(6, seed) for seed in range(20)])
    assert command("corpus", book, "-o", tmp_path / "mine", "--splits", "0.4,0.3,0.3").status == 0
    asked = {}

    def plan(arguments, planned, measure):
        asked.update({name: list(map(str, options())) for name, options in planned.items()})
        raise KeyboardInterrupt

    monkeypatch.setattr(setting, "scored_runs", plan)
    monkeypatch.setattr(sys, "argv", ["faithful", str(tmp_path / "mine"), "--work", str(tmp_path), "--pairs", "5"])
    with pytest.raises(KeyboardInterrupt):
        faithful.main()
    assert list(asked) == [f"mine-{name}-zh-5-paper-25500steps" for name in setting.FAITHFUL]
    options = asked["mine-pointer-zh-5-paper-25500steps"]
    assert {"paper", "--max-steps=25500", "--set=keep_best=true", "--set=local_attention=False"} <= set(options)
    train, dev = (set(Path(options[at]).read_bytes().splitlines()) for at in (0, 2))
    assert len(train) == 5 and dev and not train & dev

    monkeypatch.setattr(sys, "argv", sys.argv[:-2])
    with pytest.raises(SystemExit, match="needs 53,140 training pairs"):
        faithful.main()
