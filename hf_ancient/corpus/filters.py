"""Which split a document goes to, and which sentences must stay out."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ..errors import InputError
from ..pairs.parallel import read_segments
from ..pairs.records import RECORD_SUFFIXES, FieldChoices, field_choices, read_records
from ..storage.files import format_suffix
from ..text.script import fold
from ..text.sentences import split_sentences

SPLITS = ("train", "validation", "test")
SHARES = (0.98, 0.01, 0.01)
_NOT_WORDS = re.compile(r"[\W_]+")
# Shorter sentences (从之。) are stock phrases, which say nothing about where a pair came from.
_DISTINCTIVE_LENGTH = 5


def wording(text: str) -> str:
    """What stays of a text whatever its punctuation, spacing and script."""
    return fold(_NOT_WORDS.sub("", text))


def fingerprint(ancient: str) -> str:
    return hashlib.sha256(wording(ancient).encode()).hexdigest()


def check_shares(shares: Sequence[float]) -> None:
    if len(shares) != len(SPLITS) or not all(0 <= share <= 1 for share in shares) or abs(sum(shares) - 1) > 1e-6:
        raise InputError(
            f"the splits can't be {','.join(map(str, shares))}; give the shares of train, validation and test, "
            "which add up to 1, as in 0.8,0.1,0.1"
        )


def choose_split(document_fingerprint: str, shares: Sequence[float] = SHARES) -> str:
    """By the document's own text and nothing else. `shares` are those of `SPLITS`."""
    fraction, percent = divmod(int(document_fingerprint, 16), 100)
    place = (percent + (fraction % 1000 + 0.5) / 1000) / 100
    return "validation" if place < shares[1] else "test" if place < shares[1] + shares[2] else "train"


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
