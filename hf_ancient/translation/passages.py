"""Laying a memory's matches over a document's lines and sentences."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..checking.comparing import Comparison
from ..library.keys import key_of
from ..library.memory import Memory, Published

_CLAUSE_END = re.compile("[，。；：？！,;:?!][”’」』]*(?=.*\\w)")
_OPENING = re.compile("[“‘「『《〈（(【〔\\[]*$")
_FIRST_LETTER = re.compile(r"[^\W\d_①-➓]")


class Passage(NamedTuple):
    """A span of one line, from its first letter to its last, and what is published for it."""

    start: int
    end: int
    published: Published
    document: int


def find_passages(memory: Memory, lines: Sequence[str]) -> list[list[Passage]]:
    text, starts = "\n".join(lines), [0, *accumulate(len(line) + 1 for line in lines)]
    passages: list[list[Passage]] = [[] for _ in lines]
    for match in memory.find(text):
        published = memory.published(*match.rows)
        spans = [line.span() for line in re.compile("[^\n]+").finditer(text, *match[:2]) if key_of(line[0])]
        parts = _divide(text, spans, published.translation)
        for (start, end), part in zip(spans, parts, strict=True) if all(parts) else ():
            index = bisect_right(starts, start) - 1
            found = replace(published, translation=part)
            passages[index].append(Passage(start - starts[index], end - starts[index], found, match.rows[0].document))
    return passages


def _divide(text: str, spans: list[tuple[int, int]], translation: str) -> list[str]:
    """A couplet printed on two lines has its translation parted at the likeliest clause. A part may be empty."""
    if len(spans) == 1:
        return [translation]
    first = spans[0][0]
    comparison = Comparison(text[first : spans[-1][1]], translation)
    places, cuts = [end.end() for end in _CLAUSE_END.finditer(translation)], [0]
    for start, _ in spans[1:]:
        ideal = comparison.in_modern(start - first)
        cuts.append(min((at for at in places if at > cuts[-1]), key=lambda at: abs(at - ideal), default=cuts[-1]))
    return [translation[start:end] for start, end in pairwise([*cuts, len(translation)])]


def with_passages(line: str, bounds: list[int], passages: Sequence[Passage]) -> list[int]:
    """Sentence bounds such that each passage is one sentence, though it be a clause or several."""
    kept = set(bounds)
    for start, end, *_ in passages:
        kept -= set(bounds[bisect_right(bounds, start) : bisect_left(bounds, end)])
    for start, end, *_ in passages:
        kept.update(_cut_before(line, bounds, start))
        if letter := _FIRST_LETTER.search(line, end):
            kept.update(_cut_before(line, bounds, letter.start()))
    return sorted(kept)


def _cut_before(line: str, bounds: list[int], letter: int) -> Iterator[int]:
    """Unless a sentence starts with that letter anyway."""
    start = bounds[bisect_right(bounds, letter) - 1]
    if key_of(line[start:letter]) and (opening := _OPENING.search(line, max(start, letter - 4), letter)):
        yield opening.start()
