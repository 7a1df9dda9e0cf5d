"""How a classical word is pronounced, in pinyin."""

import unicodedata

from ..text.script import fold
from .headwords import senses_of


def pinyin(text: str, **options: object) -> list[list[str]]:
    import pypinyin  # It takes a third of a second, and most commands give no reading.

    return pypinyin.pinyin(text, **options)  # type: ignore[arg-type]


def readings(word: str) -> tuple[str, ...]:
    """The usual one first, each with a syllable for each character. There is none if a character has none."""
    word = fold(word)
    if senses := senses_of(word):
        return tuple(dict.fromkeys(sense.reading for sense in senses))
    if len(word) == 1:
        return tuple(syllable for found in pinyin(word, heteronym=True, errors="ignore") for syllable in found)
    syllables = [found[0] for found in pinyin(word, errors="ignore")]
    return (" ".join(map(_in_compound, word, syllables)),) if len(syllables) == len(word) else ()


def _in_compound(character: str, modern: str) -> str:
    """pypinyin knows a compound as a whole if it departs from the character's commonest reading today."""
    return readings(character)[0] if modern == pinyin(character)[0][0] else modern


def is_uncommon(character: str) -> bool:
    """Outside the 3,755 commonest characters, which GB2312 has first."""
    code = fold(character).encode("gb2312", errors="ignore")
    return not code or code >= b"\xd8"


def is_unexpected(character: str, syllable: str) -> bool:
    """Not read as it usually is today. pypinyin's usual reading of 子 is the toneless one of the suffix."""
    toneless = unicodedata.normalize("NFD", syllable).encode("ascii", errors="ignore").decode()
    return pinyin(fold(character))[0][0] not in (syllable, toneless)


def is_hard(character: str, syllable: str) -> bool:
    return is_uncommon(character) or is_unexpected(character, syllable)
