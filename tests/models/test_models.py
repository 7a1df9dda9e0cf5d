import json
import subprocess
import sys

import pytest
import torch
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st
from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
)

from hf_ancient.models import CopyLstmConfig
from hf_ancient.models.pointer import Prediction
from hf_ancient.models.tokenization import build_tokenizer
from hf_ancient.text.script import fold, folding
from hf_ancient.training.recipes import ARCHITECTURES
from tests.samples import ANCIENT, MODERN, PAIRS, TINY

VARIANTS = {
    "transformer": ("copy-transformer", {"generator_size": 60, "decoder_layers": 2}),
    "no-feedback": ("copy-transformer", {"position_feedback": False}),
    "lstm": ("copy-lstm", {}),
    "global": ("copy-lstm", {"local_attention": False}),
    "plain": ("copy-lstm", {"local_attention": False, "copying": False}),
    "untied": ("copy-lstm", {"absolute_pivot": True, "tied_output": False}),
    "attentive": ("char-lstm", {"global_attention": True, "bidirectional": True, "num_layers": 2}),
    "one-hot": ("char-lstm", {"source_alphabet": list(range(1, 50)), "target_alphabet": [1, *range(20, 90)]}),
    "deep": ("char-lstm", {"num_layers": 2, "embedding_size": 8}),
}
SOURCES, TARGETS = (list(side) for side in zip(*PAIRS, strict=True))


@pytest.fixture(scope="module")
def tokenizer():
    return build_tokenizer(sorted(set(ANCIENT + MODERN)), ["lzh", "zh"], folding())


def build(tokenizer, architecture, **changes):
    torch.manual_seed(0)
    model_class = ARCHITECTURES[architecture]
    model = model_class(model_class.config_class(vocab_size=len(tokenizer), **TINY[architecture] | changes))
    with torch.no_grad():
        # Weights that start at zero would hide faults in what they scale.
        for weight in model.parameters():
            weight += 0.1 * torch.randn_like(weight)
    return model.eval()


@pytest.fixture(params=VARIANTS)
def model(request, tokenizer):
    architecture, changes = VARIANTS[request.param]
    return build(tokenizer, architecture, **changes)


@pytest.fixture
def batch(tokenizer):
    rows = [tokenizer(source, text_target=target) for source, target in PAIRS[:4]]
    return DataCollatorForSeq2Seq(tokenizer)(rows)


@given(st.text(st.characters(exclude_categories=["Cs", "M", "Cf", "Sk"])) | st.just("𠮷䶮</s><pad><2zh><0x41> \n"))
def test_token_ids_lose_no_character(tokenizer, text):
    assert tokenizer.decode(tokenizer(text)["input_ids"], skip_special_tokens=True) == fold(text)


def test_the_saved_tokenizer_carries_its_own_folding(tokenizer, tmp_path):
    tokenizer.save_pretrained(tmp_path)
    loaded = AutoTokenizer.from_pretrained(tmp_path)
    assert loaded("陳勝</s>")["input_ids"] == tokenizer("陈胜</s>")["input_ids"]
    assert loaded.decode(loaded("".join(folding()))["input_ids"][:-1]) == "".join(folding().values())


def test_logits_are_a_distribution_that_agrees_with_the_loss(model, batch):
    output = model(**batch)
    assert output.logits.shape == (*batch["labels"].shape, model.config.vocab_size)
    torch.testing.assert_close(output.logits.exp().sum(-1), torch.ones(batch["labels"].shape))
    expected = torch.nn.functional.nll_loss(output.logits.flatten(0, 1), batch["labels"].flatten())
    torch.testing.assert_close(output.loss, expected, rtol=0.03, atol=0)
    halved = model(**batch, num_items_in_batch=2 * (batch["labels"] != -100).sum()).loss
    torch.testing.assert_close(halved, output.loss / 2)


def test_padding_changes_nothing(model, tokenizer, batch):
    alone = model(**tokenizer(SOURCES[:1], text_target=TARGETS[:1], return_tensors="pt")).logits[0]
    torch.testing.assert_close(model(**batch).logits[0, : len(alone)], alone, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("beams", [1, 3])
def test_cached_decoding_equals_uncached(model, tokenizer, beams):
    inputs = tokenizer(SOURCES[:3], padding=True, return_tensors="pt")
    options = {
        "num_beams": beams,
        "max_length": 12,
        "min_length": 8,
        "return_dict_in_generate": True,
        "output_logits": True,
    }
    cached, uncached = (model.generate(**inputs, use_cache=use, **options) for use in (True, False))
    assert cached.sequences.tolist() == uncached.sequences.tolist()
    torch.testing.assert_close(cached.logits, uncached.logits, atol=1e-3, rtol=1e-3)


def test_a_reloaded_model_is_the_same_and_knows_what_it_is(model, batch, tmp_path):
    model.save_pretrained(tmp_path)
    loaded = AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    torch.testing.assert_close(loaded(**batch).logits, model(**batch).logits)
    config = json.loads((tmp_path / "config.json").read_text())
    assert (config["languages"], config["directions"], config["format_version"]) == (["lzh", "zh"], ["zh"], 1)
    assert loaded.generation_config.decoder_start_token_id == 3
    assert loaded.generation_config.max_length > 100


def test_a_direction_brings_its_own_search_settings(tokenizer):
    model = build(tokenizer, "copy-transformer")
    model.generation_config.by_direction = {"lzh": {"max_length": 7}}
    model.set_direction("lzh")
    assert (model.generation_config.decoder_start_token_id, model.generation_config.max_length) == (2, 7)


def test_a_newer_format_is_refused():
    with pytest.raises(ValueError, match="upgrade"):
        CopyLstmConfig(format_version=2)


def test_local_attention_stays_in_its_window(tokenizer, batch):
    for local, widest in ((True, 7), (False, batch["input_ids"].shape[1])):
        (weights,) = build(tokenizer, "copy-lstm", local_attention=local)(
            **batch, output_attentions=True
        ).cross_attentions
        assert widest - 1 <= (weights > 0).sum(-1).max() <= widest


def test_ids_beyond_the_generator_can_be_copied_and_nothing_else(tokenizer):
    model = build(tokenizer, "copy-transformer", generator_size=60)
    inputs = tokenizer(["𠮷"], text_target=["𠮷"], return_tensors="pt")
    possible = (model(**inputs).logits[0, 0] > -25).nonzero().flatten().tolist()
    assert set(possible) == {*range(60), *inputs["input_ids"][0].tolist()}


@pytest.mark.parametrize("architecture", TINY)
@pytest.mark.parametrize("language", ["zh", "lzh"])
def test_a_stock_trainer_teaches_either_direction(tokenizer, tmp_path, architecture, language):
    pairs = [("陈涉𠮷", "陈䶮"), ("吴广", "吴人")]
    model = build(tokenizer, architecture, hidden_size=32)
    model.set_direction(language)
    rows = Dataset.from_list([dict(tokenizer(source, text_target=target)) for source, target in pairs])
    arguments = Seq2SeqTrainingArguments(
        tmp_path,
        max_steps=120,
        learning_rate=0.03,
        predict_with_generate=True,
        save_strategy="no",
        use_cpu=True,
    )
    collator = DataCollatorForSeq2Seq(tokenizer, model)
    trainer = Seq2SeqTrainer(model, arguments, collator, rows, processing_class=tokenizer)
    trainer.train()
    assert trainer.evaluate(rows)["eval_loss"] < 0.3
    trainer.save_model()

    loaded = AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    generated = loaded.generate(**tokenizer([source for source, _ in pairs], padding=True, return_tensors="pt"))
    assert tokenizer.convert_ids_to_tokens(generated[0, :1]) == [f"<2{language}>"]
    assert tokenizer.batch_decode(generated, skip_special_tokens=True) == [target for _, target in pairs]


WITHOUT_THE_PACKAGE = """
import json, sys
sys.modules["hf_ancient"] = None
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
for folder in sys.argv[1:]:
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=True)
    model = AutoModelForSeq2SeqLM.from_pretrained(folder, trust_remote_code=True)
    print(json.dumps(model.generate(**tokenizer("陳勝者", return_tensors="pt"), max_length=9).tolist()))
"""


def test_saved_models_run_without_the_package(tokenizer, tmp_path):
    expected = []
    for architecture in TINY:
        model = build(tokenizer, architecture)
        model.save_pretrained(tmp_path / architecture)
        tokenizer.save_pretrained(tmp_path / architecture)
        expected.append(model.generate(**tokenizer("陈胜者", return_tensors="pt"), max_length=9).tolist())
    output = subprocess.check_output([sys.executable, "-c", WITHOUT_THE_PACKAGE, *TINY], cwd=tmp_path)
    assert [json.loads(line) for line in output.splitlines()] == expected


def test_the_char_lstm_encoder_matches_a_packed_sequence_and_its_gradients(tokenizer, batch):
    encoder = build(tokenizer, "char-lstm", num_layers=2).encoder
    ids = torch.nn.functional.pad(batch["input_ids"], (0, 3))
    lengths = (ids != 0).sum(1)
    assert len(lengths.unique()) > 1
    packed = torch.nn.utils.rnn.pack_padded_sequence(
        encoder.embedding(ids, torch.float32), lengths, batch_first=True, enforce_sorted=False
    )
    outputs, final = encoder.lstm(packed)
    states, _ = torch.nn.utils.rnn.pad_packed_sequence(outputs, batch_first=True, total_length=ids.shape[1])
    final = torch.stack(final).permute(2, 0, 1, 3)

    found = encoder(ids)
    torch.testing.assert_close((found.last_hidden_state, found.final_state), (states, final))
    weights = list(encoder.parameters())
    torch.testing.assert_close(*(torch.autograd.grad(end.sum(), weights) for end in (found.final_state, final)))


def test_only_a_bidirectional_encoder_knows_the_end_at_the_start(tokenizer):
    ids = torch.tensor([[10, 11, 12, 1], [10, 11, 13, 1]])
    for bidirectional in (False, True):
        states = build(tokenizer, "char-lstm", bidirectional=bidirectional).encoder(ids).last_hidden_state
        assert torch.allclose(states[0, 0], states[1, 0]) != bidirectional


def test_an_absolute_pivot_can_start_at_the_sources_end(tokenizer):
    inputs = tokenizer([ANCIENT[:40]], text_target=["王"], return_tensors="pt")
    for absolute in (False, True):
        model = build(tokenizer, "copy-lstm", absolute_pivot=absolute)
        model.attention.pivot[-1].bias.data.fill_(20)
        (weights,) = model(**inputs, output_attentions=True).cross_attentions
        assert (weights[0, 0, 0, -1] > 0) == absolute


@pytest.mark.parametrize("tied", [True, False])
def test_only_a_tied_output_trains_the_embeddings_of_unseen_characters(tokenizer, tied):
    model = build(tokenizer, "copy-lstm", tied_output=tied)
    model.resize_token_embeddings(len(tokenizer) + 2)
    output = model(**tokenizer(["陈"], text_target=["吴"], return_tensors="pt"))
    output.loss.backward()
    assert output.logits.shape[-1] == len(tokenizer) + 2
    assert model.get_input_embeddings().weight.grad[-1].any() == tied


def test_the_loss_of_a_batch_too_large_for_the_cache_is_that_of_its_distributions():
    torch.manual_seed(0)
    prediction = Prediction(torch.randn(7, 60, 6000), torch.rand(7, 60, 5).softmax(-1), torch.rand(7, 60, 1))
    sources, labels = torch.randint(6000, (7, 5)), torch.randint(6000, (7, 60))
    wanted = prediction.log_probs(sources, 6000).gather(-1, labels[..., None]).squeeze(-1)
    torch.testing.assert_close(prediction.label_log_probs(sources, labels), wanted)
