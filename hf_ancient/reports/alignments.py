"""Opening an exported alignment again."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..alignment.beads import Bead, ReviewedBead
from ..errors import InputError
from ..pairs.records import RECORD_SUFFIXES, field_choices, pairs_of_records, raw_records
from ..storage.files import check_length, format_suffix
from ..text.sentences import sentence_bounds


def read_beads(path: Path, encoding: str, limit: int) -> list[Bead]:
    """Any file of pairs will do. `limit` is in characters a side."""
    if format_suffix(path) not in RECORD_SUFFIXES:
        raise InputError(f"{path}: this format can't be opened again; give one of {', '.join(RECORD_SUFFIXES)}")
    fields, latest = field_choices(None, None), list[Any]()

    def records() -> Iterator[Any]:
        for record in raw_records(path, fields, encoding):
            latest[:] = [record]
            yield record

    beads: list[Bead] = []
    offsets, counts = [0, 0], [0, 0]
    for pair in pairs_of_records(records(), fields, path):
        ids, spans = [], []
        for side, text in enumerate((pair.source, pair.target)):
            ids.append(tuple(range(counts[side], counts[side] + len(sentence_bounds(text)) - 1)))
            spans.append((offsets[side], offsets[side] + len(text)))
            counts[side], offsets[side] = counts[side] + len(ids[-1]), spans[-1][1]
        check_length(max(offsets), path, limit)
        places: Any = _stated_places(latest[0]) or (*ids, *spans)
        if pair.source or pair.target:
            kind = ReviewedBead if pair.reviewed else Bead
            beads.append(kind(pair.source, pair.target, places[0], places[1], places[2], places[3], pair.confidence))
    return beads


def _stated_places(record: dict[str, Any]) -> list[tuple[int, ...]] | None:
    """JSON and Parquet have them exactly. A table's cells are trimmed and may be edited, so there they are counted."""
    stated = [record.get(f"{side}_{kind}") for kind in ("ids", "span") for side in ("ancient", "modern")]
    places = [tuple(each) for each in stated if isinstance(each, list) and all(type(item) is int for item in each)]
    return places if len(places) == 4 and len(places[2]) == len(places[3]) == 2 else None
