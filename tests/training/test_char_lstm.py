import json
import random

import torch
from transformers import AutoModelForSeq2SeqLM

import hf_ancient
from hf_ancient.training import recipes
from tests.samples import tiny_options, write_pairs

WORDS = {"kissa": "cat", "koira": "dog", "talo": "house", "yö": "night", "vesi": "water", "puu": "tree", "ja": "and"}


def phrases(count, seed=0):
    rng = random.Random(seed)
    chosen = (rng.sample(list(WORDS), 3) for _ in range(count))
    return sorted({(" ".join(words), " ".join(map(WORDS.get, words))) for words in chosen})


def test_the_default_preset_translates_sentences_that_it_has_not_seen(command, tmp_path):
    pairs = phrases(600)
    unseen = pairs[::10]
    data = write_pairs(tmp_path / "pairs.jsonl", [pair for pair in pairs if pair not in unseen], ("fi", "en"))
    options = ["--languages", "fi", "en", *tiny_options("char-lstm", hidden_size=48)]
    assert command("train", data, "-o", tmp_path / "model", "--max-steps", 200, *options).status == 0
    outputs = hf_ancient.translate([source for source, _ in unseen], model=tmp_path / "model")
    assert sum(output == target for output, (_, target) in zip(outputs, unseen, strict=True)) >= 0.8 * len(unseen)


def test_a_run_carries_on_with_the_preset_as_it_was_when_the_run_began(command, tmp_path, monkeypatch):
    data = write_pairs(tmp_path / "pairs.jsonl", phrases(30), ("fi", "en"))
    options = [data, "-o", tmp_path / "run", "--languages", "fi", "en", *tiny_options("char-lstm")]
    first_release = recipes.Recipe(batch_tokens=6000, batches_per_step=2, max_characters=1024, preprocess=True)
    with monkeypatch.context() as patch:
        patch.setitem(recipes.PRESETS["char-lstm"], "default", first_release)
        assert command("train", *options, "--max-steps", 1).status == 0
    for steps in (2, 3):
        assert f"step {steps}" in command("train", *options, "--resume", "--max-steps", steps).err
    assert not json.loads((tmp_path / "run/config.json").read_bytes())["global_attention"]
    assert command("train", *options, "--resume", "--max-steps", 4, "--set=epochs=9").failed_with("different epochs")

    tuned = command("train", data, "-o", tmp_path / "tuned", "--languages", "fi", "en", "--from", tmp_path / "run")
    assert tuned.status == 0 and "keeps its own shape" not in tuned.err


def test_dropout_can_be_added_to_a_trained_model_and_acts_only_in_training(command, tmp_path):
    data = write_pairs(tmp_path / "pairs.jsonl", phrases(30), ("fi", "en"))
    options = [data, "--languages", "fi", "en", "--max-steps", 1]
    assert command("train", *options, "-o", tmp_path / "plain", *tiny_options("char-lstm", num_layers=2)).status == 0
    tuning = ["--from", tmp_path / "plain", "--set", "dropout=0.3"]
    assert command("train", *options, "-o", tmp_path / "dropped", *tuning).status == 0

    def varies(model):
        ids = torch.arange(4, 12)[None]
        return not torch.equal(*(model(input_ids=ids, labels=ids).logits for _ in range(2)))

    plain, dropped = (AutoModelForSeq2SeqLM.from_pretrained(tmp_path / name) for name in ("plain", "dropped"))
    assert varies(dropped.train())
    assert not varies(dropped.eval()) and not varies(plain.train())
