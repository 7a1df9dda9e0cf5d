"""Citing a text without holding it: a letter for each character, so that passages can still be compared.

The records of the classics store these letters. A change here, or to `key_of`, means sealing them again.
"""

import zlib
from functools import cache

from .keys import key_of

# Each has a letter to itself, as no difference matters more than a lost or changed negative.
_NEGATIVES = "不无非未莫勿弗毋"
NEGATIVE_LETTERS = frozenset("ABCDEFGH")
_FIRST_LETTER, _LETTERS = 0x100, 256


@cache
def _letter(character: str) -> str:
    if character in _NEGATIVES:
        return sorted(NEGATIVE_LETTERS)[_NEGATIVES.index(character)]
    return chr(_FIRST_LETTER + zlib.crc32(character.encode()) % _LETTERS)


def fingerprint(text: str) -> str:
    """The same for every edition that differs only in script, variant forms or punctuation."""
    return "".join(map(_letter, key_of(text)))
