"""Choosing and mending the pairs that a model learns from."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa
from rapidfuzz.distance import LCSseq

from ..formats.pair import Pair
from ..text.punctuation import strip_marks, widen_marks
from ..text.script import PRIVATE_USE, fold
from ..text.sexagenary import converted_days, restore_days
from ..text.words import tokenise
from .grounding import ground
from .recipes import Recipe

_RARE = re.compile(f"[\u3400-\u4dbf\U00020000-\U000323af{PRIVATE_USE}]")
_DEBRIS = re.compile('["\r\n\u3000]')
_CLAUSE = re.compile("[^，。；：？！]+")
_CHUNK = 50_000


@dataclass
class TrainingPairs:
    """
    Attributes:
        table: Columns `source` and `target`, in their original order.
        dropped: How many pairs were left out, by reason.
        fingerprint: Changes when any kept pair does.
    """

    table: pa.Table
    dropped: dict[str, int]
    fingerprint: str


def tidy(text: str) -> str:
    return widen_marks(_DEBRIS.sub("", text)).replace("“：", "：“").strip()


def classical_fault(ancient: str, modern: str) -> str | None:
    """Why a pair would teach a bad habit, if it would."""
    old, new = strip_marks(fold(ancient)), strip_marks(fold(modern))
    if not old or not new:
        return "one side is empty"
    if len(old) >= 10 and len(new) <= 1.05 * len(old) and LCSseq.similarity(old, new) >= 0.93 * len(old):
        return "the translation repeats the source"
    if len(new) < 0.92 * len(old) - 1 or _lacks_a_clause(fold(ancient), new):
        return "the translation is cut short"
    if len(new) > 3 * len(old) + 6:
        return "the translation is far too long"
    if any(character not in modern for character in _RARE.findall(ancient)):
        return "the translation drops a rare character"
    return None


def _lacks_a_clause(ancient: str, bare_modern: str) -> bool:
    """A translation that is no longer than usual and has no trace of some long clause."""
    clauses = _CLAUSE.findall(ancient)
    if len(clauses) < 2 or len(bare_modern) > 1.25 * len(ancient):
        return False
    present = set(bare_modern)
    return any(len(clause) >= 5 and present.isdisjoint(clause) for clause in clauses)


def _mend_classical(pair: Pair) -> Pair | str:
    ancient, modern = tidy(pair.source), tidy(pair.target)
    missing, numbers = converted_days(ancient, modern)
    if missing:
        restored = restore_days(ancient, modern) if numbers else None
        if restored is None:
            return "a 干支 is lost and can't be put back"
        modern = restored
    return classical_fault(ancient, modern) or Pair(ancient, ground(ancient, modern))


def _tokenise(pair: Pair, max_words: int) -> Pair | str:
    source, target = tokenise(pair.source), tokenise(pair.target)
    if max(len(source), len(target)) > max_words:
        return f"a side has over {max_words} tokens"
    return Pair(" ".join(source), " ".join(target))


def select_pairs(pairs: Iterable[Pair], recipe: Recipe, classical: bool) -> TrainingPairs:
    """With `classical`, sources are ancient and targets modern."""
    dropped: Counter[str] = Counter()
    digest = hashlib.sha256()
    schema = pa.schema({"source": pa.large_string(), "target": pa.large_string()})
    chunks: list[pa.Table] = []
    sources: list[str] = []
    targets: list[str] = []
    for pair in pairs:
        kept: Pair | str = pair
        if pair.confidence is not None and pair.confidence < recipe.min_confidence:
            kept = "the alignment is doubtful"
        elif max(len(pair.source), len(pair.target)) > recipe.max_characters:
            kept = f"a side has over {recipe.max_characters} characters"
        elif classical and recipe.clean:
            kept = _mend_classical(pair)
        elif recipe.preprocess:
            kept = _tokenise(pair, recipe.max_words)
        if isinstance(kept, str):
            dropped[kept] += 1
            continue
        digest.update(f"{kept.source}\0{kept.target}\0".encode())
        sources.append(kept.source)
        targets.append(kept.target)
        if len(sources) == _CHUNK:
            chunks.append(pa.table([sources, targets], schema=schema))
            sources, targets = [], []
    table = pa.concat_tables([*chunks, pa.table([sources, targets], schema=schema)])
    return TrainingPairs(table.combine_chunks(), dict(dropped), digest.hexdigest())
