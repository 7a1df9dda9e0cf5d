"""The translator's BLEU, by genre and on what readers paste, and its punctuation."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

from opencc import OpenCC

from hf_ancient import punctuate, translate
from hf_ancient.dates.sexagenary import has_converted_days
from hf_ancient.pairs.pair import Pair
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.text.bleu import bleu_score
from hf_ancient.text.punctuation import separate_marks, strip_marks
from hf_ancient.text.script import STAND_INS, fold
from hf_ancient.training.data.classical_cleaning import clean_chapter
from hf_ancient.translation.api import line_text, load_translator
from hf_ancient.translation.options import Options
from tools.pack_pairs import genre_of

from .common import argument_parser, print_table, sentence_pairs


def translated(model: str | None, sources: list[str], to: str) -> tuple[list[str], list[int]]:
    """The outputs, and how many of them looped and how many are empty or have an unknown token."""
    lines = list(
        load_translator(model).translate_documents(
            [[source] for source in sources], Options(to, dates="keep", classics=False)
        )
    )
    outputs = list(map(line_text, lines))
    flags = Counter(flag for line in lines for sentence in line for flag in sentence.flags)
    unknown = sum(bool(re.search(f"[\ufffd{STAND_INS}]|<unk>", output)) for output in outputs)
    return outputs, [flags["loop"], unknown + flags["untranslated"]]


def scores(sources: Sequence[str], outputs: Sequence[str], references: Sequence[str]) -> list[Any]:
    bleu = bleu_score(outputs, references)
    return [len(sources), bleu.score, bleu_score(sources, references).score, bleu.ratio]


def mended_references(pairs: list[Pair]) -> list[str]:
    """Cleaned as the training pairs are, each alone. One that can't be stays as it is."""
    cleaned = (next(clean_chapter([pair], [None], Counter())) for pair in pairs)
    return [pair.target if isinstance(new, str) else new.target for pair, new in zip(pairs, cleaned, strict=True)]


def poem_row(data: Path, split: str, model: str | None) -> list[Any]:
    poems = list(ParallelData([data / "literature" / f"{split}.jsonl"]).read(split))
    sources = [poem.source for poem in poems]
    sides = sources, translate(sources, model=model, classics=False), [poem.target for poem in poems]
    return scores(*([text.replace("\n", "") for text in side] for side in sides))


def punctuation_rows(model: str | None, sentences: list[str]) -> list[list[Any]]:
    """The mark after a sentence's last character is no test, and isn't counted."""
    bare, wanted = zip(*map(separate_marks, sentences), strict=True)
    found = [separate_marks(text)[1] for text in punctuate(bare, model=model)]
    marks = [pair for one, other in zip(found, wanted, strict=True) for pair in zip(one[:-1], other[:-1], strict=True)]
    made, due = (sum(bool(pair[side]) for pair in marks) for side in (0, 1))
    hits = {
        "Breaks": sum(map(all, marks)),
        "Breaks with the same mark": sum(bool(one) and one == other for one, other in marks),
    }
    return [[name, 100 * right / made, 100 * right / due, 200 * right / (made + due)] for name, right in hits.items()]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--model")
    parser.add_argument("--plain-only", action="store_true", help="leave out Traditional and unpunctuated input")
    arguments = parser.parse_args()
    pairs = sentence_pairs(arguments.data, arguments.split)
    if arguments.split == "dev":
        pairs = [pair for pair in pairs if not has_converted_days(pair.source, pair.target)]
    ancient, modern = [pair.source for pair in pairs], [pair.target for pair in pairs]
    print_table(["Punctuation", "Precision", "Recall", "F1"], punctuation_rows(arguments.model, ancient))
    model = arguments.model
    outputs, faults = translated(model, ancient, "zh")
    rows = [
        ["To modern", *scores(ancient, outputs, modern), *faults],
        ["against mended references", *scores(ancient, outputs, mended_references(pairs))],
    ]
    genres = [genre_of(pair.document) for pair in pairs]
    for genre in sorted(set(genres)):
        sides = (list(compress(side, map(genre.__eq__, genres))) for side in (ancient, outputs, modern))
        rows.append([genre, *scores(*sides)])
    rows.append(["Whole poems", *poem_row(arguments.data, arguments.split, model)])
    outputs, faults = translated(model, modern, "lzh")
    rows.append(["To ancient", *scores(modern, outputs, ancient), *faults])
    variants = {"from Traditional": OpenCC("s2t").convert, "without punctuation": strip_marks}
    for name, vary in {} if arguments.plain_only else variants.items():
        sources = list(map(vary, ancient))
        outputs, faults = translated(model, sources, "zh")
        # The references are Simplified, and Traditional input gets Traditional output.
        rows.append(
            [f"To modern, {name}", *scores(list(map(fold, sources)), list(map(fold, outputs)), modern), *faults]
        )
    print_table(["Input", "Texts", "BLEU", "Copying", "Length ratio", "Loops stopped", "Unknown or empty"], rows)


if __name__ == "__main__":
    main()
