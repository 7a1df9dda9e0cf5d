"""The card of a model that `train` made."""

from typing import Any

from huggingface_hub import ModelCardData

from ..text.plurals import counted
from .recipes import ARCHITECTURES
from .request import Run


def model_card(run: Run, history: list[dict[str, Any]]) -> str:
    metadata = ModelCardData(language=list(run.languages), library_name="transformers", tags=["translation"])
    last = history[-1]
    scores = [
        f"| {language} | {result['bleu']} | {result['copy_bleu']} | {result['pairs']} |"
        for language, result in last["curve"][-1]["dev"].items()
    ]
    is_whole = run.architecture in ARCHITECTURES and not run.lora
    stock = " Or load it with `AutoModelForSeq2SeqLM.from_pretrained(name, trust_remote_code=True)`." * is_whole
    lines = [
        f"---\n{metadata.to_yaml()}\n---\n",
        f"# A {run.architecture} translator between {' and '.join(run.languages)}\n",
        f"Trained with hf_ancient for {sum(each['core_hours'] for each in history):.2f} core-hours, "
        f"last on {counted(last['pairs'], 'pair')}. `training_history.json` has the recipe and the learning curve. "
        "The terms of the training data apply to these weights too.\n",
        "| Into | Dev BLEU, greedy | Copying the source | Pairs |\n|---|---|---|---|",
        *scores,
        f"\nUse it with `hf-ancient translate --model name`.{stock}\n",
    ]
    return "\n".join(lines)
