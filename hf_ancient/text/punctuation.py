"""Punctuation marks: which there are, and taking them out of a text."""

import re

from .script import HAN

MARKS = "，。、；：？！"
ENCLOSING = "“”‘’「」『』《》〈〉\"'"
_ASCII_MARK = re.compile(f"(?<=[{HAN}”’》])[,;:?!] ?|(?<=[{HAN}])\\.(?![.0-9A-Za-z]) ?")
_FULL_WIDTH = str.maketrans(",;:?!.", "，；：？！。", " ")
_STRIP = str.maketrans("", "", MARKS + ENCLOSING)


def widen_marks(text: str) -> str:
    """Write the ASCII marks that follow Chinese characters in their full-width forms."""
    return _ASCII_MARK.sub(lambda mark: mark[0].translate(_FULL_WIDTH), text)


def strip_marks(text: str) -> str:
    return text.translate(_STRIP)


def separate_marks(text: str) -> tuple[str, list[str]]:
    """Return the bare text, and for each of its characters the first mark after it, or ""."""
    bare: list[str] = []
    marks: list[str] = []
    for character in text:
        if character in MARKS:
            if marks and not marks[-1]:
                marks[-1] = character
        elif character not in ENCLOSING:
            bare.append(character)
            marks.append("")
    return "".join(bare), marks
