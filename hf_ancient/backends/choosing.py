"""The backend for a model, whatever its kind. Each kind's libraries are imported only when it is chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..engine.card import last_change, locate
from ..engine.punctuator import shipped_punctuator
from ..engine.running import open_engine
from ..errors import InputError
from ..text.languages import ANCIENT, ENGLISH, MODERN, is_classical_pair, language_code
from .base import Backend, Traits
from .own import OwnBackend

if TYPE_CHECKING:
    from .loading import Checkpoint

# `train` records under this name what it taught a model that has no config of ours.
RECORD_NAME = "hf_ancient"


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
    from .server import ServerBackend

    return ServerBackend(name, url, _prompted_traits(_codes(languages)), template, fields)


def named_backend(
    name: str | Path | None, device: str | None, languages: Sequence[str] | None, template: str | None
) -> Backend:
    """A checkpoint with graphs runs in ONNX Runtime, unless `device` names a GPU."""
    place = locate(name)
    place, changed = (place.resolve(), last_change(place)) if isinstance(place, Path) else (place, 0)
    return _named_backend(place, changed, device, tuple(_codes(languages)), template)


@lru_cache(maxsize=3)
def _named_backend(
    place: Path | str, changed: int, device: str | None, languages: tuple[str, ...], template: str | None
) -> Backend:
    is_for_cpu = str(device or "auto").lower() in ("auto", "cpu")
    if isinstance(place, Path) and is_for_cpu and not template and (engine := open_engine(place)):
        return OwnBackend(engine, partial(_checkpoint, place, "cpu"), place)
    return local_backend(*_checkpoint(place, device), languages, template)


def _checkpoint(place: Path | str, device: str | None) -> "Checkpoint":
    from .hardware import choose_device
    from .loading import load_checkpoint

    return load_checkpoint(place, choose_device(device))


def local_backend(
    model: Any, tokenizer: Any, languages: Sequence[str] | None = None, template: str | None = None
) -> Backend:
    """`languages`, source then target, are for checkpoints that don't record theirs."""
    from ..models.configuration_translator import TranslatorConfig
    from .causal import CausalBackend
    from .seq2seq import Seq2SeqBackend
    from .torch_network import torch_engine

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
        return OwnBackend(torch_engine(model, tokenizer), lambda: (model, tokenizer), Path(model.name_or_path))
    punctuator = shipped_punctuator if is_classical_pair(codes) else None
    return Seq2SeqBackend(model, tokenizer, Traits(codes, record.get("directions") or codes[1:], punctuator=punctuator))
