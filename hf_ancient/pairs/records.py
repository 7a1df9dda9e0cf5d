"""Records with two text fields, from JSON, JSON Lines, CSV, TSV, Parquet, a workbook or TMX."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import ijson

from ..errors import InputError
from ..storage.files import MAX_LINE, format_suffix, open_text
from ..text.languages import ANCIENT, MODERN
from .pair import Pair
from .review_marks import is_reviewed, unguarded
from .tables import field_key, read_table
from .tmx import read_tmx
from .workbooks import WORKBOOK_SUFFIXES, read_workbook

RECORD_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".parquet", *WORKBOOK_SUFFIXES, ".tmx")
MAX_DEPTH = 100
_NESTING = {"start_array": 1, "start_map": 1, "end_array": -1, "end_map": -1}
_DOCUMENT_FIELDS = ("document", "id", "chapter", "title")

FieldChoices = Sequence[tuple[str, str]]


def field_choices(source: str | None, target: str | None, languages: Sequence[str] | None = None) -> FieldChoices:
    """The pairs of field names to look for, best first."""
    usual = [(languages[0], languages[1])] if languages else []
    if not usual or usual == [(ANCIENT, MODERN)]:
        usual = [("ancient", "modern"), (ANCIENT, MODERN)]
    choices = [(field_key(source or first), field_key(target or second)) for first, second in usual]
    if choices[0][0] == choices[0][1]:
        raise InputError(f"--source and --target both name {choices[0][0]!r}; give two different fields")
    return choices


def read_records(
    path: Path, fields: FieldChoices, encoding: str = "utf-8", columns: Sequence[str] = ()
) -> Iterator[Pair]:
    """A side that is missing or blank comes back as ""."""
    return pairs_of_records(raw_records(path, fields, encoding), fields, path, columns)


def pairs_of_records(
    records: Iterable[Any], fields: FieldChoices, path: Path, columns: Sequence[str] = ()
) -> Iterator[Pair]:
    names: dict[str, None] = {}
    complete = False
    for number, raw in enumerate(records, 1):
        if not isinstance(raw, dict):
            raise InputError(f"{path}, record {number}: this is no object with named fields; write each as {{…}}")
        record = {field_key(name): value for name, value in raw.items()}
        if isinstance(record.get("translation"), dict):
            record |= {field_key(name): value for name, value in record.pop("translation").items()}
        if len(names) < 20:
            names.update(dict.fromkeys(record))
        sides = next((pair for pair in fields if pair[0] in record or pair[1] in record), fields[0])
        source, target = (_text(record.get(name), f"{path}, record {number}, {name}") for name in sides)
        complete = complete or bool(source and target)
        document = next((str(record[name]) for name in _DOCUMENT_FIELDS if record.get(name) not in (None, "")), "")
        origin, genre = (str(record.get(name) or "").strip() for name in ("origin", "genre"))
        terms = tuple(map(str, record["terms"])) if isinstance(record.get("terms"), list) else ()
        others = tuple(_as_text(record.get(field_key(name))) for name in columns)
        _check_characters("".join([*names, document, origin, genre, *terms, *others]), f"{path}, record {number}")
        reviewed = is_reviewed(record, source, target)
        if reviewed is not None and format_suffix(path) in (".csv", ".tsv"):
            source, target = unguarded(source), unguarded(target)
        confidence = 1.0 if reviewed else _chance(record)
        yield Pair(source, target, document.strip(), origin, confidence, genre.lower(), terms, others, reviewed)
    if not names:
        raise InputError(f"{path}: the file holds no records; give one with text in it")
    if not complete:
        raise InputError(
            f"{path}: no record has text in both {' and '.join(fields[0])} (its fields are {', '.join(names)}); "
            "name the right ones with --source and --target"
        )


def _text(value: Any, place: str) -> str:
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        value = "\n".join(value)
    if isinstance(value, dict | list):
        raise InputError(f"{place}: this is neither text nor a list of texts; name another field")
    if not isinstance(value, str) or value.isspace():
        return ""
    _check_characters(value, place)
    return value


def _as_text(value: Any) -> str:
    """A list has an item a line."""
    if isinstance(value, list):
        return "\n".join(map(_as_text, value))
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else "" if value is None else str(value)


def _check_characters(text: str, place: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{place}: half of a surrogate pair is no character; correct the \\u escape") from error


def _chance(record: dict[str, Any]) -> float | None:
    try:
        return float(str(record.get("confidence")).replace(",", "."))
    except ValueError:
        return None


def raw_records(path: Path, fields: FieldChoices, encoding: str) -> Iterator[Any]:
    suffix = format_suffix(path)
    if suffix in (".csv", ".tsv"):
        return read_table(path, fields, encoding)
    if suffix == ".parquet":
        return _parquet_records(path)
    if suffix in WORKBOOK_SUFFIXES:
        return read_workbook(path, fields)
    if suffix == ".tmx":
        return read_tmx(path)
    if suffix in RECORD_SUFFIXES:
        return _json_records(path, fields, encoding)
    cause = "the extension names no format that is read" if path.exists() else "there is no such file or folder"
    raise InputError(f"{path}: {cause}; give a file ending in one of {', '.join(RECORD_SUFFIXES)}")


def _parquet_records(path: Path) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        for batch in pq.ParquetFile(path).iter_batches(1000):
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path}: this is missing, cut short or not Parquet; check it or write it again") from error


def _json_records(path: Path, fields: FieldChoices, encoding: str) -> Iterator[Any]:
    """An array, an object a line, or one object, whatever the extension says."""
    with open_text(path, encoding) as file:
        start = file.read(4096)
        try:
            if start.lstrip().startswith("["):
                stream = _JsonStream(start, file, path)
                events = _shallow(ijson.basic_parse(stream, use_float=True), path)
                for record in ijson.items(ijson.parse(events), "item"):
                    stream.pending = 0
                    yield record
                return
            lines = enumerate(chain(_split_lines(start + file.readline()), file), 1)
            for number, line in lines:
                if line.strip() == "{":
                    line += "".join(rest for _, rest in lines)
                if line.strip(" \t\r\n\ufeff\x1a"):
                    yield from _unwrap(_parse(line, path, number), fields)
        except (ijson.JSONError, UnicodeEncodeError) as error:
            cause = re.split(r"\n|\\n", str(error))[0].removeprefix("b'")
            raise InputError(f"{path}: the JSON is broken or cut short ({cause}); mend or export it again") from error


class _JsonStream:
    """Text as the bytes that ijson wants. `pending` counts the characters since the last whole record."""

    def __init__(self, start: str, file: TextIO, path: Path) -> None:
        self._start, self._file, self._path, self.pending = start, file, path, 0

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        # ijson scans an unfinished string again with each piece, so the pieces grow with it.
        piece = self._start or self._file.read(max(size, min(self.pending, MAX_LINE // 10)))
        self._start, self.pending = "", self.pending + len(piece)
        if self.pending > MAX_LINE:
            raise InputError(f"{self._path}: a record has more than the limit of {MAX_LINE:,} characters; split it")
        return piece.encode()


def _shallow(events: Iterable[tuple[str, Any]], path: Path) -> Iterator[tuple[str, Any]]:
    """ijson keeps the path to each level, so its memory grows with the square of the depth."""
    depth = 0
    for event in events:
        depth += _NESTING.get(event[0], 0)
        if depth > MAX_DEPTH:
            raise InputError(f"{path}: the JSON is nested over {MAX_DEPTH} deep; give a list of flat records")
        yield event


def _split_lines(text: str) -> Iterator[str]:
    return iter(text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n"))


def _parse(text: str, path: Path, line: int) -> Any:
    try:
        return json.loads(text.lstrip("\ufeff"), strict=False)
    except (json.JSONDecodeError, RecursionError) as error:
        cause = getattr(error, "msg", "nested too deeply")
        raise InputError(f"{path}, from line {line}: the JSON is broken or cut short ({cause}); mend it") from error
    except ValueError as error:
        raise InputError(f"{path}, from line {line}: a number has too many digits; put it in quotes") from error


def _unwrap(value: Any, fields: FieldChoices) -> list[Any]:
    """Records may lie under a key, as in {"data": [...]}."""
    if isinstance(value, dict) and not set(map(field_key, value)) & set(chain(*fields)):
        lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
        if len(lists) == 1:
            return lists[0]
    return [value]
