"""Finding and opening checkpoints."""

from pathlib import Path
from typing import Any

import torch
from huggingface_hub.errors import StrictDataclassError
from safetensors import SafetensorError
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from .. import models  # noqa: F401 (registers the Auto classes)
from ..errors import InputError

SHIPPED_MODEL = Path(__file__).parent / "shipped"


def locate(name: str | Path | None) -> Path | str:
    """A folder, or else a name on the Hub. None and "default" mean the model inside the package."""
    if name is None or (name == "default" and not Path(name).exists()):
        return SHIPPED_MODEL
    path = Path(name)
    if path.exists() or isinstance(name, Path) or len(path.parts) > 2 or name.startswith((".", "/", "~")):
        if not (path / "config.json").is_file():
            raise InputError(f"{name}: no model is here (no config.json); give the folder that `train` wrote")
        return path
    return name


def load_checkpoint(name: str | Path | None, **config_changes: Any) -> tuple[Any, Any]:
    """Return the model, in float32, and its tokenizer. No pickle is opened and no remote code runs."""
    place = locate(name)
    try:
        model, report = AutoModelForSeq2SeqLM.from_pretrained(
            place,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
            **config_changes,
        )
        tokenizer = AutoTokenizer.from_pretrained(place, trust_remote_code=False)
    except (OSError, ValueError, RuntimeError, SafetensorError, StrictDataclassError) as error:
        cause = str(error).strip().split("\n")[0].split(". ")[0]
        raise InputError(
            f"{place}: can't load this model ({cause}); give a folder or Hub name of a "
            "sequence-to-sequence model with safetensors weights"
        ) from error
    if report["missing_keys"]:
        raise InputError(f"{place}: the weights lack {min(report['missing_keys'])}; copy or train the model again")
    return model, tokenizer
