"""A vocabulary and an untrained model for a set of pairs."""

import string
from collections import Counter
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import torch
from huggingface_hub.errors import StrictDataclassError
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

from ..engine.card import locate
from ..errors import InputError
from ..models.configuration_translator import EOS_ID, TranslatorConfig
from ..models.tokenization import BYTES, SPECIAL_COUNT, build_tokenizer, learn_merges
from ..text.languages import is_classical_pair
from ..text.punctuation import MARKS
from ..text.script import STAND_INS, fold, folding
from .recipes import ARCHITECTURES, Recipe

_SAMPLE = 400_000
_ALWAYS_KNOWN = STAND_INS + string.ascii_letters + string.digits + string.punctuation + " （）…—·"


def _choose_characters(sample: dict[str, list[str]], size: int, classical: bool) -> list[str]:
    """The commonest characters, with those that most often can't be copied first, for the generator."""
    counts: Counter[str] = Counter()
    uncopyable: Counter[str] = Counter()
    for source, target in zip(sample["source"], sample["target"], strict=True):
        if classical:
            source, target = fold(source), fold(target)
        counts.update(source + target)
        uncopyable.update(set(source) ^ set(target))
    fixed = list(_ALWAYS_KNOWN) if classical else []
    common = sorted(counts.keys() - fixed, key=lambda character: (-counts[character], character))
    kept = common[: max(0, size - SPECIAL_COUNT - len(BYTES) - len(fixed))]
    return sorted(kept, key=lambda character: -uncopyable[character]) + fixed


def _alphabet(side: pa.ChunkedArray, tokenizer: Any) -> list[int]:
    characters: set[str] = set()
    for text in side:
        characters.update(text.as_py())
    return sorted({EOS_ID, *tokenizer("".join(characters))["input_ids"]})


def new_model(
    architecture: str, recipe: Recipe, table: pa.Table, languages: Sequence[str], directions: Sequence[str]
) -> tuple[Any, Any]:
    """Return the model and its tokenizer."""
    classical = is_classical_pair(languages)
    if recipe.subwords and (classical or architecture == "char-lstm"):
        reader = "a Classical Chinese model" if classical else architecture
        raise InputError(f"{reader} reads single characters; choose a preset and settings without subwords")
    sample = table.take(list(range(0, len(table), 1 + len(table) // _SAMPLE))).to_pydict()
    characters = _choose_characters(sample, recipe.vocabulary, classical)
    merges = learn_merges(sample["source"] + sample["target"], characters, recipe.subwords) if recipe.subwords else []
    tokenizer = build_tokenizer(characters, languages, folding() if classical else None, merges)
    fields = {"vocab_size": len(tokenizer), "languages": list(languages), "directions": list(directions)}
    if merges and architecture == "copy-transformer":
        fields["generator_size"] = len(tokenizer)
    if architecture == "char-lstm":
        target, source = table.columns[:2] if directions[0] == languages[0] else table.columns[1::-1]
        fields.update(source_alphabet=_alphabet(source, tokenizer), target_alphabet=_alphabet(target, tokenizer))
    elif classical and len(directions) == 2 and recipe.punctuation_share:
        fields["punctuation_marks"] = MARKS
    model_class = ARCHITECTURES[architecture]
    try:
        return model_class(model_class.config_class(**fields | recipe.model)), tokenizer
    except (StrictDataclassError, ValueError, RuntimeError, ZeroDivisionError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"the settings {recipe.model} make no {architecture} ({cause}); correct --set") from error


@torch.no_grad()
def borrow_embeddings(model: Any, tokenizer: Any, lender: str) -> None:
    """Start the characters that `lender` knows from the principal components of its embeddings."""
    table = model.get_input_embeddings()
    if not isinstance(table, torch.nn.Embedding):
        raise InputError(f"{model.config.model_type} can't take embeddings; leave out --embeddings-from")
    place = locate(lender)
    try:
        is_ours = isinstance(AutoConfig.from_pretrained(place), TranslatorConfig)
        kind = AutoModelForSeq2SeqLM if is_ours else AutoModel
        theirs = AutoTokenizer.from_pretrained(place).get_vocab()
        lent = kind.from_pretrained(place, use_safetensors=True).get_input_embeddings()
    except (OSError, ValueError) as error:
        raise InputError(f"{lender}: can't load this model; check --embeddings-from and the network") from error
    if not isinstance(lent, torch.nn.Embedding):
        raise InputError(f"{lender}: this model has no embeddings to lend; leave out --embeddings-from")
    shared = {index: theirs[token] for token, index in tokenizer.get_vocab().items() if token in theirs}
    if min(len(shared), lent.embedding_dim) < table.embedding_dim:
        raise InputError(f"{lender}: too few dimensions or characters in common; leave out --embeddings-from")
    ids = sorted(shared)
    chosen = lent.weight[[shared[index] for index in ids]].float()
    left, strengths, _ = torch.linalg.svd(chosen - chosen.mean(0), full_matrices=False)
    reduced = (left * strengths)[:, : table.embedding_dim]
    table.weight[ids] = reduced * table.weight.std() / reduced.std()
