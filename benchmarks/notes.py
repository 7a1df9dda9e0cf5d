"""How many of the editions' word notes `--notes` also gives, on the held-out poems.

The classics' own notes are left out, and the tables have not learnt from those on these poems.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import hf_ancient
from hf_ancient.library.edition_notes import parse_notes
from hf_ancient.text.script import fold
from hf_ancient.words.lexicon import LONGEST_WORD

from .common import argument_parser, print_table


def annotated_poems(data: Path, split: str) -> Iterator[tuple[str, set[str]]]:
    for poem in map(json.loads, (data / "literature" / f"{split}.jsonl").read_bytes().splitlines()):
        if words := {word for word, _ in parse_notes(fold("\n".join(poem["notes"])))}:
            yield poem["ancient"], words


def score(poems: list[tuple[str, set[str]]], picked: list[set[str]]) -> list[Any]:
    """Editions also explain titles and whole lines, which no word note can match."""
    theirs = sum(len(words) for _, words in poems)
    short = sum(len(word) <= LONGEST_WORD and word in fold(text) for text, words in poems for word in words)
    same = sum(len(words & ours) for (_, words), ours in zip(poems, picked, strict=True))
    touched = sum(
        any(each in word for each in ours) for (_, words), ours in zip(poems, picked, strict=True) for word in words
    )
    return [theirs, sum(map(len, picked)) / theirs, 100 * same / theirs, 100 * same / short, 100 * touched / theirs]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    poems = list(annotated_poems(arguments.data, arguments.split))
    documents = (hf_ancient.translate_document(text, notes=True, classics=False) for text, _ in poems)
    picked = [{fold(note.word) for sentence in sentences for note in sentence.notes} for sentences in documents]
    header = ["Poems", "Their notes", "Ours for each", "Also picked, %", "Of those on a word in the text, %"]
    print_table([*header, "Picked whole or in part, %"], [[len(poems), *score(poems, picked)]])


if __name__ == "__main__":
    main()
