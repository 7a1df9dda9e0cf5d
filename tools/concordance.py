"""Show words as the classical texts of the data folder use them."""

import argparse
import json
import lzma
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hf_ancient.text.script import fold


def classical_text(data: Path) -> str:
    """No dev or test text is among these."""
    fields = dict.fromkeys(sorted(data.glob("classical/passages/*.xz")), "ancient")
    fields |= {data / "literature/works.jsonl.xz": "ancient", data / "classics/originals.jsonl.xz": "text"}
    texts = []
    for path, field in fields.items():
        with lzma.open(path) as lines:
            texts += [json.loads(line)[field] for line in lines]
    return fold(" ".join(texts).replace("\n", " "))


class Concordance:
    def __init__(self, text: str) -> None:
        self._text = text
        self._codes = np.frombuffer((text + " " * 32).encode("utf-32-le"), np.uint32)
        # NumPy sorts 16-bit numbers in linear time.
        low = self._codes.astype(np.uint16)
        self._order = np.argsort(low, kind="stable")
        self._starts = np.concatenate([[0], np.bincount(low, minlength=2**16).cumsum()])

    def places(self, word: str) -> NDArray[np.intp]:
        first = ord(word[0]) % 2**16
        found = self._order[self._starts[first] : self._starts[first + 1]]
        for offset, character in enumerate(word):
            found = found[self._codes[found + offset] == ord(character)]
        return found

    def examples(self, word: str, count: int, reach: int) -> list[str]:
        """Spread over the corpus, with `reach` characters on either side."""
        found = self.places(word)
        chosen = found[:: max(1, len(found) // count)][:count]
        return [self._text[max(0, start - reach) : start + len(word) + reach] for start in chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("words", nargs="+")
    arguments = parser.parse_args()
    corpus = Concordance(classical_text(arguments.data))
    for word in map(fold, arguments.words):
        print(f"{word} ({len(corpus.places(word))})", *corpus.examples(word, 8, 10), sep=" / ")


if __name__ == "__main__":
    main()
