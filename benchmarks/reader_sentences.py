"""The sentences of eight kinds on which the shipped model's outputs are model-labelled.

reader_sentences.jsonl has a `dev` set for fitting and a `test` set for the figures. No sentence shares six characters
in a row with the classics. Five kinds were drawn at random from DATA, and are given by their number there. DATA has
none of the other three, so a language model quoted those from memory, or wrote them in a genre's formulas.
"""

import json
from pathlib import Path
from typing import Any

from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.text.sentences import split_sentences

from .common import sentence_pairs

FILE = Path(__file__).with_suffix(".jsonl")


def reader_sentences(data: Path, split: str) -> list[dict[str, Any]]:
    """The rows of one set, each with its `source`."""
    prose = [pair.source for pair in sentence_pairs(data, split)]
    poems = ParallelData([data / "literature" / f"{split}.jsonl"]).read("validation" if split == "dev" else split)
    verse = [sentence.text.strip() for poem in poems for sentence in split_sentences(poem.source)]
    rows = [row for row in map(json.loads, FILE.read_bytes().splitlines()) if row["set"] == split]
    for row in rows:
        if "sentence" in row:
            row["source"] = (verse if row["kind"] == "verse" else prose)[row["sentence"]]
    return rows
