"""Finding and opening checkpoints."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    GenerationConfig,
    PreTrainedModel,
    PreTrainedTokenizerFast,
)
from transformers.utils import cached_file
from transformers.utils.logging import set_tqdm_hook

from .. import models  # noqa: F401 (registers the Auto classes)
from ..engine.card import locate, locate_base
from ..errors import InputError
from ..extras import import_extra
from ..storage.folders import ADAPTER_CONFIG
from ..storage.stored import opening, read_json
from .hardware import fast_dtype

# A model and its tokenizer.
Checkpoint = tuple[PreTrainedModel, PreTrainedTokenizerFast]
_CPU = torch.device("cpu")
# What peft adds to the name of a weight.
_WRAPPING = re.compile(r"^base_model\.model\.|\.(?:base_layer|modules_to_save|original_module|token_adapter)")


def _check_files(folder: Path) -> None:
    """transformers wouldn't say which file is damaged, and passes over some in silence."""
    remedy = "copy or train the model again, with whole safetensors weights"
    for pattern in ("*config.json", "*.index.json", "special_tokens_map.json"):
        for path in folder.glob(pattern):
            read_json(path, dict, remedy)
    for path in folder.glob("tokenizer.json"):
        with opening(path, remedy):
            Tokenizer.from_file(str(path))
    for path in folder.glob("*model*.safetensors"):
        with opening(path, remedy), safe_open(path, "pt"):
            pass


@contextmanager
def _bars_only_on_a_terminal() -> Iterator[None]:
    """That is what tqdm takes `disable=None` to mean."""
    before = set_tqdm_hook(lambda factory, arguments, options: factory(*arguments, **{"disable": None} | options))
    try:
        yield
    finally:
        set_tqdm_hook(before)


def _load(place: Path | str, device: torch.device, config_changes: dict[str, Any]) -> Any:
    config = AutoConfig.from_pretrained(place, trust_remote_code=False, **config_changes)
    kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
    # Half precision is slow on most CPUs, and T5 and its kin overflow in float16.
    dtype = torch.float32 if device.type == "cpu" or config.is_encoder_decoder else fast_dtype(device)
    with _bars_only_on_a_terminal():
        model, report = kind.from_pretrained(
            place, config=config, dtype=dtype, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
    if report["missing_keys"]:
        raise InputError(f"{place}: the weights lack {min(report['missing_keys'])}; copy or train the model again")
    if not config.is_encoder_decoder and any("MaskedLM" in name for name in config.architectures or ()):
        raise InputError(f"{place}: this model fills in blanks and can't write; give one that generates text")
    return model


def _load_adapted(place: Path | str, adapter_config: str, device: torch.device) -> Checkpoint:
    """The base model with the adapter merged into it, and their tokenizer."""
    peft = import_extra("peft", "lora")
    base = locate_base(read_json(Path(adapter_config), dict, "copy the adapter again")["base_model_name_or_path"])
    if not (weights := _find(place, "adapter_model.safetensors")):
        raise InputError(f"{place}: the adapter has no adapter_model.safetensors; save it again in that format")
    model, tokenizer = load_checkpoint(base, device)
    _fit_vocabulary(model, weights)
    model = peft.PeftModel.from_pretrained(model, str(place), torch_device=str(device)).merge_and_unload()
    model.requires_grad_(True)
    if _find(place, "generation_config.json"):
        model.generation_config = GenerationConfig.from_pretrained(place)
    return model, _tokenizer(place) if _find(place, "tokenizer_config.json") else tokenizer


def _fit_vocabulary(model: PreTrainedModel, adapter_weights: str) -> None:
    """An adapter that was trained with added tokens holds its own, larger embeddings."""
    tables = [model.get_input_embeddings(), model.get_output_embeddings()]
    names = {name for name, module in model.named_modules(remove_duplicate=False) if module in tables}
    with safe_open(adapter_weights, "pt") as weights:
        for key in weights.keys():  # noqa: SIM118 (it is no mapping)
            if _WRAPPING.sub("", key).removesuffix(".weight") in names:
                size = weights.get_slice(key).get_shape()[0]
                if size != model.get_input_embeddings().num_embeddings:
                    model.resize_token_embeddings(size, mean_resizing=False)


def _tokenizer(place: Path | str) -> Any:
    return AutoTokenizer.from_pretrained(place, trust_remote_code=False)


def _find(place: Path | str, name: str) -> str | None:
    try:
        return cached_file(place, name)
    except OSError:
        return None


def load_checkpoint(name: str | Path | None, device: torch.device = _CPU, **config_changes: Any) -> Checkpoint:
    """Return the model and its tokenizer. No pickle is opened and no remote code runs."""
    place = locate(name)
    if isinstance(place, Path):
        _check_files(place)
    try:
        if adapter_config := _find(place, ADAPTER_CONFIG):
            return _load_adapted(place, adapter_config, device)
        return _load(place, device, config_changes).to(device), _tokenizer(place)
    except InputError:
        raise
    except Exception as error:  # A config of the wrong shape can fail in any way.
        cause = str(error).strip().split("\n")[0].split(". ")[0]
        raise InputError(
            f"{place}: can't load this model ({cause}); give a folder or Hub name of a sequence-to-sequence or "
            "causal model with safetensors weights"
        ) from error
