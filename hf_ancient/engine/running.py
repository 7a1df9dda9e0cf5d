"""From texts to a network's outputs: tokenising, batching and searching."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from tokenizers import Tokenizer

from ..storage.stored import opening, read_json
from .card import ModelCard, last_change
from .network import Ids, Network, padded_batches
from .onnx_network import OnnxNetwork, has_graphs
from .preprocessing import Preprocessing
from .search import Found, Search, beam_search

_Result = TypeVar("_Result")


class Hypothesis(NamedTuple):
    """
    Attributes:
        confidence: The geometric mean of the tokens' probabilities, if the backend knows it.
        failure: The flag that says why there is no text, or what is wrong with it.
        others: The backend's next best candidates.
        surprises: Minus the log-probability of each token, if the search kept them.
    """

    text: str
    confidence: float | None = None
    failure: str | None = None
    others: tuple["Hypothesis", ...] = ()
    surprises: tuple[float, ...] = ()


def longest_output(source_tokens: int) -> int:
    return 3 * source_tokens + 12


@dataclass(frozen=True, eq=False)
class Engine:
    card: ModelCard
    tokenizer: Tokenizer
    network: Network

    def __post_init__(self) -> None:
        self.tokenizer.encode_special_tokens = True  # A user's </s> is text.
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text).ids

    def in_batches(
        self, sources: Sequence[Sequence[int]], job: Callable[[Ids], _Result], beams: int = 1
    ) -> Iterator[tuple[list[int], _Result]]:
        """Indices into `sources`, with what `job` made of their ids."""
        batches = list(padded_batches(sources, self.network, beams))
        if len(batches) < 2 or self.network.workers == 1:
            yield from ((indices, job(ids)) for indices, ids in batches)
            return
        pool = ThreadPoolExecutor(self.network.workers)
        try:
            yield from pool.map(lambda batch: (batch[0], job(batch[1])), batches)
        finally:
            pool.shutdown(cancel_futures=True)

    def translate(
        self,
        texts: Sequence[str],
        search: Search,
        on_progress: Callable[[int], object] | None = None,
        banned: Sequence[str] = (),
    ) -> list[Hypothesis]:
        """Each text in one piece. No output has any of the `banned` strings."""
        runs = [self.tokenizer.encode(each, add_special_tokens=False).ids for each in banned]
        preprocessing = Preprocessing(self.card, search.decoder_start_token_id)
        term_end = self.card.term_token_ids[0] if self.card.term_token_ids else None

        def find(ids: Ids) -> list[list[Found]]:
            limits = np.array([longest_output(size) - 1 for size in np.count_nonzero(ids, 1)])
            return beam_search(self.network, ids, search, limits, term_end, runs)

        results = [Hypothesis("")] * len(texts)
        sources = [self.encode(preprocessing.apply(text)) for text in texts]
        for indices, found in self.in_batches(sources, find, search.num_beams):
            for index, outputs in zip(indices, found, strict=True):
                best, *others = (self._hypothesis(output, preprocessing, texts[index]) for output in outputs)
                results[index] = best._replace(others=tuple(others))
            if on_progress:
                on_progress(len(indices))
        return results

    def _hypothesis(self, found: Found, preprocessing: Preprocessing, source: str) -> Hypothesis:
        text = preprocessing.undo(self.tokenizer.decode(found.ids), source)
        confidence = round(math.exp(sum(found.log_probs) / len(found.log_probs)), 4)
        return Hypothesis(text, confidence, surprises=tuple(-log for log in found.log_probs))


def open_engine(folder: Path) -> Engine | None:
    """None if the checkpoint needs torch."""
    return _open_engine(folder.resolve(), last_change(folder))


@lru_cache(maxsize=3)
def _open_engine(folder: Path, changed: int) -> Engine | None:
    remedy, names = "copy or train the model again", ("config.json", "generation_config.json", "tokenizer.json")
    if not all((folder / name).is_file() for name in names):
        return None
    config, generation = (read_json(folder / name, dict, remedy) for name in names[:2])
    if not has_graphs(folder, config):
        return None
    with opening(folder / names[0], remedy):
        card = ModelCard.of(config, generation)
        if not all(card.search(card.direction_options(language)) for language in card.directions):
            return None
    with opening(folder / names[2], remedy):
        tokenizer = Tokenizer.from_file(str(folder / names[2]))
    return Engine(card, tokenizer, OnnxNetwork(folder))
