"""The standard calls of transformers and peft."""

import subprocess
import sys

import pytest
import torch
from peft import LoraConfig, get_peft_model
from torch.nn import functional as F
from transformers import AutoModelForSeq2SeqLM, pipeline

import hf_ancient.translation.pipeline
from hf_ancient.models.tokenization import build_tokenizer
from hf_ancient.models.transformer_layers import MASKED, attend
from hf_ancient.training.recipes import ARCHITECTURES
from tests.samples import ANCIENT, MODERN, PAIRS, TINY


@pytest.fixture
def tokenizer():
    return build_tokenizer(sorted(set(ANCIENT + MODERN)), ["lzh", "zh"])


@pytest.fixture(params=TINY)
def model(request, tokenizer):
    torch.manual_seed(0)
    kind = ARCHITECTURES[request.param]
    return kind(kind.config_class(vocab_size=len(tokenizer), **TINY[request.param]))


@pytest.fixture
def batch(tokenizer):
    return tokenizer(PAIRS[0][0], text_target=PAIRS[0][1], return_tensors="pt")


def test_lora_on_all_linear_layers_learns_and_merges(model, batch):
    adapted = get_peft_model(model, LoraConfig(task_type="SEQ_2_SEQ_LM", target_modules="all-linear"))
    optimizer, losses = torch.optim.Adam(adapted.parameters(), 0.01), []
    for _ in range(5):
        optimizer.zero_grad()
        losses.append(adapted(**batch).loss)
        losses[-1].backward()
        optimizer.step()
    after = adapted(**batch).loss.item()
    assert after < losses[0].item()
    assert adapted.generate(input_ids=batch["input_ids"], max_length=5).shape[0] == 1
    assert adapted.merge_and_unload()(**batch).loss.item() == pytest.approx(after, rel=1e-4)


def test_a_resized_model_reads_the_new_token_and_reloads(model, tokenizer, tmp_path):
    tokenizer.add_tokens(["<note>"])
    model.resize_token_embeddings(len(tokenizer))
    batch = tokenizer("陈胜<note>", text_target="陈胜<note>", return_tensors="pt", split_special_tokens=False)
    assert len(tokenizer) - 1 in batch["input_ids"]
    logits = model(**batch).logits
    assert logits.shape[-1] == len(tokenizer)
    model.save_pretrained(tmp_path)
    torch.testing.assert_close(AutoModelForSeq2SeqLM.from_pretrained(tmp_path)(**batch).logits, logits)


@pytest.mark.filterwarnings("ignore:`gradient_checkpointing_enable` is deprecated")
def test_gradient_checkpointing_keeps_less_and_gives_the_same_gradients(model, batch):
    def run():
        kept = []
        model.zero_grad()
        with torch.autograd.graph.saved_tensors_hooks(lambda tensor: kept.append(1) or tensor, lambda tensor: tensor):
            loss = model.train()(**batch).loss
        loss.backward()
        return len(kept), [weight.grad.clone() for weight in model.parameters()]

    plain = run()
    model.gradient_checkpointing_enable()
    checkpointed = run()
    assert checkpointed[0] < plain[0]
    torch.testing.assert_close(checkpointed[1], plain[1])


def test_a_saved_pipeline_loads_again(toy_model, tmp_path):
    pipeline(hf_ancient.translation.pipeline.TASK, model=str(toy_model)).save_pretrained(tmp_path)
    assert pipeline("classical-translation", model=str(tmp_path))("天曰地玄。") == [
        {"translation_text": "天说道地玄。"}
    ]


def test_the_fused_attention_of_a_gpu_agrees_with_ours():
    query, key, value = torch.randn(3, 2, 4, 5, 8)
    bias = MASKED * (torch.rand(2, 1, 1, 5) > 0.7)
    fused = F.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
    torch.testing.assert_close(attend(query, key, value, bias), fused, atol=1e-3, rtol=0)


def test_the_models_code_refuses_a_transformers_that_would_drop_its_state():
    script = (
        "import importlib.metadata as found, transformers.modeling_utils; real = found.version\n"
        "found.version = lambda name: '5.23.0' if name == 'transformers' else real(name)\n"
        "import hf_ancient.models"
    )
    assert "transformers>=5.24" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
