"""The repetitions that a model falls into."""

import re
from itertools import groupby

from .script import has_han

_REPETITION = re.compile(r"(.{1,24}?)\1{2,}|(.{6,40}?)\2+", re.DOTALL)
# A phrase that is said again at once, or that ends one clause and opens the next.
_ECHO = re.compile(r"(\w{2,}).?\1|(\w{3,})..\2")
# 1000000, Charles III and …… repeat a character, and 一一一 or 二○○○ a digit, without being loops.
_LONGEST_PLAIN_RUN = 15
_DIGITS = "〇○零一二三四五六七八九"
_CLAUSE = re.compile(r"(\w+)\W*")
# Translators repeat lists of short names, and now and then three clauses, but four in only 2 of 800,000 pairs.
_SHORTEST_CLAUSE, _FEWEST_CLAUSES = 4, 4


def _most_repeats(text: str) -> int:
    return max((len(run[0]) // len(run[1] or run[2]) for run in _REPETITION.finditer(text)), default=1)


def _said_again(text: str, shortest: int, fewest: int) -> list[tuple[int, int]]:
    """The stretches in which every clause has come before, in whatever order. Only Chinese: spaces part mere words."""
    first: dict[str, int] = {}

    def is_old(clause: re.Match[str]) -> bool:
        words, start = clause[1], clause.start()
        return len(words) >= shortest and has_han(words) and first.setdefault(words, start) < start

    runs = (list(run) for old, run in groupby(_CLAUSE.finditer(text), is_old) if old)
    return [(run[0].start(), run[-1].end()) for run in runs if len(run) >= fewest]


def stop_loops(source: str, output: str) -> str:
    """Cut back any repetition to what the source has. 善哉善哉善哉 may well become 好啊好啊好啊."""

    def cut(run: re.Match[str]) -> str:
        unit = run[1] or run[2]
        if len(run[0]) <= _LONGEST_PLAIN_RUN and (not has_han(unit) or unit in _DIGITS):
            return run[0]
        return run[0][: len(unit) * max(_most_repeats(source), 1 + bool(_ECHO.search(source)))]

    output = _REPETITION.sub(cut, output)
    if not _said_again(source, shortest=1, fewest=2):
        for start, end in reversed(_said_again(output, _SHORTEST_CLAUSE, _FEWEST_CLAUSES)):
            output = output[:start] + output[end:]
    return output


def has_loop(source: str, output: str) -> bool:
    return stop_loops(source, output) != output
