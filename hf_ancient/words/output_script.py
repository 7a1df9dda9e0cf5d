"""Telling a text's script, and writing a translation in it."""

import re
from functools import cache
from typing import Any

from ..text.overlap import shared_positions
from ..text.script import fold, folding, has_han
from .names import likely_names

SCRIPTS = ("auto", "simplified", "traditional")
# Simplified editions leave these in by oversight, and never mean a name by them.
_STRAY_TRADITIONAL = "於後爲為餘馀兒"
# Names that conversion to Traditional would spell with 嶽, 鬱, 範, 鹹 and so on.
_BOTH_SCRIPTS = re.compile(
    "[范咸涂朴丑]|(?<![十百千万月年岁日有其之无])余|(?<![五四山东西南北中河海])岳|郁(?=[林州夷久])|沈(?![阳水])"
    "|(?<=[单淳鲜])于|于(?=[阗寘])|(?<=比)干|干(?=[宝将])|仆(?=[固散射])|(?<=子)游|冲(?=之)"
)
# These are words too, and stay as they are only as the surname of a likely name.
_ALSO_SURNAMES = "干游郁党种斗凌沈"

# The converter knows modern Chinese. In classical, these are "I", "say", "all", "league" and "offend". Only those
# that were copied from the source are 餘, 雲, 鹹, 裡 or 幹.
_CLASSICAL_WORDS = re.compile("(?<![十百千万月年岁日有其之无])余|[云咸里干]")


@cache
def _script_signs() -> dict[str, int]:
    simplified_only = (plain for plain in folding().values() if not plain.encode("big5", errors="ignore"))
    return dict.fromkeys(simplified_only, -1) | dict.fromkeys(filter(has_han, folding()), 1)


def traditional_lead(text: str) -> int:
    """The number of characters that only Traditional has, less those that only Simplified has."""
    signs = _script_signs()
    return sum(signs.get(character, 0) for character in text)


@cache
def _converter() -> Any:
    from opencc import OpenCC

    # Plain s2t has the dictionaries' 爲, 喫 and 纔, where people write 為, 吃 and 才.
    return OpenCC("s2tw")


def _to_traditional(text: str) -> str:
    converted = re.sub("[\u4e00-\u9fff]+", lambda run: _converter().convert(run[0]), text)
    return converted if len(converted) == len(text) else text


def write_in_script(
    output: str, source: str, source_is_traditional: bool, traditional: bool, classical: bool = False
) -> str:
    """`output` is Simplified. What it copied from `source` gets the user's own form back, so names survive."""
    if not traditional and (source_is_traditional or source == fold(source)):
        return output
    characters = list(_to_traditional(output) if traditional else output)
    for word in _CLASSICAL_WORDS.finditer(output) if traditional and classical else ():
        if source_is_traditional or word[0] not in source:
            characters[word.start()] = word[0]
    for old, new in _copied_positions(source, output):
        if traditional and not source_is_traditional:
            keep = _BOTH_SCRIPTS.match(source, old) is not None or _opens_name(source, old, output[new:])
        else:
            keep = traditional or source[old] not in _STRAY_TRADITIONAL
        if keep and has_han(source[old]):
            characters[new] = source[old]
    return "".join(characters)


def _opens_name(source: str, offset: int, copy: str) -> bool:
    """`copy` is the translation from the same character on."""
    if source[offset] == "于":
        # Translations render the preposition, so one that is copied with the next character is a surname.
        return copy[:2] == source[offset : offset + 2] != "于是"
    return source[offset] in _ALSO_SURNAMES and any(
        each.offset == offset and copy.startswith(each.surname + each.given) for each in likely_names(source)
    )


def _copied_positions(source: str, output: str) -> list[tuple[int, int]]:
    """Characters shared in order and, as translation moves phrases about, pairs of them shared anywhere."""
    folded = fold(source)
    found = ((folded.find(output[new : new + 2]), new) for new in range(len(output) - 1))
    moved = [(old + step, new + step) for old, new in found if old >= 0 for step in (0, 1)]
    return moved + shared_positions(source, output)
