"""Fit hf_ancient/library/encoder_head.npz, which chooses a word's sense from the shipped translator's encoder.

    python -m tools.fit_encoder_head PACK DATA

It learns as tools/fit_senses.py does, and keeps that one's vectors. Run it again whenever they or the weights change.
"""

import argparse
import random
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from hf_ancient.engine.card import SHIPPED_MODEL
from hf_ancient.library import close_reading
from hf_ancient.words import context
from hf_ancient.words.headwords import senses_of
from hf_ancient.words.uses import Span
from tools.classics_pairs import held_out_clauses, unseen_classics
from tools.fit_senses import VECTOR, Examples, Network, gather, sampled_pairs, train

PAIRS, HIDDEN, RATE, DROPPED = 60_000, 512, 0.004, 0.1


class EncodedExamples(Examples):
    def read(self, text: str, spans: Sequence[Span]) -> np.ndarray:
        return close_reading.word_states(text, spans).astype(np.float16)


class Head(Network):
    def __init__(self, examples: Examples) -> None:
        super().__init__(examples)
        self.hidden = nn.Linear(close_reading.word_states("之", [(0, 1)]).shape[1], HIDDEN)
        self.output = nn.Linear(HIDDEN, VECTOR)
        words = (row for row in examples.rows if isinstance(row, str))
        self.known = torch.tensor(np.concatenate([context.context().vectors(word, senses_of(word)) for word in words]))

    def vectors(self, rows: Tensor) -> Tensor:
        return self.known.index_select(0, rows)

    def places(self, read: Tensor) -> Tensor:
        return self.output(nn.functional.dropout(self.hidden(read.float()).relu(), DROPPED))


def fitted_to() -> int:
    """A checksum of all that the head depends on."""
    files = [*sorted(SHIPPED_MODEL.glob("*.safetensors")), context.FILE]
    return zlib.crc32(b"".join(file.read_bytes() for file in files))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", type=int, default=PAIRS)
    arguments = parser.parse_args()
    pairs = random.Random(0).sample(sampled_pairs(arguments.pack), arguments.pairs)
    units = [unit for _, units in unseen_classics(arguments.data, held_out_clauses(arguments.data)) for unit in units]
    head = train(Head, gather(EncodedExamples, pairs, units, []), RATE)
    layers = [
        each.detach().half().numpy() for layer in (head.hidden, head.output) for each in (layer.weight.T, layer.bias)
    ]
    tables = dict(zip(close_reading.LAYERS, layers, strict=True))
    np.savez_compressed(close_reading.FILE, allow_pickle=False, fitted_to=fitted_to(), **tables)


if __name__ == "__main__":
    main()
