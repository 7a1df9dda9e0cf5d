"""The card of a model that `train` made."""

import re
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCardData

from ..engine.card import locate, packaged_name
from ..text.plurals import counted
from .recipes import ARCHITECTURES
from .request import Run

# BLEU on fewer pairs says nothing.
_FEWEST_SCORED = 100
_RIGHTS = re.compile(r"^## Data and rights\n.*?(?=^## |\Z)", re.DOTALL | re.MULTILINE)


def _lineage(run: Run) -> tuple[str | None, list[str]]:
    """The nearest model on the Hub that this one comes from, and what the card must say of its base."""
    if not run.base_name:
        return None, []
    is_on_hub = not isinstance(locate(run.base_name), Path)
    packaged = packaged_name(run.start_from)
    local = f"hf_ancient's {packaged} translator" if packaged else "a local model"
    lines = [f"It was fine-tuned from {run.base_name if is_on_hub else local}, whose terms apply to it too.\n"]
    path = Path(run.start_from or "", "README.md")
    earlier = (
        path.read_text(encoding="utf-8", errors="replace")
        if isinstance(run.start_from, Path) and path.is_file()
        else ""
    )
    inherited = re.search(r"^base_model: (\S+)$", earlier, re.MULTILINE)
    base = run.base_name if is_on_hub else inherited[1] if inherited else None
    return base, [*lines, *_RIGHTS.findall(earlier)]


def model_card(run: Run, history: list[dict[str, Any]]) -> str:
    base, lineage = _lineage(run)
    metadata = ModelCardData(
        language=list(run.languages), library_name="transformers", tags=["translation"], base_model=base
    )
    last = history[-1]
    kept = next((point for point in last["curve"] if point["step"] == last.get("kept_step")), last["curve"][-1])
    scores = [
        f"| {language} | {result['bleu']} | {result['copy_bleu']} | {result['pairs']} |"
        for language, result in kept["dev"].items()
        if result["pairs"] >= _FEWEST_SCORED
    ]
    is_whole = run.architecture in ARCHITECTURES and not run.lora
    stock = " Or load it with `AutoModelForSeq2SeqLM.from_pretrained(name, trust_remote_code=True)`." * is_whole
    lines = [
        f"---\n{metadata.to_yaml()}\n---\n",
        f"# A {run.architecture} translator between {' and '.join(run.languages)}\n",
        f"Trained with hf_ancient for {sum(each['core_hours'] for each in history):.2f} core-hours, "
        f"last on {counted(last['pairs'], 'pair')}. `training_history.json` has the recipe and the learning curve. "
        "The terms of the training data apply to these weights too.\n",
        *(["| Into | Dev BLEU, greedy | Copying the source | Pairs |\n|---|---|---|---|", *scores] if scores else []),
        f"\nUse it with `hf-ancient translate --model name`.{stock}\n",
        *lineage,
    ]
    return "\n".join(lines)
