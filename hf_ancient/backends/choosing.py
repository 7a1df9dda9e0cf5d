"""The backend for a model, whatever its kind."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from ..errors import InputError
from ..models.configuration_translator import TranslatorConfig
from ..text.languages import ANCIENT, ENGLISH, MODERN, is_classical_pair, language_code
from .base import Backend, Traits
from .causal import CausalBackend
from .loading import load_checkpoint
from .own import OwnBackend
from .punctuator import Punctuator
from .seq2seq import Seq2SeqBackend
from .server import ServerBackend

# `train` records under this name what it taught a model that has no config of ours.
RECORD_NAME = "hf_ancient"


@cache
def shipped_punctuator() -> Punctuator:
    return Punctuator(*load_checkpoint(None))


def _codes(languages: Sequence[str] | None) -> list[str]:
    codes = [language_code(language) for language in languages or ()]
    if codes and (len(codes) != 2 or codes[0] == codes[1]):
        raise InputError(f"the languages can't be {languages!r}; give two, the source and then the target")
    return codes


def _prompted_traits(languages: Sequence[str]) -> Traits:
    """A model that takes instructions goes both ways, and is asked for Chinese unless the user says otherwise."""
    first, second = languages or (ANCIENT, MODERN)
    reads_classical = is_classical_pair((first, second)) or (first, second) == (ANCIENT, ENGLISH)
    punctuator = shipped_punctuator if reads_classical else None
    directions = (second, first, ENGLISH) if (first, second) == (ANCIENT, MODERN) else (second, first)
    return Traits((first, second), directions, (), True, piece_scale=3, chunk_lines=200, punctuator=punctuator)


def server_backend(
    name: str,
    url: str,
    languages: Sequence[str] | None,
    template: str | None,
    fields: Mapping[str, object] | None = None,
) -> Backend:
    return ServerBackend(name, url, _prompted_traits(_codes(languages)), template, fields)


def local_backend(
    model: Any, tokenizer: Any, languages: Sequence[str] | None = None, template: str | None = None
) -> Backend:
    """`languages`, source then target, are for checkpoints that don't record theirs."""
    record = getattr(model.generation_config, RECORD_NAME, None) or {}
    codes = record.get("languages") or _codes(languages)
    if not model.config.is_encoder_decoder:
        traits = _prompted_traits(codes)
        if record:  # It learnt from single sentences.
            traits = replace(traits, directions=record["directions"])
        return CausalBackend(model, tokenizer, traits, template, with_context=not record)
    if template:
        raise InputError("a sequence-to-sequence model takes no prompt; leave out --prompt, or choose a chat model")
    if isinstance(model.config, TranslatorConfig):
        return OwnBackend(model, tokenizer)
    punctuator = shipped_punctuator if is_classical_pair(codes) else None
    return Seq2SeqBackend(model, tokenizer, Traits(codes, record.get("directions") or codes[1:], punctuator=punctuator))
