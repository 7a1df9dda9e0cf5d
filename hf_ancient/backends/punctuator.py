"""Adding punctuation to classical text with the head on a model's encoder."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch

from ..models.tokenization import last_tokens
from ..text.punctuation import MARKS
from ..text.script import HAN, PRIVATE_USE
from .decoding import length_batches

_ANY_MARK = MARKS + ",;:?!｡“”‘’「」『』"
_BARE_RUN = re.compile(f"[^{_ANY_MARK}]+")
# With its variation selector, which a mark must not part it from.
_CHARACTER = re.compile(f"([{HAN}{PRIVATE_USE}])[\ufe00-\ufe0f\U000e0100-\U000e01ef\u0300-\u036f]*")
_TITLE = re.compile("《[^《》]{0,40}》")
_MARK_FOLLOWS = re.compile(f"\\s*[{_ANY_MARK}.．]")
# In punctuated text, hardly a clause is longer.
_LONGEST_CLAUSE = 24
_WINDOW, _MARGIN = 96, 16
# Tuned for F1 on the dev set.
_BREAK_THRESHOLD = 0.38


class _Run(NamedTuple):
    """Characters with no marks among them, and the offset in their line after each."""

    line: int
    text: str
    ends: list[int]


def insert_marks(text: str, marks: dict[int, str]) -> str:
    return "".join(character + marks.get(end, "") for end, character in enumerate(text, 1)) if marks else text


class Punctuator:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self._model, self._tokenizer = model, tokenizer
        self._marks = model.config.punctuation_marks

    def find_marks(self, lines: Sequence[str], shortest: int = 1) -> list[dict[int, str]]:
        """For each line, the marks to insert by offset. Only bare lines of `shortest` characters or more get
        any, and stretches too long to be a clause."""
        runs = [run for number, line in enumerate(lines) for run in _runs(number, line, shortest)]
        chances = self._chances([run.text for run in runs])
        found: list[dict[int, str]] = [{} for _ in lines]
        is_stop = torch.tensor([False, *(mark in "。？！" for mark in self._marks)])
        for run, table in zip(runs, chances, strict=True):
            line = lines[run.line]
            # A run ends as a sentence does, unless a mark of the text's own follows.
            table = torch.cat([table[:-1], table[-1:] * is_stop])
            breaks = (1 - table[:, 0] > _BREAK_THRESHOLD).nonzero()[:, 0]
            for index, mark in zip(breaks.tolist(), table[breaks, 1:].argmax(1).tolist(), strict=True):
                end = run.ends[index]
                end += line[end : end + 1] == "》"
                in_title = _TITLE.match(line, max(0, line.rfind("《", max(0, end - 40), end)))
                ends_early = index == len(run.ends) - 1 and any(map(str.isalnum, line[end : end + 3]))
                if not (_MARK_FOLLOWS.match(line, end) or ends_early or (in_title and in_title.end() > end)):
                    found[run.line][end] = self._marks[mark]
        return found

    @torch.inference_mode()
    def _chances(self, texts: Sequence[str]) -> Iterator[torch.Tensor]:
        """For each text, (characters, 1 + marks): the chance of no mark, then of each. Windows overlap."""
        step = _WINDOW - 2 * _MARGIN
        places = [
            (row, start) for row, text in enumerate(texts) for start in range(0, max(1, len(text) - 2 * _MARGIN), step)
        ]
        windows = [texts[row][start : start + _WINDOW] for row, start in places]
        parts: dict[int, dict[int, torch.Tensor]] = defaultdict(dict)
        for batch in length_batches(list(map(len, windows))):
            encoded = self._tokenizer([windows[index] for index in batch])["input_ids"]
            inputs = self._tokenizer.pad({"input_ids": encoded}, return_tensors="pt").to(self._model.device)
            chances = self._model.punctuation(self._model.encoder(**inputs).last_hidden_state).softmax(-1).cpu()
            for index, ids, table in zip(batch, encoded, chances, strict=True):
                row, start = places[index]
                is_last = start + _WINDOW >= len(texts[row])
                tokens = last_tokens(windows[index], ids, self._tokenizer)
                parts[row][start] = table[tokens[_MARGIN if start else 0 : None if is_last else _WINDOW - _MARGIN]]
        for row in range(len(texts)):
            yield torch.cat([part for _, part in sorted(parts[row].items())])


def _runs(number: int, line: str, shortest: int) -> Iterator[_Run]:
    stretches = list(_BARE_RUN.finditer(line))
    whole_line = len(stretches) == 1 and len(stretches[0][0]) == len(line)
    for stretch in stretches:
        if whole_line or len(stretch[0]) > _LONGEST_CLAUSE:
            characters = list(_CHARACTER.finditer(line, *stretch.span()))
            if len(characters) >= (shortest if whole_line else _LONGEST_CLAUSE + 1):
                yield _Run(number, "".join(match[1] for match in characters), [match.end() for match in characters])
