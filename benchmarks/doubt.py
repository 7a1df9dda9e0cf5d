"""How well `doubtful` tells the shipped model's misleading outputs from its right ones.

doubt_labels.jsonl has 300 outputs for dev sentences, model-labelled as right, slip, misleading or untranslated. The
even rows are for fitting and the odd ones for the figures. The shipped weights score these outputs afresh, so label
new ones when many of them are no longer what it writes.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import optimize

from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.checking.doubt import evidence, is_doubtful
from hf_ancient.checking.sentences import check_sentence
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.text.script import fold
from hf_ancient.text.sentences import split_sentences

from .common import argument_parser, print_table, sentence_pairs

LABELS = ("right", "slip", "misleading", "untranslated")
# Of the right outputs in the fitting half. The checks and the unchanged sources add to it.
FALSE_ALARMS = 0.12


@torch.inference_mode()
def labelled_outputs(data: Path, model_name: str | None) -> list[dict[str, Any]]:
    prose = [pair.source for pair in sentence_pairs(data, "dev")]
    poems = ParallelData([data / "literature/dev.jsonl"]).read("validation")
    verse = [sentence.text.strip() for poem in poems for sentence in split_sentences(poem.source)]
    rows = [json.loads(line) for line in Path(__file__).with_name("doubt_labels.jsonl").read_bytes().splitlines()]
    model, tokenizer = load_checkpoint(model_name)
    for row in rows:
        source, output = fold((verse if row["genre"] == "verse" else prose)[row["sentence"]]), fold(row["output"])
        inputs = tokenizer(source, text_target=output, return_tensors="pt")
        surprises = -model(**inputs).logits[0].gather(1, inputs["labels"].T)[:, 0]
        row["case"] = source, output, surprises.tolist()
    return rows


def fit(rows: list[dict[str, Any]]) -> None:
    rows = [row for row in rows if row["label"] != "slip"]
    features, wrong = (
        np.array([evidence(row["case"][2]) for row in rows]),
        np.array([row["label"] != "right" for row in rows]),
    )
    scaled = np.column_stack([(features - features.mean(0)) / features.std(0), np.ones(len(rows))])

    def loss(weights: np.ndarray) -> float:
        odds = scaled @ weights
        return (np.logaddexp(0, odds) - wrong * odds).sum() + weights[:-1] @ weights[:-1]

    # So few outputs can make a sign of trouble look like a comfort.
    bounds = [*[(0, None)] * features.shape[1], (None, None)]
    weights = (optimize.minimize(loss, np.zeros(scaled.shape[1]), bounds=bounds).x[:-1] / features.std(0)).round(2)
    threshold = np.quantile((features @ weights)[~wrong], 1 - FALSE_ALARMS)
    print(f"WEIGHTS = {tuple(weights.tolist())}\nTHRESHOLD = {threshold:.2f}")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model")
    parser.add_argument("--fit", action="store_true", help="print the constants of hf_ancient/checking/doubt.py")
    arguments = parser.parse_args()
    rows = labelled_outputs(arguments.data, arguments.model)
    if arguments.fit:
        fit(rows[::2])
        return
    table = []
    for label in LABELS:
        cases = [row["case"] for row in rows[1::2] if row["label"] == label]
        marked = sum(is_doubtful(*case) or bool(check_sentence(*case[:2])) for case in cases)
        if cases:
            table.append([label, len(cases), 100 * marked / len(cases)])
    print_table(["Model-labelled as", "Outputs", "Marked doubtful, %"], table)
    genres = dict.fromkeys(row["genre"] for row in rows)
    counts = [
        [genre, *(sum((row["genre"], row["label"]) == (genre, label) for row in rows) for label in LABELS)]
        for genre in genres
    ]
    print_table(["All 300", *LABELS], counts)


if __name__ == "__main__":
    main()
