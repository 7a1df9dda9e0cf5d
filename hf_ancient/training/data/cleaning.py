"""Choosing the pairs that a model learns from."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

import pyarrow as pa

from ...pairs.pair import Pair
from ...text.truecasing import tokenise
from ..recipes import Recipe
from .classical_cleaning import clean_chapter

_SCHEMA = pa.schema(dict.fromkeys(("source", "target", "terms", "genre"), pa.large_string()))
_CHUNK = 50_000


@dataclass
class TrainingPairs:
    """
    Attributes:
        table: Columns `source`, `target`, `terms` (joined by spaces) and `genre`, in their original order.
        dropped: How many pairs were left out, by reason.
        mended: How many pairs were changed, by reason.
        fingerprint: Changes when any kept pair does.
        raw_fingerprint: That of the pairs as they were given, which no change to the cleaning affects.
    """

    table: pa.Table
    dropped: dict[str, int]
    mended: dict[str, int]
    fingerprint: str
    raw_fingerprint: str


def _unfit(pair: Pair, recipe: Recipe) -> str | None:
    if pair.confidence is not None and pair.confidence < recipe.min_confidence:
        return "the alignment is doubtful"
    if max(len(pair.source), len(pair.target)) > recipe.max_characters:
        return f"a side has over {recipe.max_characters} characters"
    return None


def _tokenise(pair: Pair, max_words: int) -> Pair | str:
    source, target = tokenise(pair.source), tokenise(pair.target)
    if max(len(source), len(target)) > max_words:
        return f"a side has over {max_words} tokens"
    return pair._replace(source=" ".join(source), target=" ".join(target))


def _chapters(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """Pairs that name no document are not known to belong together."""
    for (_, document), group in groupby(pairs, lambda pair: (pair.origin, pair.document)):
        while chapter := list(islice(group, _CHUNK if document else 1)):
            yield chapter


def _judged(pairs: Iterable[Pair], recipe: Recipe, classical: bool, mended: Counter[str]) -> Iterator[Pair | str]:
    """Each pair as it should be learnt, or why it shouldn't be."""
    if classical and recipe.clean:
        for chapter in _chapters(pairs):
            yield from clean_chapter(chapter, [_unfit(pair, recipe) for pair in chapter], mended)
        return
    for pair in pairs:
        yield _unfit(pair, recipe) or (_tokenise(pair, recipe.max_words) if recipe.preprocess else pair)


def select_pairs(pairs: Iterable[Pair], recipe: Recipe, classical: bool) -> TrainingPairs:
    """With `classical`, sources are ancient and targets modern."""
    dropped: Counter[str] = Counter()
    mended: Counter[str] = Counter()
    digest, raw_digest = hashlib.sha256(), hashlib.sha256()

    def given() -> Iterator[Pair]:
        for pair in pairs:
            raw_digest.update(f"{pair.source}\0{pair.target}\0".encode())
            yield pair

    def rows() -> Iterator[tuple[str, ...]]:
        for pair in _judged(given(), recipe, classical, mended):
            if isinstance(pair, str):
                dropped[pair] += 1
            else:
                digest.update(f"{pair.source}\0{pair.target}\0".encode())
                yield pair.source, pair.target, " ".join(pair.terms) if classical else "", pair.genre

    kept, chunks = rows(), [_SCHEMA.empty_table()]
    while chunk := list(islice(kept, _CHUNK)):
        chunks.append(pa.table(list(zip(*chunk, strict=True)), schema=_SCHEMA))
    return TrainingPairs(
        pa.concat_tables(chunks).combine_chunks(),
        dict(dropped),
        dict(mended),
        digest.hexdigest(),
        raw_digest.hexdigest(),
    )
