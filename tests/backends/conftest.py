"""Tiny models of other people's kinds, with a tokenizer that knows the toy pairs."""

import pytest
import torch
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM, T5Config, T5ForConditionalGeneration

CHAT_TEMPLATE = (
    "{% for message in messages %}[{{ message.content }}]{% endfor %}{% if add_generation_prompt %}>{% endif %}"
)


@pytest.fixture(scope="session")
def chat_model(toy_model, tmp_path_factory):
    folder, tokenizer = tmp_path_factory.mktemp("chat"), AutoTokenizer.from_pretrained(toy_model)
    tokenizer.chat_template = CHAT_TEMPLATE
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    LlamaForCausalLM(
        LlamaConfig(vocab_size=len(tokenizer), eos_token_id=1, initializer_range=0.2, **sizes)
    ).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def t5_model(toy_model, tmp_path_factory):
    folder, tokenizer = tmp_path_factory.mktemp("t5"), AutoTokenizer.from_pretrained(toy_model)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2, "dropout_rate": 0.0}
    tasks = {"translation_en_to_de": {"prefix": "to German: "}}
    torch.manual_seed(0)
    config = T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, task_specific_params=tasks, **sizes)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
