"""How often the shipped model misleads, and how well `doubtful` tells its misleading outputs from its right ones.

Each of the reader's sentences has the model's `output` and its model-labelled `label`. Those of the test set also
have release 0.2.0's, which the judge saw beside it without knowing which was which.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize

from hf_ancient.backends.base import Job, Segment
from hf_ancient.checking.doubt import evidence
from hf_ancient.text.languages import MODERN
from hf_ancient.text.script import fold
from hf_ancient.translation.api import line_text, load_translator
from hf_ancient.translation.options import Options

from .common import argument_parser, print_table
from .reader_sentences import reader_sentences

LABELS = ("right", "slip", "misleading", "untranslated")
# Of the right outputs in the dev set. The checks and the unchanged sources add to it.
FALSE_ALARMS = 0.12

Row = dict[str, Any]


def translated(data: Path, split: str, model: str | None) -> list[Row]:
    """The rows, each with what the model writes `now` and whether that is `flagged`."""
    rows = reader_sentences(data, split)
    documents, options = [[row["source"]] for row in rows], Options(dates="keep", classics=False)
    for row, line in zip(rows, load_translator(model).translate_documents(documents, options), strict=True):
        row.update(now=line_text(line), flagged=any("doubtful" in sentence.flags for sentence in line))
    return rows


def fit(rows: list[Row], model: str | None) -> None:
    """On the outputs that came straight from the search, as only their surprises are at hand."""
    rows = [row for row in rows if row["label"] in ("right", "misleading")]
    found = load_translator(model).backend.translate([Segment(fold(row["source"])) for row in rows], Job(MODERN))
    cases = [(row, best) for row, best in zip(rows, found, strict=True) if best.text == row["output"]]
    features = np.array([evidence(best.surprises) for _, best in cases])
    wrong = np.array([row["label"] != "right" for row, _ in cases])
    scaled = np.column_stack([(features - features.mean(0)) / features.std(0), np.ones(len(cases))])

    def loss(weights: np.ndarray) -> float:
        odds = scaled @ weights
        return (np.logaddexp(0, odds) - wrong * odds).sum() + weights[:-1] @ weights[:-1]

    # So few outputs can make a sign of trouble look like a comfort.
    bounds = [*[(0, None)] * features.shape[1], (None, None)]
    weights = (optimize.minimize(loss, np.zeros(scaled.shape[1]), bounds=bounds).x[:-1] / features.std(0)).round(2)
    threshold = np.quantile((features @ weights)[~wrong], 1 - FALSE_ALARMS)
    print(f"# From {len(cases)} outputs\nWEIGHTS = {tuple(weights.tolist())}\nTHRESHOLD = {threshold:.2f}")


def report(rows: list[Row]) -> None:
    def counts(some: list[Row], field: str) -> list[int]:
        return [sum(row[field] == label for row in some) for label in LABELS]

    groups = {kind: [row for row in rows if row["kind"] == kind] for kind in sorted({row["kind"] for row in rows})}
    table = [[kind, *counts(some, "label"), *counts(some, "released_label")] for kind, some in groups.items()]
    table.append(["All", *counts(rows, "label"), *counts(rows, "released_label")])
    print_table(["Kind", *LABELS, *(f"0.2.0: {label}" for label in LABELS)], table)
    current = [row for row in rows if row["now"] == row["output"]]
    flags = {label: [row["flagged"] for row in current if row["label"] == label] for label in LABELS}
    shares = [[label, len(some), 100 * sum(some) / len(some)] for label, some in flags.items() if some]
    print_table([f"The {len(current)} outputs that are still the model's", "Outputs", "Flagged, %"], shares)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model")
    parser.add_argument("--fit", action="store_true", help="print the constants of hf_ancient/checking/doubt.py")
    parser.add_argument("--changed", action="store_true", help="print the rows whose output needs a new label")
    arguments = parser.parse_args()
    if arguments.fit:
        fit(reader_sentences(arguments.data, "dev"), arguments.model)
    elif arguments.changed:
        rows = [row for split in ("dev", "test") for row in translated(arguments.data, split, arguments.model)]
        print(*(json.dumps(row, ensure_ascii=False) for row in rows if row["now"] != row["output"]), sep="\n")
    else:
        report(translated(arguments.data, "test", arguments.model))


if __name__ == "__main__":
    main()
