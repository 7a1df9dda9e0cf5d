"""Training a low-rank adapter beside weights that stay as they are."""

from pathlib import Path
from typing import Any

from ..engine.card import packaged_name
from ..extras import import_extra

RANK = 16


def add_adapter(model: Any, base: Path | str, checkpoint: Path | None) -> Any:
    peft = import_extra("peft", "lora")
    # The adapter records this name, and must find its base from any folder and in any installation.
    model.name_or_path = packaged_name(base) or str(base.resolve() if isinstance(base, Path) else base)
    if checkpoint:
        return peft.PeftModel.from_pretrained(model, str(checkpoint), is_trainable=True)
    task = "SEQ_2_SEQ_LM" if model.config.is_encoder_decoder else "CAUSAL_LM"
    config = peft.LoraConfig(task_type=task, r=RANK, lora_alpha=2 * RANK, target_modules="all-linear")
    return peft.get_peft_model(model, config)
