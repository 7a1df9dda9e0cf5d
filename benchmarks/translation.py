"""The translator's BLEU, on clean input and on what readers paste, and its punctuation."""

import re
import time
from collections import Counter
from typing import Any

from opencc import OpenCC

from hf_ancient import punctuate
from hf_ancient.dates.sexagenary import has_converted_days
from hf_ancient.metrics.text_pairs import bleu_score
from hf_ancient.text.punctuation import separate_marks, strip_marks
from hf_ancient.text.script import STAND_INS
from hf_ancient.translation.api import line_text, load_translator

from .common import argument_parser, print_table, sentence_pairs


def translation_row(
    model: str | None, sources: list[str], references: list[str], to: str, traditional: bool
) -> list[Any]:
    if traditional:
        sources = list(map(OpenCC("s2t").convert, sources))
    translator, start = load_translator(model), time.monotonic()
    lines = list(translator.translate_documents([[source] for source in sources], to=to, dates="keep"))
    seconds = time.monotonic() - start
    outputs = list(map(line_text, lines))
    flags = Counter(flag for line in lines for sentence in line for flag in sentence.flags)
    unknown = sum(bool(re.search(f"[\ufffd{STAND_INS}]|<unk>", output)) for output in outputs)
    # The references are Simplified, and Traditional input gets Traditional output.
    simplify = OpenCC("t2s").convert if traditional else str
    bleu, copy = (bleu_score(list(map(simplify, texts)), references) for texts in (outputs, sources))
    return [
        bleu.score,
        copy.score,
        bleu.ratio,
        flags["loop"],
        unknown + flags["untranslated"],
        round(len(sources) / seconds),
    ]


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
    arguments = parser.parse_args()
    pairs = sentence_pairs(arguments.data, arguments.split)
    if arguments.split == "dev":
        pairs = [pair for pair in pairs if not has_converted_days(pair.source, pair.target)]
    ancient, modern = [pair.source for pair in pairs], [pair.target for pair in pairs]
    print_table(["Punctuation", "Precision", "Recall", "F1"], punctuation_rows(arguments.model, ancient))
    cases = {
        "To modern": (ancient, modern, "zh", False),
        "To modern, from Traditional": (ancient, modern, "zh", True),
        "To modern, without punctuation": (list(map(strip_marks, ancient)), modern, "zh", False),
        "To ancient": (modern, ancient, "lzh", False),
    }
    print_table(
        ["Input", "BLEU", "Copying", "Length ratio", "Loops stopped", "Unknown or empty", "Sentences a second"],
        [[name, *translation_row(arguments.model, *case)] for name, case in cases.items()],
    )


if __name__ == "__main__":
    main()
