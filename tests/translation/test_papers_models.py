"""The papers' packaged models. Nothing here depends on the words that they write."""

import json
import re

import pytest
import torch
from safetensors import safe_open
from transformers import AutoModelForSeq2SeqLM, pipeline

import hf_ancient
from hf_ancient.engine.card import locate, locate_base
from hf_ancient.training.run_folder import read_history
from hf_ancient.translation import PRETRAINED
from tests.samples import PAIRS, write_pairs
from tools.ship_model import MOST_BYTES, bytes_in_wheel, ship

SAMPLES = {
    "copy-lstm": (PAIRS[:3], ("ancient", "modern"), "[一-鿿]"),
    "char-lstm": ([("Hyvää yötä.", "Good night."), ("Kiitos paljon!", "Thanks a lot!")], ("fi", "en"), "^[A-Z][ -~]+$"),
}
each_model = pytest.mark.parametrize("name", SAMPLES)


@each_model
def test_it_is_small_halves_that_load_as_float32(name):
    folder = PRETRAINED[name]
    assert bytes_in_wheel(folder) <= MOST_BYTES[name]
    assert not [*folder.glob("*.py"), *folder.glob("*.onnx")]
    with safe_open(folder / "model.safetensors", "pt") as tensors:
        assert {tensors.get_slice(key).get_dtype() for key in tensors.keys()} - {"I64"} == {"F16"}  # noqa: SIM118
    model = AutoModelForSeq2SeqLM.from_pretrained(folder)
    assert (model.config.model_type, model.dtype) == (name, torch.float32)


@pytest.mark.parametrize("name", ["default", "copy-lstm"])
def test_turning_a_model_round_and_back_restores_its_search(name):
    model = AutoModelForSeq2SeqLM.from_pretrained(PRETRAINED[name])
    before = model.generation_config.to_dict()
    model.set_direction("lzh")
    assert model.generation_config.to_dict() != before
    model.set_direction("zh")
    assert model.generation_config.to_dict() == before


@each_model
def test_its_card_is_filled_in(name):
    card = (PRETRAINED[name] / "README.md").read_text(encoding="utf-8")
    assert "## Data and rights" in card and "TODO" not in card


@each_model
def test_its_name_works_in_every_front(command, name, tmp_path):
    pairs, fields, written = SAMPLES[name]
    source = pairs[0][0]
    output = hf_ancient.translate(source, model=name)
    assert re.search(written, output) and output != source
    assert command("translate", "--model", name, source).out == output + "\n"
    assert pipeline("classical-translation", model=PRETRAINED[name])(source) == [{"translation_text": output}]
    scored = command("evaluate", write_pairs(tmp_path / "test.jsonl", pairs, fields), "--model", name)
    assert scored.status == 0 and name in scored.out


@each_model
def test_training_goes_on_from_it_and_the_run_ships(command, name, tmp_path):
    pairs, run = write_pairs(tmp_path / "pairs.jsonl", *SAMPLES[name][:2]), tmp_path / "run"
    assert command("train", pairs, "-o", run, "--from", name, "--max-steps", 1).status == 0
    assert read_history(run)[:-1] == read_history(PRETRAINED[name]) != []
    card = (run / "README.md").read_text(encoding="utf-8")
    assert f"hf_ancient's {name} translator" in card and "## Data and rights" in card

    shipped = ship(run, tmp_path / "shipped")
    assert read_history(shipped) == read_history(run)
    ours, packaged = (
        json.loads((each / "generation_config.json").read_bytes()) | {"transformers_version": ""}
        for each in (shipped, PRETRAINED[name])
    )
    assert ours == packaged


def test_an_adapter_names_it_in_any_installation(command, tmp_path):
    pairs, adapter = write_pairs(tmp_path / "pairs.jsonl", PAIRS), tmp_path / "adapter"
    assert command("train", pairs, "-o", adapter, "--from", "copy-lstm", "--lora", "--max-steps", 1).status == 0
    assert json.loads((adapter / "adapter_config.json").read_bytes())["base_model_name_or_path"] == "copy-lstm"
    assert re.search("[一-鿿]", hf_ancient.translate("王至。", model=adapter))


def test_a_users_folder_comes_first_except_as_an_adapters_base(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "copy-lstm").mkdir()
    (tmp_path / "copy-lstm/config.json").touch()
    assert locate("copy-lstm").resolve() == tmp_path / "copy-lstm"
    assert locate_base("copy-lstm") == PRETRAINED["copy-lstm"]
