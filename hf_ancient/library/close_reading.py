"""Words' senses, chosen by a head on the shipped translator's encoder. tools/fit_encoder_head.py trains it.

It is right more often than words/context.py, and far slower. So it serves where a reader or a model is told a sense.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from ..engine.card import SHIPPED_MODEL
from ..engine.network import Floats
from ..engine.onnx_network import OnnxNetwork
from ..engine.running import open_engine
from ..engine.search import END
from ..text.script import STAND_INS
from ..words.uses import Span, Use

FILE = Path(__file__).with_name("encoder_head.npz")
LAYERS = ("hidden", "hidden_bias", "output", "output_bias")
# The encoder learnt from sentences, so a longer text is read a window at a time, with a margin on either side.
_WINDOW, _MARGIN = 100, 20


@cache
def _encoder() -> tuple[OnnxNetwork, dict[str, int]]:
    engine = open_engine(SHIPPED_MODEL)
    assert engine and isinstance(engine.network, OnnxNetwork)
    return engine.network, engine.tokenizer.get_vocab()


@lru_cache(maxsize=256)
def _states(text: str) -> Floats:
    network, ids = _encoder()
    return network.states(np.array([[*(ids.get(each, ids[STAND_INS[0]]) for each in text), END]]))[0]


def word_states(text: str, spans: Sequence[Span]) -> Floats:
    """For each span, the mean of the encoder's states at its first and last characters."""
    rows = []
    for start, end in spans:
        window = start - start % _WINDOW
        first = max(0, window - _MARGIN)
        states = _states(text[first : window + _WINDOW + _MARGIN])
        rows.append((states[start - first] + states[end - 1 - first]) / 2)
    return np.array(rows)


@cache
def _layers() -> list[Floats]:
    with np.load(FILE) as tables:
        return [tables[name].astype(np.float32) for name in LAYERS]


def read_closely(text: str, uses: Sequence[Use]) -> list[Use]:
    """The same words of a folded text, with the head's chances for their senses."""
    if not uses:
        return []
    hidden, hidden_bias, output, output_bias = _layers()
    states = word_states(text, [use.span for use in uses])
    places = np.maximum(states @ hidden + hidden_bias, 0) @ output + output_bias
    return [use.seen_from(place) for use, place in zip(uses, places, strict=True)]
