import json
from collections import Counter
from types import SimpleNamespace

import peft
import pytest
from transformers import MBart50Tokenizer, MBartTokenizer, NllbTokenizer, pipeline

import hf_ancient.translation.pipeline  # noqa: F401 (registers the task)
from hf_ancient import InputError, translate, translate_document
from hf_ancient.backends import causal, seq2seq
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.engine.running import Hypothesis
from hf_ancient.pairs.pair import Pair
from hf_ancient.training.data.cleaning import select_pairs
from hf_ancient.training.foreign_models import foreign_lesson
from hf_ancient.training.recipes import Recipe
from hf_ancient.training.request import Run
from tests.samples import PAIRS, write_pairs


@pytest.mark.parametrize(
    ("languages", "asked"), [(("en", "de"), "to German: Hi."), (("fi", "en"), "translate Finnish to English: Hi.")]
)
def test_t5_gets_its_task_prefix(t5_model, monkeypatch, languages, asked):
    monkeypatch.setattr(seq2seq, "generate", lambda _, __, sources, *___: list(map(Hypothesis, sources)))
    assert translate("Hi.", model=t5_model, languages=languages) == asked
    with pytest.raises(InputError, match="--languages"):
        translate("Hi.", model=t5_model)


@pytest.mark.parametrize(
    ("kind", "codes", "option"),
    [
        (NllbTokenizer, ("fin_Latn", "zho_Hans"), "forced_bos_token_id"),
        (MBart50Tokenizer, ("fi_FI", "zh_CN"), "forced_bos_token_id"),
        (MBartTokenizer, ("fi_FI", "zh_CN"), "decoder_start_token_id"),
    ],
)
def test_multilingual_models_get_their_language_codes(kind, codes, option):
    tokenizer, model = kind(), SimpleNamespace(config=SimpleNamespace())
    source_id, target_id = tokenizer.convert_tokens_to_ids(list(codes))
    assert tokenizer.unk_token_id not in (source_id, target_id)
    for given in (("fi", "zh"), ("fi", "lzh"), [code.lower() for code in codes]):
        assert seq2seq.prepare_request(model, tokenizer, *given).options == {option: target_id}
        assert source_id in tokenizer("Hei")["input_ids"]
    with pytest.raises(InputError, match="no language 'klingon'"):
        seq2seq.prepare_request(model, tokenizer, "fi", "klingon")


def test_an_empty_output_is_scored_and_saved_as_empty(command, t5_model, tmp_path, monkeypatch):
    monkeypatch.setattr(seq2seq, "generate", lambda _, __, sources, *___: [Hypothesis("")] * len(sources))
    data = write_pairs(tmp_path / "test.jsonl", [*PAIRS, ("", "")])
    systems = ["--model", t5_model, "--model", "default"]
    report = json.loads(command("evaluate", data, *systems, "--json", "-o", tmp_path / "out").out)
    assert report["systems"][0]["bleu"] == 0 < report["copy"]["bleu"]
    empty, shipped = sorted((tmp_path / "out").iterdir())
    assert empty.read_text() == "\n" * 9
    again = json.loads(command("evaluate", data, "--hypotheses", shipped, "--json").out)
    assert again["systems"][0]["bleu"] == report["systems"][1]["bleu"]
    assert command("evaluate", data, "-o", tmp_path / "out").failed_with("isn't empty")


def test_a_chat_model_is_prompted_with_its_template_the_context_and_the_terms(chat_model, monkeypatch):
    prompts = []

    def reply(self, batch, room, job):
        prompts.extend(self.tokenizer.batch_decode(batch))
        return [("译文：六月十九日，玄谟包围滑台。", True)] * len(batch)

    monkeypatch.setattr(causal.CausalBackend, "_generate", reply)
    sentences = translate_document("遣宁朔将军王玄谟北伐。六月辛卯，玄谟围滑台。", model=chat_model, year=90)
    assert sentences[1].translation == "六月十二日（辛卯），玄谟包围滑台。"
    prompt = max(prompts, key=len)
    assert prompt.startswith("[") and prompt.endswith("六月辛卯，玄谟围滑台。]>")
    assert "遣宁朔将军王玄谟北伐。\n" in prompt and "：王玄谟\n" in prompt


def test_a_model_that_never_stops_is_flagged_and_not_quoted(chat_model):
    (sentence,) = translate_document("天地玄黄。", model=chat_model)
    assert sentence.translation == "天地玄黄。" and {"untranslated", "cut_off"} <= set(sentence.flags)


@pytest.mark.parametrize("lora", [[], ["--lora"]], ids=["whole", "lora"])
@pytest.mark.parametrize("name", ["t5_model", "chat_model"])
def test_other_peoples_models_are_trained_resumed_and_used(command, request, tmp_path, name, lora):
    data = write_pairs(tmp_path / "pairs.jsonl", [("天曰。", "天说道。")] * 8)
    output = tmp_path / "out"
    options = [data, "--dev", data, "-o", output, "--from", request.getfixturevalue(name), *lora]
    options += ["--set=learning_rate=0.01", "--set=batch_pairs=1", "--set=batches_per_step=1", "--set=cooldown=0"]
    assert command("train", *options, "--max-steps", 10).status == 0
    assert "step 90" in command("train", *options, "--max-steps", 90, "--resume").err
    assert (output / "adapter_model.safetensors").exists() == bool(lora) != (output / "model.safetensors").exists()
    assert translate("天曰。", model=output) == "天说道。"
    if not lora:
        assert pipeline("classical-translation", model=str(output))("天曰。") == [{"translation_text": "天说道。"}]


def test_the_dev_loss_counts_each_pair_once_whatever_training_favours(t5_model, tmp_path):
    dev = [Pair("天曰。", "天说道。", genre="verse")] * 4 + [Pair("天曰天曰天曰。", "天说道天说道天说道。")] * 4
    recipe = Recipe(batch_pairs=2, short_first=4, genre_weights={"verse": 3}, clean=False)
    run = Run(tmp_path, "t5", recipe, ("lzh", "zh"), ["zh"], start_from=t5_model)
    batches = foreign_lesson(run, select_pairs(dev, recipe, True).table, dev, None).dev_batches["zh"]
    assert sorted(Counter(str(row) for batch in batches for row in batch["labels"]).values()) == [4, 4]


def test_an_adapter_for_the_shipped_model_finds_it_anywhere(command, toy_data, tmp_path):
    options = ["--from", "default", "--lora", "--max-steps", 1, "--set=batches_per_step=1", "--set=batch_tokens=100"]
    assert command("train", toy_data, "-o", tmp_path, *options).status == 0
    assert json.loads((tmp_path / "adapter_config.json").read_bytes())["base_model_name_or_path"] == "default"
    assert "太子听" in translate("太子闻之，大怒。", model=tmp_path)
    assert command("train", toy_data, "-o", tmp_path / "new", "--lora").failed_with("--from")


@pytest.mark.parametrize("saved", ["automatically", "as a module"])
@pytest.mark.parametrize("base", ["chat_model", "t5_model", "toy_model"])
def test_an_adapter_may_enlarge_the_vocabulary(request, tmp_path, base, saved):
    model, tokenizer = load_checkpoint(request.getfixturevalue(base))
    tokenizer.add_tokens(["<一>", "<二>"])
    model.resize_token_embeddings(len(tokenizer))
    wanted = model.get_input_embeddings().weight.detach().clone()
    tables = (model.get_input_embeddings(), model.get_output_embeddings())
    names = [name for name, module in model.named_modules() if module in tables] if saved == "as a module" else None
    adapted = peft.get_peft_model(model, peft.LoraConfig(target_modules="all-linear", modules_to_save=names))
    adapted.save_pretrained(tmp_path, save_embedding_layers=not names)
    tokenizer.save_pretrained(tmp_path)
    loaded, tokenizer = load_checkpoint(tmp_path)
    assert loaded.get_input_embeddings().weight.equal(wanted) and len(tokenizer) == len(wanted)
