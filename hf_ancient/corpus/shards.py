"""Passages dealt into small files, so that processes share the work evenly and a stopped build loses little."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..alignment.aligner import align_quietly, check_size
from ..alignment.beads import Bead
from ..alignment.diagnosis import IDENTICAL, SWAPPED, diagnose
from ..alignment.interleaved import align_interleaved
from ..errors import InputError
from ..pairs.pair import Pair
from ..pairs.passages import Passage
from ..storage.outputs import open_output
from ..storage.stored import read_json
from ..words.rare_characters import mend_rare_characters
from .filters import SPLITS, Exclusions, choose_split, fingerprint, wording

_SHARD_CHARACTERS = 300_000
_LINE_BREAK = re.compile(r"\s*[\r\n]\s*")


class DocumentYield(NamedTuple):
    """`share` is that of the original's characters which are in the corpus."""

    name: str
    origin: str
    share: float
    pairs: int
    cause: str


@dataclass
class Tally:
    """What went in and what came out, for the card and the report. `skipped` has files, each with why."""

    documents: Counter[str] = field(default_factory=Counter)
    pairs: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    mended: int = 0
    reviewed: int = 0
    has_alignments: bool = False
    skipped: dict[Path, str] = field(default_factory=dict)
    yields: list[DocumentYield] = field(default_factory=list)


def write_shards(
    passages: Iterable[Passage], folder: Path, tally: Tally, shares: Sequence[float]
) -> dict[str, list[str]]:
    """Name each document, choose its split, and return each split's shards."""
    shards: dict[str, list[str]] = {split: [] for split in SPLITS}
    room = dict.fromkeys(SPLITS, 0)
    names: Counter[str] = Counter()
    for passage, is_interleaved, rows in passages:
        if not (passage.source and (passage.target or is_interleaved)):
            tally.yields.append(DocumentYield(passage.document, passage.origin, 0, 0, "one side is missing"))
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
        split = choose_split(digest, shares)
        if starts_shard := room[split] <= 0:
            shards[split].append(str(folder / f"{split}-{len(shards[split])}.passages"))
            room[split] = _SHARD_CHARACTERS
        with open(shards[split][-1], "w" if starts_shard else "a", encoding="utf-8") as shard:
            print(json.dumps([passage._replace(document=name), is_interleaved, rows], ensure_ascii=False), file=shard)
        # Short passages cost more time for each character.
        room[split] -= len(passage.source) + len(passage.target) + 1000
        tally.documents[passage.origin] += 1
        tally.has_alignments |= bool(rows)
    return {split: files for split, files in shards.items() if files}


@dataclass(frozen=True)
class Settings:
    method: str
    min_confidence: float
    exclusions: Exclusions
    mend: bool
    columns: Sequence[str] = ()
    use_model: bool = True


def _rows_and_cause(passage: Passage, settings: Settings) -> tuple[Iterator[Pair], str]:
    """With the rows that have only one side."""
    whole = passage.whole
    if passage.rows:
        return (row._replace(document=whole.document) for row in passage.rows), ""
    beads: list[Bead]
    if passage.is_interleaved:
        beads = align_interleaved(whole.source, settings.method)
    else:
        beads = align_quietly(whole.source, whole.target, settings.method, settings.use_model)
    rows = (whole._replace(source=bead.ancient, target=bead.modern, confidence=bead.confidence) for bead in beads)
    return rows, fault.cause if (fault := diagnose(beads)) else ""


def _reason_to_drop(pair: Pair, mended: str | None, cause: str, settings: Settings) -> str | None:
    if cause in (IDENTICAL, SWAPPED):
        return f"pairs of documents whose sides are {cause}"
    if pair.confidence is not None and pair.confidence < settings.min_confidence:
        return f"pairs with confidence under {settings.min_confidence}"
    if settings.exclusions.forbid(pair.source, pair.target):
        return "pairs with an excluded sentence"
    return "pairs that lost a rare character at an unknown place" if mended is None else None


def _pair_key(ancient: str, modern: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{wording(ancient)} {wording(modern)}".encode(), digest_size=8).digest())


def _add_document(passage: Passage, settings: Settings, result: dict[str, Any]) -> None:
    (rows, cause), pairs, length = _rows_and_cause(passage, settings), [], 0
    for row in rows:
        ancient, modern = (_LINE_BREAK.sub("", text).strip() for text in row[:2])
        length += len(ancient)
        if ancient and modern:
            pairs.append(row._replace(source=ancient, target=modern))
        elif ancient or modern:
            result["dropped"][f"{'ancient' if ancient else 'modern'} sentences without a partner"] += 1
    result["documents"].append([passage.whole.document, passage.whole.origin, length, cause])
    whole = mend_rare_characters([pair[:2] for pair in pairs]) if settings.mend else [pair[1] for pair in pairs]
    for position, (pair, mended) in enumerate(zip(pairs, whole, strict=True)):
        target = pair.target if pair.reviewed else mended
        if reason := _reason_to_drop(pair, target, cause, settings):
            result["dropped"][reason] += 1
            continue
        result["mended"] += target != pair.target
        record: dict[str, Any] = {"translation": {"lzh": pair.source, "zh": target}, "origin": pair.origin}
        record |= {"document": pair.document, "position": position, "confidence": pair.confidence}
        record |= {"reviewed": bool(pair.reviewed)} | dict(zip(settings.columns, pair.columns, strict=True))
        result["rows"].append(record)
        result["keys"].append(_pair_key(pair.source, target or ""))


def read_aligned(shard: Path) -> dict[str, Any]:
    """The shard's `rows` and their `keys`, what it `dropped`, how many it `mended`, and the name, origin, length and
    fault of its `documents`."""
    return read_json(shard.with_suffix(".aligned"), dict, "run the command again")


def align_shard(shard: Path, settings: Settings) -> None:
    """Unless an earlier attempt got so far."""
    result_file = shard.with_suffix(".aligned")
    if result_file.exists():
        return
    result = {"rows": [], "keys": [], "dropped": Counter[str](), "mended": 0, "documents": []}
    for whole, is_interleaved, rows in map(json.loads, shard.read_bytes().splitlines()):
        _add_document(Passage(Pair(*whole), is_interleaved, [Pair(*row) for row in rows]), settings, result)
    with open_output(result_file) as file:
        file.write(json.dumps(result, ensure_ascii=False))
