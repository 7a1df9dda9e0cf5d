"""What the search and the punctuator ask of a model. ONNX Runtime and torch each provide it.

`ids` is (sentences, source_len), padded with 0.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Floats = NDArray[np.float32]


class Decoder(Protocol):
    """The beams of a batch of sentences, part of the way through."""

    def step(self, tokens: Ids, count: int) -> tuple[Floats, Ids]:
        """Feed each beam its last token, (sentences, beams), and return what may follow.

        That is the chance of the token at each source position and then of the `count` likeliest other tokens,
        (sentences, beams, source_len + count), and the ids of those others.
        """
        ...

    def keep(self, sentences: Ids | None, parents: Ids) -> None:
        """Go on with these sentences, or all. `parents` gives, for each beam of those, the beam that it grew from."""
        ...


class Network(Protocol):
    """
    Attributes:
        padding: Sources are padded to a multiple of this.
        batch_tokens: The most source tokens in a batch, over all its beams.
        workers: So many batches run at once.
    """

    padding: int
    batch_tokens: int
    workers: int

    def encode(self, ids: Ids, beams: int) -> Decoder: ...

    def marks(self, ids: Ids) -> Floats:
        """(sentences, source_len, 1 + marks): the chance that no mark follows, and then of each."""
        ...


def padded_batches(
    sources: Sequence[Sequence[int]], network: Network, beams: int = 1
) -> Iterator[tuple[list[int], Ids]]:
    """Indices into `sources`, with their ids.

    A source's padding depends on its own length alone. Sums over more padding would round differently, int8 would
    magnify that, and a translation would then depend on its neighbours.
    """
    widths = [-(-len(ids) // network.padding) * network.padding for ids in sources]
    for width, group in groupby(sorted(range(len(sources)), key=lambda index: len(sources[index])), widths.__getitem__):
        indices = list(group)
        for batch in np.array_split(
            indices, min(len(indices), -(-len(indices) * width * beams // network.batch_tokens))
        ):
            ids = np.zeros((len(batch), width), np.int64)
            for row, index in enumerate(batch):
                ids[row, : len(sources[index])] = sources[index]
            yield batch.tolist(), ids
