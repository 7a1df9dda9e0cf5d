"""Writing an alignment in the format that a file's extension names."""

import csv
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from .. import __version__
from ..alignment.beads import Bead
from ..errors import InputError
from .escaping import json_line, markup_text, spreadsheet_cell
from .outputs import open_output, replacing
from .review_page import write_review_page


def bead_record(bead: Bead) -> dict[str, Any]:
    return {name: getattr(bead, name) for name in Bead.__dataclass_fields__}


def _write_json_lines(beads: Sequence[Bead], file: TextIO) -> None:
    file.writelines(json_line(bead_record(bead)) for bead in beads)


def _write_table(beads: Sequence[Bead], file: TextIO, separator: str) -> None:
    if separator == ",":
        file.write("\ufeff")  # Without it Excel reads a CSV file in the local code page.
    writer = csv.writer(file, delimiter=separator)
    spans = ["ancient_start", "ancient_end", "modern_start", "modern_end"]
    writer.writerow(["ancient", "modern", "confidence", "ancient_ids", "modern_ids", *spans])
    for bead in beads:
        texts = map(spreadsheet_cell, (bead.ancient, bead.modern))
        ids = (" ".join(map(str, ids)) for ids in (bead.ancient_ids, bead.modern_ids))
        writer.writerow([*texts, bead.confidence, *ids, *bead.ancient_span, *bead.modern_span])


def _write_tmx(beads: Sequence[Bead], file: TextIO) -> None:
    """Pairs only: a translation unit needs both languages."""
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="hf_ancient" creationtoolversion="{__version__}" segtype="sentence" '
        'o-tmf="hf_ancient" adminlang="en" srclang="lzh" datatype="plaintext"/>\n<body>\n'
    )
    for bead in beads:
        if bead.ancient.strip() and bead.modern.strip():
            confidence = "" if bead.confidence is None else f'<prop type="x-confidence">{bead.confidence}</prop>'
            variants = "".join(
                f'<tuv xml:lang="{language}"><seg>{markup_text(text.strip())}</seg></tuv>'
                for language, text in (("lzh", bead.ancient), ("zh", bead.modern))
            )
            file.write(f"<tu>{confidence}{variants}</tu>\n")
    file.write("</body>\n</tmx>\n")


def _write_parquet(beads: Sequence[Bead], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = [pa.string()] * 2 + [pa.list_(pa.int64())] * 4 + [pa.float64()]
    schema = pa.schema(list(zip(Bead.__dataclass_fields__, types, strict=True)))
    with replacing(path) as unfinished:
        pq.write_table(pa.Table.from_pylist(list(map(bead_record, beads)), schema), unfinished)


_TEXT_WRITERS: dict[str, Callable[[Sequence[Bead], TextIO], None]] = {
    ".jsonl": _write_json_lines,
    ".tsv": partial(_write_table, separator="\t"),
    ".csv": partial(_write_table, separator=","),
    ".tmx": _write_tmx,
    ".html": write_review_page,
}
EXPORT_SUFFIXES = (*_TEXT_WRITERS, ".parquet")


def export_suffix(path: Path | None) -> str:
    suffix = path.suffix.lower() if path and path.suffix else ".jsonl"
    if suffix not in EXPORT_SUFFIXES:
        raise InputError(f"{path}: the extension names no format; end it in one of {', '.join(EXPORT_SUFFIXES)}")
    return suffix


def write_beads(beads: Sequence[Bead], path: Path | None) -> None:
    """Without a path, JSON Lines go to standard output."""
    suffix = export_suffix(path)
    if path and suffix == ".parquet":
        _write_parquet(beads, path)
        return
    with open_output(path) as file:
        _TEXT_WRITERS[suffix](beads, file)
