"""Variations on Chinese pairs that prepare a model for what readers paste."""

import random
import re
import string

from rapidfuzz.distance import LCSseq

from ...text.punctuation import strip_marks
from ...text.script import STAND_INS

UNPUNCTUATED_SHARE = 0.04
FOREIGN_SHARE = 0.07
_BREAK = re.compile("[，。；？！]")
_SHARED_RUN = re.compile("[\u4e00-\u9fff]{2,}")


def add_noise(pairs: list[tuple[str, str]], rng: random.Random) -> list[tuple[str, str]]:
    """Vary all of a batch or none of it: a few longer rows would pad out all the others."""
    draw = rng.random()
    if draw < UNPUNCTUATED_SHARE:
        return [(strip_marks(source) or source, target) for source, target in pairs]
    if draw < UNPUNCTUATED_SHARE + FOREIGN_SHARE:
        for _ in range(rng.choice((1, 1, 1, 2, 3))):
            pairs = [_plant(source, target, _foreign_text(rng), rng) for source, target in pairs]
    return pairs


def _foreign_text(rng: random.Random) -> str:
    """Something that no translator would change."""
    kind = rng.random()
    if kind < 0.45:
        return rng.choice(STAND_INS)
    if kind < 0.78:
        blocks = ((0x3400, 0x4DC0), (0x20000, 0x2A6E0), (0xE000, 0xF900))
        return "".join(chr(rng.randrange(*rng.choice(blocks))) for _ in range(rng.choice((1, 1, 2))))
    if kind < 0.89:
        return str(rng.randrange(10 ** rng.randint(1, 4)))
    return "".join(rng.choices(string.ascii_letters, k=rng.randint(1, 7)))


def _plant(source: str, target: str, foreign: str, rng: random.Random) -> tuple[str, str]:
    """Put `foreign` at the same place on both sides: for text that they share, or beside a shared break."""
    names, breaks = [], [(0, 0, 0)]
    for block in LCSseq.opcodes(source, target).as_matching_blocks():
        shared, shift = source[block.a : block.a + block.size], block.b - block.a
        for run in _SHARED_RUN.finditer(shared):
            size = rng.randint(1, min(3, len(run[0])))
            start = block.a + rng.randint(run.start(), run.end() - size)
            names.append((start, start + shift, size))
        for mark in _BREAK.finditer(shared):
            start = block.a + mark.start() + rng.randint(0, 1)
            breaks.append((start, start + shift, 0))
    left, right, size = rng.choice(names if names and rng.random() < 0.75 else breaks)
    return source[:left] + foreign + source[left + size :], target[:right] + foreign + target[right + size :]
