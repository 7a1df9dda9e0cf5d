"""Rebuild hf_ancient/text/register.json from the packed training pairs.

python -m tools.fit_register PACK
"""

import argparse
import json
import math
from collections import Counter
from pathlib import Path

import hf_ancient.text
from hf_ancient.pairs.parallel import ParallelData

CHARACTERS, SMOOTHING = 1500, 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    pairs = [pair[:2] for pair in ParallelData(sorted(parser.parse_args().pack.glob("train-*"))).read("train")]
    ancient, modern = (Counter(filter(str.isalpha, "".join(side))) for side in zip(*pairs, strict=True))
    growth = modern.total() / ancient.total()
    # Smoothing towards equal counts, as a name is copied: it is rarer in the longer text.
    odds = {
        character: round(math.log((modern[character] + SMOOTHING) / (ancient[character] + SMOOTHING) / growth), 1)
        for character, _ in (ancient + modern).most_common(CHARACTERS)
    }
    table = {"other": round(-math.log(growth), 1), "odds": dict(sorted(odds.items()))}
    path = Path(hf_ancient.text.__file__).with_name("register.json")
    path.write_text(json.dumps(table, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
