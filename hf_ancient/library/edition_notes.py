"""An edition's word notes, as editions print them: 词：释义, 【词】释义 or 词——释义."""

import re
from collections.abc import Iterator

from ..text.script import HAN

_NOTE = re.compile(
    rf"[^{HAN}【〔\[]{{0,8}}(?:[\[〔【]\d+[\]〕】]\s*)?"
    r"(?:[【〔\[](?P<enclosed>[^】〕\]]{1,60})[】〕\]][：:]?|(?P<opening>[^：:—。]{1,60}?)(?:[：:]|—+))\s*(?P<gloss>\S.*)"
)
_NOT_THE_WORD = re.compile(f"[(（][^)）]*[)）]|[^{HAN}]")


def parse_notes(text: str) -> Iterator[tuple[str, str]]:
    """The word and the gloss of each line. A remark on no word is passed over."""
    for line in text.splitlines():
        note = _NOTE.match(line.strip())
        if note and (word := _NOT_THE_WORD.sub("", note["enclosed"] or note["opening"])):
            yield word, note["gloss"]
