"""CSV and TSV as people save them: any common separator, a title above the header, empty rows."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import format_suffix, open_text

_SEPARATORS = ",\t;|，"
_HEADER_SEARCH_LINES = 50


def field_key(name: Any) -> str:
    return str(name).strip(" \t\r\n\ufeff\xa0\u3000").casefold()


def read_table(path: Path, wanted: Sequence[tuple[str, str]], encoding: str) -> Iterator[dict[str, str]]:
    """The rows under the first line that names one of the `wanted` pairs of columns.

    Columns named by number, from 1, mean that there is no header.
    """
    csv.field_size_limit(2**31 - 1)  # A cell may hold a chapter.
    separator, skipped, header = _find_header(path, wanted, encoding)
    quoted = separator != "\t" or _quotes_its_cells(path, encoding, skipped, len(header))
    for line, row in _rows(path, encoding, separator, skipped, quoted):
        if any(cell.strip() for cell in row[len(header) :]):
            raise InputError(
                f"{path}, line {line}: {len(row)} cells under {len(header)} columns; "
                f"put quotes round cells that contain {separator!r}"
            )
        if [field_key(cell) for cell in row[: len(header)]] != header:
            yield dict(zip(header, row, strict=False))


def _quotes_its_cells(path: Path, encoding: str, skipped: int, width: int) -> bool:
    """Spreadsheets quote tab-separated cells. Most programs don't, and a cell may then open with a quote."""
    try:
        quoted, plain = (
            Counter(len(row) for _, row in _rows(path, encoding, "\t", skipped, way)) for way in (True, False)
        )
    except InputError:
        return False
    # Where every line is a whole row, a quote that reaches into the next line is just a character.
    return quoted == plain or (set(plain) != {width} and min(quoted, default=0) >= min(plain, default=0))


def _find_header(path: Path, wanted: Sequence[tuple[str, str]], encoding: str) -> tuple[str, int, list[str]]:
    """The separator, the number of lines before the data, and the column names."""
    with open_text(path, encoding) as file:
        lines = list(islice(file, _HEADER_SEARCH_LINES))
    if not any(line.strip() for line in lines):
        raise InputError(f"{path}: the file is empty; give one with text in it")
    numbered = all(name.isdecimal() for name in wanted[0])
    separators = "\t" + _SEPARATORS if format_suffix(path) == ".tsv" else _SEPARATORS
    for number, line in enumerate(lines):
        for separator in separators:
            cells = [
                field_key(cell) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            ]
            names = [str(column + 1) for column in range(len(cells))] if numbered else cells
            for pair in (pair for pair in wanted if set(pair) <= set(names)):
                if repeated := [name for name in pair if names.count(name) > 1]:
                    raise InputError(f"{path}: two columns are called {repeated[0]!r}; rename one")
                return separator, number + (not numbered), names
    first = next(line for line in lines if line.strip()).strip()[:60]
    raise InputError(
        f"{path}: no header names the columns {' and '.join(wanted[0])} (the file starts {first!r}); "
        "name or number them with --source and --target"
    )


def _rows(path: Path, encoding: str, separator: str, skipped: int, quoted: bool) -> Iterator[tuple[int, list[str]]]:
    with open_text(path, encoding) as file:
        reader = csv.reader(
            islice(file, skipped, None),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        try:
            for row in reader:
                if any(cell.strip() for cell in row):
                    yield skipped + reader.line_num, row
        except csv.Error as error:
            raise InputError(
                f"{path}, line {skipped + reader.line_num}: a quoted cell is broken ({error}); "
                'close it, and double any " inside'
            ) from error
