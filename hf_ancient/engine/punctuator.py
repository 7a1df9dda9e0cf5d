"""Adding punctuation to classical text with the head on a model's encoder."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ..errors import InputError
from ..text.punctuation import MARKS
from ..text.script import HAN, PRIVATE_USE, fold
from ..text.sentences import LINE
from ..words.headwords import senses_of
from .card import SHIPPED_MODEL
from .network import Floats
from .running import Engine, open_engine

_ANY_MARK = MARKS + ",;:?!｡"
_MARK = re.compile(f"[{_ANY_MARK}]|\\.(?!\\w)")
# With its variation selector, which a mark must not part it from.
_CHARACTER = re.compile(f"([{HAN}{PRIVATE_USE}])[\ufe00-\ufe0f\U000e0100-\U000e01ef\u0300-\u036f]*")
_TITLE = re.compile("《[^《》]{0,40}》")
_CLOSING_QUOTES = re.compile("[”’」』]*")
# Editors put hardly a clause of over 24 characters, and few lines whose clauses average 12.
_LONGEST_CLAUSE, _SPARSE = 24, 12
_WINDOW, _MARGIN = 96, 16
# Tuned for F1 on the dev set. In a well punctuated line, the editor is believed unless the model is sure.
_BREAK_THRESHOLD, _OVERRULING_THRESHOLD = 0.38, 0.9
# The dictionary knows words that the model has hardly seen, such as 舍卫.
_INSIDE_A_WORD = 0.05
_AS_SENTENCE_END = {"，": 0.15, "、": 0.01, "：": 0.05, "；": 0.5}


class _Line(NamedTuple):
    """A line's characters alone. For each, the offset after it in its text, and the chance that a mark needs."""

    text_number: int
    characters: str
    ends: list[int]
    thresholds: list[float]


def insert_marks(text: str, marks: dict[int, str]) -> str:
    edges = [0, *sorted(marks)]
    return "".join(text[start:end] + marks[end] for start, end in pairwise(edges)) + text[edges[-1] :]


class Punctuator:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._marks = engine, engine.card.punctuation_marks

    def find_marks(self, texts: Sequence[str], shortest: int = 1, shortest_stretch: int = 8) -> list[dict[int, str]]:
        """For each text, the marks to insert by offset. A bare line needs `shortest` characters to get any, and a
        stretch between a line's own marks `shortest_stretch`."""
        lines = [line for number, text in enumerate(texts) for line in _lines(number, text, shortest, shortest_stretch)]
        found: list[dict[int, str]] = [{} for _ in texts]
        is_stop = np.array([False, *(mark in "。？！" for mark in self._marks)])
        for line, table in zip(lines, self._chances([line.characters for line in lines]), strict=True):
            text = texts[line.text_number]
            table = np.concatenate([table[:-1], table[-1:] * is_stop])  # A line ends as a sentence does.
            breaks = np.flatnonzero(1 - table[:, 0] > np.array(line.thresholds))
            for index, choice in zip(breaks.tolist(), table[breaks, 1:].argmax(1).tolist(), strict=True):
                end, mark = line.ends[index], self._marks[choice]
                end += text[end : end + 1] == "》"
                in_title = _TITLE.match(text, max(0, text.rfind("《", max(0, end - 40), end)))
                ends_early = index == len(line.ends) - 1 and any(map(str.isalnum, text[end : end + 3].split("\n")[0]))
                if not (ends_early or (in_title and in_title.end() > end)):
                    # A pause after a quoted word is the quoting sentence's.
                    quotes = _CLOSING_QUOTES.match(text, end)
                    found[line.text_number][quotes.end() if quotes and mark not in "。？！" else end] = mark
        return found

    def pause_chances(self, joints: Sequence[tuple[str, str]]) -> list[float]:
        """For each two texts, the chance of a mark between them."""
        sides = [["".join(_CHARACTER.findall(text)) for text in joint] for joint in joints]
        tables = self._chances([before + after for before, after in sides])
        chances = [1 - float(table[len(before) - 1, 0]) for (before, _), table in zip(sides, tables, strict=True)]
        return [
            chance * (_INSIDE_A_WORD if _parts_a_word(*each) else 1)
            for chance, each in zip(chances, sides, strict=True)
        ]

    def sentence_end_odds(self, characters: str) -> np.ndarray:
        """For the aligner: the log odds at each offset. A translator may end a sentence at any strong pause."""
        (table,) = self._chances([characters])
        chances = (table @ np.array([0, *(_AS_SENTENCE_END.get(mark, 1) for mark in self._marks)])).clip(1e-4, 1 - 1e-4)
        return np.append(0, np.log(chances / (1 - chances)))

    def _chances(self, texts: Sequence[str]) -> Iterator[Floats]:
        """For each text, (characters, 1 + marks): the chance of no mark, then of each. Windows overlap."""
        step = _WINDOW - 2 * _MARGIN
        places = [
            (row, start) for row, text in enumerate(texts) for start in range(0, max(1, len(text) - 2 * _MARGIN), step)
        ]
        windows = [texts[row][start : start + _WINDOW] for row, start in places]
        sources = list(map(self._engine.encode, windows))
        parts: dict[int, dict[int, Floats]] = defaultdict(dict)
        for batch, chances in self._engine.in_batches(sources, self._engine.network.marks):
            for index, table in zip(batch, chances, strict=True):
                row, start = places[index]
                is_last = start + _WINDOW >= len(texts[row])
                tokens = last_tokens(windows[index], sources[index], self._engine.tokenizer)
                parts[row][start] = table[tokens[_MARGIN if start else 0 : None if is_last else _WINDOW - _MARGIN]]
        for row in range(len(texts)):
            yield np.concatenate([part for _, part in sorted(parts[row].items())])


def _parts_a_word(before: str, after: str) -> bool:
    before, after = fold(before[-3:]), fold(after[:3])
    return any(senses_of(before[-back:] + after[:on]) for back in (1, 2, 3) for on in range(1, 5 - back))


def shipped_punctuator() -> Punctuator:
    if not (engine := open_engine(SHIPPED_MODEL)):
        raise InputError(f"{SHIPPED_MODEL}: the package's own model is incomplete; install the package again")
    return Punctuator(engine)


def last_tokens(text: str, ids: Sequence[int], tokenizer: Tokenizer) -> list[int]:
    """For each character of `text`, the index in `ids` of its token, or of the last of its bytes."""
    if len(ids) == len(text) + 1:
        return list(range(len(text)))
    sizes = (sum(tokenizer.encode(character, add_special_tokens=False).attention_mask) for character in text)
    return [min(end, len(ids)) - 1 for end in accumulate(sizes)]


def _lines(number: int, text: str, shortest: int, shortest_stretch: int) -> Iterator[_Line]:
    """Those that may lack a mark."""
    for line in LINE.finditer(text):
        edges = [line.start(), *(mark.end() for mark in _MARK.finditer(text, *line.span())), line.end()]
        is_bare = len(edges) == 2
        if max(end - start for start, end in pairwise(edges)) < (shortest if is_bare else shortest_stretch):
            continue
        stretches = [list(_CHARACTER.finditer(text, *span)) for span in pairwise(edges)]
        characters = [character for stretch in stretches for character in stretch]
        # A writer who puts commas has marked the pauses, however few they are.
        has_commas = re.search("[，,]", line[0]) is not None
        is_sparse = not has_commas and len(characters) >= _SPARSE * sum(map(bool, stretches))
        thresholds: list[float] = []
        for stretch in filter(None, stretches):
            if len(stretch) >= shortest if is_bare else is_sparse or len(stretch) > _LONGEST_CLAUSE:
                threshold = _BREAK_THRESHOLD
            else:
                threshold = (
                    _OVERRULING_THRESHOLD
                    if len(stretch) >= shortest_stretch and not (is_bare or has_commas)
                    else math.inf
                )
            thresholds += [threshold] * (len(stretch) - 1) + [threshold if stretch is stretches[-1] else math.inf]
        if min(thresholds, default=math.inf) < 1:
            yield _Line(
                number, "".join(each[1] for each in characters), [each.end() for each in characters], thresholds
            )
