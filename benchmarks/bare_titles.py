"""How many short sentences with a bare title or surname gain a name in translation.

The sentences are model-written. The judge has none of the search's rules or excuses: it lists each word that jieba
takes for a proper noun or doesn't know, that opens with a surname or ends in a title, and that has a character which
the source lacks. Read the list, and now and then all the outputs, as jieba errs both ways.
"""

import argparse
from pathlib import Path

import rjieba

import hf_ancient
from hf_ancient.words.surnames import COMMON, COMPOUND

from .common import print_table

BARE_TITLES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split()
# These add nobody, as in 楚王 for 楚子, or jieba runs them into a name.
_PLAIN = "大国君王太上皇先生某地派到"


def gained(source: str, output: str) -> list[str]:
    words = (word for word, tag in rjieba.tag(output, True) if tag[:2] in ("nr", "ns", "nz", "x") and word.isalpha())
    names = (word for word in words if word.startswith((*COMMON, *COMPOUND)) or word[-1] in "王帝宗祖公侯子")
    return [name for name in names if not set(name) <= set(source + _PLAIN)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--all", action="store_true", help="print every translation")
    arguments = parser.parse_args()
    outputs = hf_ancient.translate(BARE_TITLES, model=arguments.model, classics=False)
    rows = [[*pair, " ".join(gained(*pair))] for pair in zip(BARE_TITLES, outputs, strict=True)]
    named = [row for row in rows if row[-1]]
    print_table(["Source", "Translation", "Names gained"], rows if arguments.all else named)
    print_table(["Sentences", "Gaining a name, %"], [[len(rows), 100 * len(named) / len(rows)]])


if __name__ == "__main__":
    main()
