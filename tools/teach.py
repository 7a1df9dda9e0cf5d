"""Have a large model translate a pack's sources, for the shipped one to learn from beside the real pairs.

python -m tools.teach PACK MODEL -o taught.jsonl --minutes 5
"""

import argparse
import random
import time
from pathlib import Path

from hf_ancient.backends.decoding import generate
from hf_ancient.backends.hardware import choose_device
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.storage.escaping import json_line
from hf_ancient.storage.outputs import open_output
from hf_ancient.text.languages import MODERN
from hf_ancient.text.loops import has_loop
from hf_ancient.text.terms import with_terms
from hf_ancient.training.data.classical_cleaning import classical_fault


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    parser.add_argument("model")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--minutes", type=float, required=True)
    arguments = parser.parse_args()
    device = choose_device()
    model, tokenizer = load_checkpoint(arguments.model, device)
    pairs = list(ParallelData(sorted(arguments.pack.glob("train-*"))).read("train"))
    # In any order, so that whatever fits in the time is a fair sample.
    random.Random(0).shuffle(pairs)
    chunk, deadline = 200 if device.type == "cpu" else 50_000, time.monotonic() + 60 * arguments.minutes
    with open_output(arguments.output) as file:
        for start in range(0, len(pairs), chunk):
            some = pairs[start : start + chunk]
            sources = [with_terms(pair.source, pair.terms) for pair in some]
            options = {"decoder_start_token_id": model.config.start_token_id(MODERN), "num_beams": 1}
            for pair, (text, *_) in zip(some, generate(model, tokenizer, sources, **options), strict=True):
                if not has_loop(pair.source, text) and not classical_fault(pair.source, text, pair.genre):
                    file.write(json_line({"lzh": pair.source, "zh": text, "genre": pair.genre, "terms": pair.terms}))
            if time.monotonic() > deadline:
                break


if __name__ == "__main__":
    main()
