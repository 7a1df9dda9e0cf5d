"""Which split a document goes to, and which sentences must stay out."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ..pairs.parallel import read_segments
from ..pairs.records import RECORD_SUFFIXES, FieldChoices, field_choices, read_records
from ..storage.files import format_suffix
from ..text.script import fold
from ..text.sentences import split_sentences

SPLITS = ("train", "validation", "test")
_NOT_WORDS = re.compile(r"[\W_]+")
# Shorter sentences (从之。) are stock phrases, which say nothing about where a pair came from.
_DISTINCTIVE_LENGTH = 5


def wording(text: str) -> str:
    """What stays of a text whatever its punctuation, spacing and script."""
    return fold(_NOT_WORDS.sub("", text))


def fingerprint(ancient: str) -> str:
    return hashlib.sha256(wording(ancient).encode()).hexdigest()


def choose_split(document_fingerprint: str) -> str:
    """One document in a hundred goes to each held-out split, by its own text and nothing else."""
    return {0: "validation", 1: "test"}.get(int(document_fingerprint, 16) % 100, "train")


def _wordings(text: str) -> Iterator[str]:
    yield wording(text)
    if len(sentences := split_sentences(text)) > 1:
        parts = (wording(sentence.text) for sentence in sentences)
        yield from (part for part in parts if len(part) >= _DISTINCTIVE_LENGTH)


class Exclusions:
    """The sentences of test sets, given as pairs or one a line."""

    def __init__(self, paths: Sequence[Path], fields: FieldChoices, encoding: str) -> None:
        self.wordings: set[str] = set()
        for path in paths:
            if format_suffix(path) in RECORD_SUFFIXES:
                records = read_records(path, [*fields, *field_choices(None, None)], encoding)
                texts = chain.from_iterable(record[:2] for record in records)
            else:
                texts = chain(text for text, _ in read_segments(path, encoding))
            self.wordings.update(filter(None, chain.from_iterable(map(_wordings, texts))))

    def forbid(self, *sides: str) -> bool:
        return bool(self.wordings) and any(not self.wordings.isdisjoint(_wordings(side)) for side in sides)
