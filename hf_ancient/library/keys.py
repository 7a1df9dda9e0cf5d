"""What stays of a passage from one edition to another: its letters, in one form each."""

import re
from functools import cache
from importlib.resources import files

from ..text.script import PRIVATE_USE, folding
from ..text.sentences import NOTE_MARK
from ..text.typography import ordinary_forms

_NOTE_MARK = re.compile(NOTE_MARK)
_LETTER = re.compile(f"[^\\W_]|[{PRIVATE_USE}]")
_OTHERS = re.compile(f"[^\\w{PRIVATE_USE}]+|_")


@cache
def _forms() -> dict[int, str]:
    """tools/make_variant_table.py derives the variants from Unicode's Unihan database."""
    pairs = files(__package__).joinpath("variants.txt").read_text(encoding="utf-8").split()
    variants = {pair[0]: pair[1] for pair in pairs}
    return str.maketrans(variants | {old: variants.get(new, new) for old, new in folding().items()})


def one_form(text: str) -> str:
    """Offsets hold."""
    return ordinary_forms(text).translate(_forms())


def key_of(text: str) -> str:
    return _OTHERS.sub("", one_form(_NOTE_MARK.sub("", text)))


def key_offsets(text: str) -> list[int]:
    """Where each letter of the key stands."""
    blanked = _NOTE_MARK.sub(lambda mark: " " * len(mark[0]), text)
    return [letter.start() for letter in _LETTER.finditer(one_form(blanked))]
