"""Passages dealt into small files, so that processes share the work evenly and a stopped build loses little."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..alignment.aligner import align_quietly, check_size
from ..errors import InputError
from ..formats.files import open_output
from ..formats.pair import Pair
from .filters import SPLITS, Exclusions, choose_split, fingerprint

_SHARD_CHARACTERS = 300_000
_LINE_BREAK = re.compile(r"\s*[\r\n]\s*")


@dataclass
class Tally:
    """What went in and what came out, for the card."""

    documents: Counter[str] = field(default_factory=Counter)
    pairs: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)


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


def align_shard(shard: Path, method: str, min_confidence: float, exclusions: Exclusions) -> dict[str, Any]:
    """The shard's `rows` and what it `dropped`, from an earlier attempt if that got so far."""
    result_file = shard.with_suffix(".aligned")
    if result_file.exists():
        return json.loads(result_file.read_bytes())
    rows: list[dict[str, Any]] = []
    dropped: Counter[str] = Counter()
    for line in shard.read_bytes().splitlines():
        passage = Pair(*json.loads(line))
        position = -1
        for bead in align_quietly(passage.source, passage.target, method):
            ancient, modern = (_LINE_BREAK.sub("", text).strip() for text in (bead.ancient, bead.modern))
            if not (ancient and modern):
                dropped[f"{'ancient' if ancient else 'modern'} sentences without a partner"] += 1
                continue
            position += 1
            if bead.confidence is not None and bead.confidence < min_confidence:
                dropped[f"pairs with confidence under {min_confidence}"] += 1
            elif exclusions.forbid(ancient, modern):
                dropped["pairs with an excluded sentence"] += 1
            else:
                row = {"translation": {"lzh": ancient, "zh": modern}, "origin": passage.origin}
                rows.append(row | {"document": passage.document, "position": position, "confidence": bead.confidence})
    result = {"rows": rows, "dropped": dropped}
    with open_output(result_file) as file:
        file.write(json.dumps(result, ensure_ascii=False))
    return result
