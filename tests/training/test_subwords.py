import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

import hf_ancient
from hf_ancient.training.data.batching import token_counts
from hf_ancient.training.new_model import new_model
from hf_ancient.training.recipes import Recipe
from tests.samples import PAIRS as CLASSICAL_PAIRS
from tests.samples import TINY, tiny_options, write_pairs

PAIRS = [("Hyvää yötä, Tom.", "Good night, Tom."), ("Tom ei tiedä 2018!", "Tom doesn't know 2018!")]


def untrained(pairs, **settings):
    table = pa.table(list(zip(*pairs, strict=True)), names=["source", "target"])
    return new_model(
        "copy-transformer", Recipe(model=TINY["copy-transformer"], **settings), table, ["fi", "en"], ["en"]
    )


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subwords")
    untrained(PAIRS, subwords=100)[1].save_pretrained(folder)
    return AutoTokenizer.from_pretrained(folder)


def test_a_word_has_one_form_wherever_it_stands_and_digits_stay_apart(tokenizer):
    assert tokenizer.tokenize("Tom, Tom 2018") == [" Tom", ",", " Tom", " 2", "0", "1", "8"]


@given(st.lists(st.sampled_from([" ", "Tom", "yötä", "</s>", "<0x41>"]) | st.text()).map("".join))
def test_any_text_comes_back_and_is_counted_exactly(tokenizer, text):
    ids = tokenizer(text)["input_ids"]
    assert tokenizer.decode(ids, skip_special_tokens=True) == text
    assert token_counts(pa.chunked_array([[text]]), tokenizer).tolist() == [len(ids)]


@pytest.mark.parametrize("vocabulary", [6144, 265])
def test_every_subword_can_be_generated_even_from_words_without_spaces(vocabulary):
    model, tokenizer = untrained([("kissa", "cat"), ("koira", "dog")], subwords=2, vocabulary=vocabulary)
    assert sum(len(token) > 1 and token[0] != "<" for token in tokenizer.get_vocab()) == 2
    assert model.config.generator_size == len(tokenizer)
    assert tokenizer.decode(tokenizer("kissa ja koira")["input_ids"][:-1]) == "kissa ja koira"


def test_a_model_learns_with_subwords(command, tmp_path):
    data = write_pairs(tmp_path / "pairs.jsonl", PAIRS * 5, ("fi", "en"))
    options = ["--languages", "fi", "en", "--preset", "subwords", *tiny_options(learning_rate=0.02)]
    assert not command("train", data, "-o", tmp_path / "model", "--max-steps", 40, *options).status
    assert " night" in AutoTokenizer.from_pretrained(tmp_path / "model").get_vocab()
    sources, targets = map(list, zip(*PAIRS, strict=True))
    assert hf_ancient.translate(sources, model=tmp_path / "model") == targets


@pytest.mark.parametrize(
    ("architecture", "pairs", "fields"),
    [("char-lstm", PAIRS, ("fi", "en")), ("copy-transformer", CLASSICAL_PAIRS, ("ancient", "modern"))],
)
def test_models_of_characters_refuse_subwords(command, tmp_path, architecture, pairs, fields):
    data = write_pairs(tmp_path / "pairs.jsonl", pairs, fields)
    options = ["--source", fields[0], "--target", fields[1], *tiny_options(architecture, subwords=10)]
    result = command("train", data, "-o", tmp_path / "model", *options)
    assert result.status == 1
    assert "reads single characters" in result.err
    assert not (tmp_path / "model").exists()
