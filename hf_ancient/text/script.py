"""Traditional and variant characters folded to Simplified, one for one, so that offsets hold."""

import re
from functools import cache
from importlib.resources import files

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
PRIVATE_USE = "\ue000-\uf8ff\U000f0000-\U0010fffd"
# Unicode's noncharacters, reserved for internal use. Chinese models learn to copy each exactly once,
# so one can stand in for anything that must pass through untouched.
STAND_INS = "".join(map(chr, range(0xFDD0, 0xFDE0)))

_HAN = re.compile(f"[{HAN}]")


@cache
def folding() -> dict[str, str]:
    """The frozen table, derived from OpenCC (Apache-2.0) by tools/make_script_table.py."""
    pairs = files(__package__).joinpath("simplified.txt").read_text(encoding="utf-8").split()
    return {pair[0]: pair[1] for pair in pairs}


@cache
def _translation_table() -> dict[int, str]:
    return str.maketrans(folding())


def fold(text: str) -> str:
    return text.translate(_translation_table())


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None
