"""The card of a model that `train` made."""

from typing import Any

from huggingface_hub import ModelCardData


def model_card(config: Any, history: list[dict[str, Any]]) -> str:
    metadata = ModelCardData(language=config.languages, library_name="transformers", tags=["translation"])
    last = history[-1]
    scores = [
        f"| {language} | {result['bleu']} | {result['copy_bleu']} | {result['pairs']} |"
        for language, result in last["curve"][-1]["dev"].items()
    ]
    lines = [
        f"---\n{metadata.to_yaml()}\n---\n",
        f"# A {config.model_type} translator between {' and '.join(config.languages)}\n",
        f"Trained with hf_ancient for {sum(run['core_hours'] for run in history):.2f} core-hours, "
        f"last on {last['pairs']:,} pairs. `training_history.json` has the recipe and the learning curve. "
        "The terms of the training data apply to these weights too.\n",
        "| Into | Dev BLEU, greedy | Copying the source | Pairs |\n|---|---|---|---|",
        *scores,
        "\nLoad it with `AutoModelForSeq2SeqLM.from_pretrained(name, trust_remote_code=True)`, "
        "or use `hf-ancient translate --model name`.\n",
    ]
    return "\n".join(lines)
