"""Passages dealt into small files, so that processes share the work evenly and a stopped build loses little."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..alignment.aligner import align_quietly, check_size
from ..errors import InputError
from ..formats.outputs import open_output
from ..formats.pair import Pair
from ..formats.stored import read_json
from ..text.rare_characters import mend_rare_characters
from .filters import SPLITS, Exclusions, choose_split, fingerprint

_SHARD_CHARACTERS = 300_000
_LINE_BREAK = re.compile(r"\s*[\r\n]\s*")


@dataclass
class Tally:
    """What went in and what came out, for the card."""

    documents: Counter[str] = field(default_factory=Counter)
    pairs: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    mended: int = 0


def write_shards(passages: Iterable[Pair], folder: Path, tally: Tally) -> dict[str, list[str]]:
    """Name each document, choose its split, and return each split's shards."""
    shards: dict[str, list[str]] = {split: [] for split in SPLITS}
    room = dict.fromkeys(SPLITS, 0)
    names: Counter[str] = Counter()
    for passage in passages:
        if not (passage.source and passage.target):
            tally.dropped["records with one side missing"] += 1
            continue
        digest = fingerprint(passage.source)
        name = base = passage.document or digest[:12]
        while name in names:
            names[base] += 1
            name = f"{base} #{names[base]}"
        names[name] += 1
        try:
            check_size("ancient", passage.source)
            check_size("modern", passage.target)
        except InputError as error:
            raise InputError(f"{passage.origin}, {name}: {error}") from error
        split = choose_split(digest)
        if starts_shard := room[split] <= 0:
            shards[split].append(str(folder / f"{split}-{len(shards[split])}.passages"))
            room[split] = _SHARD_CHARACTERS
        with open(shards[split][-1], "w" if starts_shard else "a", encoding="utf-8") as shard:
            print(json.dumps(passage._replace(document=name), ensure_ascii=False), file=shard)
        # Short passages cost more time for each character.
        room[split] -= len(passage.source) + len(passage.target) + 1000
        tally.documents[passage.origin] += 1
    return {split: files for split, files in shards.items() if files}


@dataclass(frozen=True)
class Settings:
    method: str
    min_confidence: float
    exclusions: Exclusions
    mend: bool
    columns: Sequence[str] = ()


def _aligned_pairs(passage: Pair, method: str, dropped: Counter[str]) -> Iterator[Pair]:
    for bead in align_quietly(passage.source, passage.target, method):
        ancient, modern = (_LINE_BREAK.sub("", text).strip() for text in (bead.ancient, bead.modern))
        if ancient and modern:
            yield passage._replace(source=ancient, target=modern, confidence=bead.confidence)
        else:
            dropped[f"{'ancient' if ancient else 'modern'} sentences without a partner"] += 1


def read_aligned(shard: Path) -> dict[str, Any]:
    """The shard's `rows`, what it `dropped` and how many it `mended`."""
    return read_json(shard.with_suffix(".aligned"), dict, "run the command again")


def align_shard(shard: Path, settings: Settings) -> None:
    """Unless an earlier attempt got so far."""
    result_file = shard.with_suffix(".aligned")
    if result_file.exists():
        return
    rows: list[dict[str, Any]] = []
    dropped: Counter[str] = Counter()
    mended = 0
    for line in shard.read_bytes().splitlines():
        pairs = list(_aligned_pairs(Pair(*json.loads(line)), settings.method, dropped))
        whole = mend_rare_characters([pair[:2] for pair in pairs]) if settings.mend else [pair[1] for pair in pairs]
        for position, (pair, modern) in enumerate(zip(pairs, whole, strict=True)):
            if pair.confidence is not None and pair.confidence < settings.min_confidence:
                dropped[f"pairs with confidence under {settings.min_confidence}"] += 1
            elif settings.exclusions.forbid(pair.source, pair.target):
                dropped["pairs with an excluded sentence"] += 1
            elif modern is None:
                dropped["pairs that lost a rare character at an unknown place"] += 1
            else:
                mended += modern != pair.target
                row: dict[str, Any] = {"translation": {"lzh": pair.source, "zh": modern}, "origin": pair.origin}
                row |= {"document": pair.document, "position": position, "confidence": pair.confidence}
                rows.append(row | dict(zip(settings.columns, pair.columns, strict=True)))
    result = {"rows": rows, "dropped": dropped, "mended": mended}
    with open_output(result_file) as file:
        file.write(json.dumps(result, ensure_ascii=False))
