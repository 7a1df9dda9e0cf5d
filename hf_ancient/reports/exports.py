"""Writing an alignment in the format that a file's extension names."""

import csv
import io
import sys
import warnings
import zipfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from .. import __version__
from ..alignment.beads import Bead, ReviewedBead
from ..errors import InputError
from ..pairs.review_marks import checksum
from ..pairs.workbooks import write_workbook
from ..storage.escaping import json_line, markup_text, spreadsheet_cell
from ..storage.outputs import replacing
from ..storage.seals import BLANK_JSON_SEAL, BLANK_SEAL, sealed
from ..text.plurals import counted
from .replaced_exports import check_replaceable
from .review_page import write_review_page


def bead_record(bead: Bead) -> dict[str, Any]:
    return {name: getattr(bead, name) for name in Bead.__dataclass_fields__}


def _records(beads: Sequence[Bead]) -> list[dict[str, Any]]:
    """Only an alignment that someone has begun to review says which rows they did."""
    if not _is_under_review(beads):
        return list(map(bead_record, beads))
    return [bead_record(bead) | {"reviewed": isinstance(bead, ReviewedBead)} for bead in beads]


def _is_under_review(beads: Sequence[Bead]) -> bool:
    return any(isinstance(bead, ReviewedBead) for bead in beads)


def _marks(bead: Bead) -> list[str]:
    return ["yes" * isinstance(bead, ReviewedBead), checksum(bead.ancient, bead.modern)]


def _write_json_lines(beads: Sequence[Bead], file: TextIO) -> None:
    if lines := "".join(map(json_line, _records(beads))):
        file.write(lines.removesuffix("\n") + BLANK_JSON_SEAL + "\n")


def _write_table(beads: Sequence[Bead], file: TextIO, separator: str) -> None:
    if separator == ",":
        file.write("\ufeff")  # Without it Excel reads a CSV file in the local code page.
    writer = csv.writer(file, delimiter=separator)
    spans = ["ancient_start", "ancient_end", "modern_start", "modern_end"]
    writer.writerow(["ancient", "modern", "confidence", "ancient_ids", "modern_ids", *spans, "reviewed", "checksum"])
    for number, bead in enumerate(beads, 1):
        texts = map(spreadsheet_cell, (bead.ancient, bead.modern))
        ids = (" ".join(map(str, ids)) for ids in (bead.ancient_ids, bead.modern_ids))
        reviewed, check = _marks(bead)
        if number == len(beads):
            check += f"-{BLANK_SEAL}"
        writer.writerow([*texts, bead.confidence, *ids, *bead.ancient_span, *bead.modern_span, reviewed, check])


def _write_workbook(beads: Sequence[Bead], path: Path) -> None:
    widths = {"ancient": 50, "modern": 70, "confidence": 11, "reviewed": 10, "checksum": 0}
    rows = ([bead.ancient.strip(), bead.modern.strip(), bead.confidence, *_marks(bead)] for bead in beads)
    write_workbook(path, widths, rows)
    with zipfile.ZipFile(path, "a") as archive:
        archive.comment = BLANK_SEAL.encode()


def _is_pair(bead: Bead) -> bool:
    return bool(bead.ancient.strip() and bead.modern.strip())


def rows_left_out(beads: Sequence[Bead], suffix: str) -> int:
    return len(beads) - sum(map(_is_pair, beads)) if suffix == ".tmx" else 0


def _write_tmx(beads: Sequence[Bead], file: TextIO) -> None:
    """Pairs only: a translation unit needs both languages."""
    file.write(
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="hf_ancient" creationtoolversion="{__version__}" segtype="sentence" '
        'o-tmf="hf_ancient" adminlang="en" srclang="lzh" datatype="plaintext"/>\n<body>\n'
    )
    for bead, record in zip(beads, _records(beads), strict=True):
        if _is_pair(bead):
            known = (name for name in ("confidence", "reviewed") if record.get(name) is not None)
            properties = "".join(f'<prop type="x-{name}">{str(record[name]).lower()}</prop>' for name in known)
            variants = "".join(
                f'<tuv xml:lang="{language}"><seg>{markup_text(text.strip())}</seg></tuv>'
                for language, text in (("lzh", bead.ancient), ("zh", bead.modern))
            )
            file.write(f"<tu>{properties}{variants}</tu>\n")
    file.write(f"</body>\n</tmx>\n<!-- {BLANK_SEAL} -->\n")


def _write_page(beads: Sequence[Bead], file: TextIO) -> None:
    write_review_page(beads, file)
    file.write(f"<!-- {BLANK_SEAL} -->\n")


def _write_parquet(beads: Sequence[Bead], path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = [pa.string()] * 2 + [pa.list_(pa.int64())] * 4 + [pa.float64()]
    marks = [("reviewed", pa.bool_())] * _is_under_review(beads)
    schema = pa.schema([*zip(Bead.__dataclass_fields__, types, strict=True), *marks])
    with pq.ParquetWriter(path, schema) as writer:
        writer.write_table(pa.Table.from_pylist(_records(beads), schema))
        writer.add_key_value_metadata({"hf_ancient": BLANK_SEAL})


_TEXT_WRITERS: dict[str, Callable[[Sequence[Bead], TextIO], None]] = {
    ".jsonl": _write_json_lines,
    ".tsv": partial(_write_table, separator="\t"),
    ".csv": partial(_write_table, separator=","),
    ".tmx": _write_tmx,
    ".html": _write_page,
}
_FILE_WRITERS = {".parquet": _write_parquet, ".xlsx": _write_workbook}
EXPORT_SUFFIXES = (*_TEXT_WRITERS, *_FILE_WRITERS)


def export_suffix(path: Path | None) -> str:
    suffix = path.suffix.lower() if path and path.suffix else ".jsonl"
    if suffix not in EXPORT_SUFFIXES:
        raise InputError(f"{path}: the extension names no format; end it in one of {', '.join(EXPORT_SUFFIXES)}")
    return suffix


def write_beads(beads: Sequence[Bead], path: Path | None, quietly: bool = False) -> None:
    """Without a path, JSON Lines go to standard output."""
    suffix = export_suffix(path)
    if not quietly and (count := rows_left_out(beads, suffix)):
        warnings.warn(f"{path}: TMX holds only pairs, so it leaves out {counted(count, 'unmatched row')}", stacklevel=2)
    content = _content(beads, suffix)
    if path is None:
        sys.stdout.writelines(line.decode() for line in content.splitlines(keepends=True))
        return
    check_replaceable(path, content, suffix)
    with replacing(path) as unfinished:
        unfinished.write_bytes(content)


def _content(beads: Sequence[Bead], suffix: str) -> bytes:
    if suffix in _FILE_WRITERS:
        with TemporaryDirectory() as folder:
            path = Path(folder, f"export{suffix}")
            _FILE_WRITERS[suffix](beads, path)
            content = path.read_bytes()
    else:
        text = io.StringIO(newline="")
        _TEXT_WRITERS[suffix](beads, text)
        content = text.getvalue().encode()
    # A review is someone's work from the start, so its seal stays blank.
    return content if _is_under_review(beads) else sealed(content) or content
