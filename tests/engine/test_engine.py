"""One search, over ONNX Runtime and over torch."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

from hf_ancient import translate
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.backends.torch_network import TorchNetwork, torch_engine
from hf_ancient.engine.card import SHIPPED_MODEL
from hf_ancient.engine.network import padded_batches
from hf_ancient.engine.onnx_network import OnnxNetwork
from hf_ancient.engine.running import open_engine
from hf_ancient.engine.search import Search, beam_search
from hf_ancient.text.bleu import bleu_score
from hf_ancient.translation.api import load_translator
from tests.samples import PAIRS, ROOT

SOURCES = [*dict(PAIRS), "王𠮷至。"]


@pytest.fixture(scope="module")
def checkpoint():
    return load_checkpoint(None)


@pytest.mark.parametrize(
    "settings",
    [
        {"num_beams": 1, "encoder_repetition_penalty": 0.7},
        {"num_beams": 3, "length_penalty": 2.0, "early_stopping": True, "encoder_repetition_penalty": 0.7},
        {"num_beams": 4, "length_penalty": 0.2},
        {"num_beams": 2, "min_length": 14},
        {"num_beams": 3, "repetition_penalty": 2.0},
    ],
)
def test_the_search_finds_what_generate_does(checkpoint, settings):
    model, tokenizer = checkpoint
    search, longest = Search(3, **settings), 18 if "min_length" in settings else 60
    inputs = tokenizer(SOURCES, padding=True, return_tensors="pt")
    found = beam_search(TorchNetwork(model), inputs["input_ids"].numpy(), search, np.full(len(SOURCES), longest - 1))
    with torch.inference_mode():
        stock = model.generate(**inputs, **vars(search), max_length=longest)
    assert tokenizer.batch_decode([outputs[0].ids for outputs in found], True) == tokenizer.batch_decode(stock, True)
    assert {len(outputs) for outputs in found} == {search.num_beams}


@pytest.mark.parametrize("architecture", ["copy-lstm", "char-lstm"])
def test_the_lstms_run_under_the_same_search(architecture):
    model, tokenizer = load_checkpoint(ROOT / "tests/released/0.2.0" / architecture)
    inputs, search = tokenizer(SOURCES[:3], padding=True, return_tensors="pt"), Search(3, num_beams=2)
    found = beam_search(TorchNetwork(model), inputs["input_ids"].numpy(), search, np.full(3, 11))
    stock = model.generate(**inputs, **vars(search), max_length=12)
    assert tokenizer.batch_decode([outputs[0].ids for outputs in found], True) == tokenizer.batch_decode(stock, True)


@pytest.mark.parametrize("which", ["shipped", "trained"])
def test_both_networks_give_the_same_chances(toy_model, which):
    """Along one path, on which the beams change places and a sentence leaves."""
    folder = SHIPPED_MODEL if which == "shipped" else toy_model
    engine, reference = open_engine(folder), TorchNetwork(load_checkpoint(folder)[0])
    assert isinstance(engine.network, OnnxNetwork)
    texts = ["王玄谟|行在=驻地|玄谟至行在。", "太子闻之，大怒，遂引兵还于长安。", "王𠮷至，大雨三日，乃还于国。"]
    sources = [engine.encode(text)[-16:] for text in texts]
    ids = np.array([each + [0] * (16 - len(each)) for each in sources])
    decoders, tokens = [network.encode(ids, 2) for network in (engine.network, reference)], np.full((3, 2), 3)
    for step in range(7):
        ours, theirs = (decoder.step(tokens, 3)[0][..., :16] * (ids > 0)[:, None] for decoder in decoders)
        assert np.abs(ours - theirs).max() < 0.06
        kept = np.array([2, 1]) if step == 3 else None
        ids = ids if kept is None else ids[kept]
        tokens = ids[:, step : step + 2]
        for decoder in decoders:
            decoder.keep(kept, np.tile([1, step % 2], (len(ids), 1)))
    assert np.abs(engine.network.marks(ids) - reference.marks(ids))[ids > 0].max() < 0.06


def test_both_networks_give_the_same_translations(checkpoint):
    """But for near ties, which int8 may decide the other way."""
    engines = open_engine(SHIPPED_MODEL), torch_engine(*checkpoint)
    ours, theirs = ([each.text for each in engine.translate(SOURCES, engine.card.search({}))] for engine in engines)
    assert sum(map(str.__eq__, ours, theirs)) > len(ours) / 2 and bleu_score(ours, theirs).score > 85


def test_a_sentence_does_not_depend_on_its_neighbours():
    engine = open_engine(SHIPPED_MODEL)
    search, texts = engine.card.search({}), [text[cut:] for text in SOURCES for cut in range(3)]
    assert engine.translate(texts, search) == [engine.translate([text], search)[0] for text in texts]


def test_batches_hold_each_source_once_and_stay_small():
    network, sources = open_engine(SHIPPED_MODEL).network, [[5] * (1 + size % 70) for size in range(900)] + [[5] * 5000]
    batches = list(padded_batches(sources, network, 3))
    assert sorted(index for indices, _ in batches for index in indices) == list(range(901))
    assert all(len(ids) == 1 or 3 * ids.size <= 1.1 * network.batch_tokens for _, ids in batches)


def test_graphs_of_another_shape_are_not_used(toy_model, tmp_path):
    folder = shutil.copytree(toy_model, tmp_path / "model")
    model, _ = load_checkpoint(folder)
    model.resize_token_embeddings(model.config.vocab_size + 8)
    model.save_pretrained(folder)
    assert isinstance(load_translator(folder).backend.engine.network, TorchNetwork)


def test_a_setting_that_the_search_lacks_goes_to_generate(toy_model, tmp_path):
    folder = shutil.copytree(toy_model, tmp_path / "model")
    settings = json.loads((folder / "generation_config.json").read_bytes())
    (folder / "generation_config.json").write_text(json.dumps(settings | {"no_repeat_ngram_size": 30}))
    assert open_engine(folder) is None and translate("王至。", model=folder) == translate("王至。", model=toy_model)


def test_reading_needs_neither_torch_nor_transformers(tmp_path):
    (tmp_path / "old").write_text("太子闻之大怒" * 9, encoding="utf-8")
    (tmp_path / "new").write_text("太子听说后，大怒。" * 9, encoding="utf-8")
    script = """
import sys
sys.modules.update(torch=None, transformers=None, datasets=None)
import hf_ancient
from hf_ancient.cli.main import main
from hf_ancient.translation.api import load_translator
commands = "translate 王至。 --notes|punctuate 王至乃还|align old new|check old new|dates 王|lookup 王"
for command in commands.split("|"):
    assert main(command.split()) == 0
hf_ancient.translate_document("王至。")
load_translator("any", server="http://127.0.0.1:1/v1").backend.traits.punctuator()
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
