"""A small network that weighs a word's senses by the characters round it. tools/fit_senses.py trains it."""

import zlib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .senses import WORD_CLASSES, Sense

FILE = Path(__file__).with_name("context.npz")
# So many characters on either side are read in order, and so many in all.
NEAR, FAR = 3, 10
# The first rows of `vectors` are those of the word classes, which serve for a sense that is newer than the tables.
SHARED_ROWS = len(WORD_CLASSES) + 2
_OUTSIDE = "\n" * FAR
_STEPS = np.arange(1, FAR + 1)


def sense_key(sense: Sense) -> int:
    return zlib.crc32(f"{sense.word}|{sense.word_class}|{sense.gloss}".encode())


def word_key(word: str) -> int:
    return zlib.crc32(word.encode())


def shared_row(sense_or_word: Sense | str) -> int:
    if isinstance(sense_or_word, Sense):
        return WORD_CLASSES.index(sense_or_word.word_class)
    return len(WORD_CLASSES) + (len(sense_or_word) > 1)


def surroundings(text: str, spans: Sequence[tuple[int, int]], ids: Mapping[str, int]) -> NDArray[np.intp]:
    """For each span, the ids of its first and last characters, then of those before and after it, nearest first."""
    characters = np.array([ids.get(character, 0) for character in _OUTSIDE + text + _OUTSIDE])
    places = np.add(spans, (FAR, FAR - 1))
    neighbours = np.stack([places[:, :1] - _STEPS, places[:, 1:] + _STEPS], 2).reshape(len(spans), -1)
    return characters[np.hstack([places, neighbours])]


class Context:
    """A row's score in a place is the product of its vector with the place's."""

    def __init__(self, tables: Mapping[str, NDArray]) -> None:
        self._ids = {character: number for number, character in enumerate(tables["characters"].tolist(), 1)}
        self._rows = {key: row for row, key in enumerate(tables["keys"].tolist(), SHARED_ROWS)}
        self._embeddings = tables["embeddings"] * tables["embeddings_scale"].astype(np.float32)
        self._vectors = tables["vectors"] * tables["vectors_scale"].astype(np.float32)
        self._layers = [tables[name].astype(np.float32) for name in ("hidden", "hidden_bias", "output", "output_bias")]
        self._difficulties = tables["difficulties"]

    def _row(self, sense_or_word: Sense | str) -> int:
        key = sense_key(sense_or_word) if isinstance(sense_or_word, Sense) else word_key(sense_or_word)
        return self._rows.get(key, shared_row(sense_or_word))

    def vectors(self, word: str, senses: Sequence[Sense]) -> NDArray[np.float32]:
        """The word's own, and then each sense's."""
        return self._vectors[[self._row(word), *map(self._row, senses)]]

    def places(self, text: str, spans: Sequence[tuple[int, int]]) -> NDArray[np.float32]:
        hidden, hidden_bias, output, output_bias = self._layers
        read, ordered = self._embeddings[surroundings(text, spans, self._ids)], 2 + 2 * NEAR
        inputs = np.hstack([read[:, :ordered].reshape(len(spans), -1), read[:, 2:].mean(1)])
        return np.maximum(inputs @ hidden + hidden_bias, 0) @ output + output_bias

    def difficulty(self, sense: Sense) -> float:
        """The chance that an edition gives the word a note where it has this sense."""
        return float(self._difficulties[self._row(sense)])


@cache
def context() -> Context:
    with np.load(FILE) as tables:
        return Context(dict(tables))
