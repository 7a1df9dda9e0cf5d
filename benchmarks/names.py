"""What the translator does with names, on whole chapters that it hasn't seen.

CORPUS is what `corpus` made of the passages; its `validation` and `test` splits are used.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from hf_ancient.dates.sexagenary import has_converted_days
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.text.bleu import bleu_score
from hf_ancient.text.overlap import shared_positions
from hf_ancient.text.script import fold
from hf_ancient.translation.api import load_translator, translate_with
from hf_ancient.translation.options import Options
from hf_ancient.words.modern_words import is_ordinary_word, is_surname_at, word_starts
from hf_ancient.words.rare_characters import rare_pattern
from hf_ancient.words.strangers import RULER
from hf_ancient.words.surnames import COMMON, COMPOUND

from .common import print_table

_SURNAME = re.compile("|".join([*COMPOUND, f"[{COMMON}]"]))


def added_names(source: str, translation: str) -> Iterator[tuple[str, bool]]:
    """Each surname that is put before a character of the source, with that character, and whether it is surely one."""
    copied, words = {new for _, new in shared_positions(source, translation)}, word_starts(translation)
    for surname in _SURNAME.finditer(translation):
        name = translation[surname.start() : surname.end() + 1]
        if surname.end() in copied and name.isalpha() and name not in source and not is_ordinary_word(name):
            yield name, is_surname_at(surname.start(), surname[0], words)


def tally(chapter: Sequence[tuple[str, str]], outputs: Sequence[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    earlier = ""
    for (source, reference), output in zip(chapter, outputs, strict=True):
        for name in {name for name, _ in added_names(source, reference) if name in earlier}:
            counts.update(restorable=1, restored=int(name in output))
        earlier += source
        known = reference + earlier
        counts["wrong"] += any(is_sure and name not in known for name, is_sure in added_names(source, output))
        counts["rulers"] += any(ruler["title"] not in known for ruler in RULER.finditer(output))
        for rare in rare_pattern().finditer(source):
            if any(found.end() == rare.start() for found in _SURNAME.finditer(source)):
                counts.update(rare=1, kept=int(rare[0] in output))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--splits", nargs="+", default=["validation", "test"])
    parser.add_argument("--sentences", type=int, default=30, help="from the start of each chapter (default: 30)")
    parser.add_argument("--whole-only", action="store_true", help="don't also translate each sentence alone")
    arguments = parser.parse_args()
    pairs = (pair for split in arguments.splits for pair in ParallelData([arguments.corpus]).read(split))
    chapters = [
        [(fold(pair.source), fold(pair.target)) for pair in group][: arguments.sentences]
        for _, group in groupby(pairs, lambda pair: pair.document)
    ]
    flat, translator = [pair for chapter in chapters for pair in chapter], load_translator(arguments.model)
    texts = {"Whole chapters": ["\n".join(source for source, _ in chapter) for chapter in chapters]}
    if not arguments.whole_only:
        texts["A sentence at a time"] = [source for source, _ in flat]
    rows = []
    for way, sources in texts.items():
        outputs = "\n".join(translate_with(translator, sources, Options(dates="keep", classics=False))).split("\n")
        remaining = iter(outputs)
        counts = sum((tally(chapter, [next(remaining) for _ in chapter]) for chapter in chapters), Counter[str]())
        scored = [
            (output, pair[1]) for output, pair in zip(outputs, flat, strict=True) if not has_converted_days(*pair)
        ]
        shares = (
            f"{100 * counts[a] / counts[b]:.0f}% of {counts[b]}"
            for a, b in (("kept", "rare"), ("restored", "restorable"))
        )
        rates = (1000 * counts[name] / len(flat) for name in ("wrong", "rulers"))
        rows.append([way, bleu_score(*zip(*scored, strict=True)).score, *shares, *rates])
    header = ["BLEU", "Rare characters kept", "Surnames restored", "Wrong surnames in 1,000", "Rulers made up in 1,000"]
    print_table([f"{len(flat):,} sentences of {len(chapters)} chapters", *header], rows)


if __name__ == "__main__":
    main()
