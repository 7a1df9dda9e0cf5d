"""CSV and TSV as people save them: any common separator, a title above the header, empty rows."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..storage.files import MAX_LINE, format_suffix, open_text

_SEPARATORS = ",\t;|，"
HEADER_SEARCH_LINES = 50


@lru_cache(maxsize=256, typed=True)
def field_key(name: Any) -> str:
    return str(name).strip(" \t\r\n\ufeff\xa0\u3000").casefold()


def read_table(path: Path, wanted: Sequence[tuple[str, str]], encoding: str) -> Iterator[dict[str, str]]:
    """The rows under the first line that names one of the `wanted` pairs of columns.

    Columns named by number, from 1, mean that there is no header.
    """
    csv.field_size_limit(MAX_LINE)  # A cell may hold a chapter.
    separator, skipped, header = _find_header(path, wanted, encoding)
    quoted = separator != "\t" or _quotes_its_cells(path, encoding, skipped, len(header))
    for line, row in _rows(path, encoding, separator, skipped, quoted):
        if any(cell.strip() for cell in row[len(header) :]):
            raise InputError(
                f"{path}, line {line}: {len(row)} cells under {len(header)} columns; "
                f"put quotes round cells that contain {separator!r}"
            )
        if [field_key(cell) for cell in row[: len(header)]] != header:
            yield dict(zip_longest(header, row[: len(header)], fillvalue=""))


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


def column_names(cells: Sequence[str], wanted: Sequence[tuple[str, str]], path: Path) -> list[str] | None:
    """If the row is the header or, for columns named by number, the first with all of them."""
    numbered = all(name.isdecimal() for name in wanted[0])
    names = [str(column + 1) for column in range(len(cells))] if numbered else list(map(field_key, cells))
    for pair in (pair for pair in wanted if set(pair) <= set(names)):
        if repeated := [name for name in pair if names.count(name) > 1]:
            raise InputError(f"{path}: two columns are called {repeated[0]!r}; rename one")
        return names
    return None


def no_header_error(path: Path, wanted: Sequence[tuple[str, str]], first_line: str) -> InputError:
    return InputError(
        f"{path}: no header names the columns {' and '.join(wanted[0])} (the file starts {first_line.strip()[:60]!r}); "
        "name or number them with --source and --target"
    )


def _first_lines(path: Path, encoding: str) -> list[str]:
    with open_text(path, encoding) as file:
        lines = list(islice(file, HEADER_SEARCH_LINES))
    if not any(line.strip() for line in lines):
        raise InputError(f"{path}: the file is empty; give one with text in it")
    return lines


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _likeliest_separator(lines: Sequence[str], separators: str) -> str:
    """With no header to go by: the one that parts the most lines evenly. A tab is never there by chance."""

    def evenness(separator: str) -> float:
        widths = Counter(width for line in lines if (width := len(_cells(line, separator))) > 1)
        return max(widths.values(), default=0) * (len(lines) + 1 if separator == "\t" else 1)

    return max(separators, key=evenness)


def read_rows(path: Path, encoding: str, other_separators: str = "") -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of every row that has any text."""
    lines = _first_lines(path, encoding)
    separator = _likeliest_separator(lines, _SEPARATORS[:-1] + other_separators + _SEPARATORS[-1])
    width = max(len(_cells(line, separator)) for line in lines)
    return _rows(path, encoding, separator, 0, separator != "\t" or _quotes_its_cells(path, encoding, 0, width))


def _find_header(path: Path, wanted: Sequence[tuple[str, str]], encoding: str) -> tuple[str, int, list[str]]:
    """The separator, the number of lines before the data, and the column names."""
    lines = _first_lines(path, encoding)
    numbered = all(name.isdecimal() for name in wanted[0])
    separators = "\t" + _SEPARATORS if format_suffix(path) == ".tsv" else _SEPARATORS
    for number, line in enumerate(lines):
        for separator in _likeliest_separator(lines, separators) if numbered else separators:
            if names := column_names(_cells(line, separator), wanted, path):
                return separator, number + (not numbered), names
    raise no_header_error(path, wanted, next(line for line in lines if line.strip()))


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
