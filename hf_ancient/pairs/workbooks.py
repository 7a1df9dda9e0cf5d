"""Excel workbooks."""

import io
import re
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import groupby, islice, zip_longest
from pathlib import Path
from typing import Any

from ..documents.archives import check_archive
from ..documents.extraction import MAX_ELEMENTS
from ..errors import InputError
from ..storage.stored import opening
from .tables import HEADER_SEARCH_LINES, column_names, field_key, no_header_error

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_MOST_ROWS, _LONGEST_CELL = 1_048_576, 32_767
MAX_COLUMNS = 1024
# Empty cells count, as the library makes one for each that a row skips. So does a row, as so many cells.
MAX_CELLS, _CELLS_FOR_A_ROW = 100_000_000, 16
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
# What XML can't hold is written as _x0001_, and so is the start of any text that looks like that.
_TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def _cell_text(value: Any) -> str:
    return "" if value is None else _ESCAPED.sub(lambda found: chr(int(found[1], 16)), str(value))


def sheet_rows(path: Path) -> Iterator[tuple[str, int, list[str]]]:
    """The sheet, number and cells of each row that has any text. A formula gives its last result."""
    import openpyxl

    # It is read a row at a time, so a file that is really large may have more elements than a document.
    check_archive(path, "Excel workbook", max(MAX_ELEMENTS, path.stat().st_size if path.is_file() else 0))
    spanned = 0
    with opening(path, "save it again as an Excel workbook"):
        # It warns of styles and extensions that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        with closing(book):
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs state them wrongly.
                for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                    spanned += max(len(row), _CELLS_FOR_A_ROW)
                    if number > _MOST_ROWS or spanned > MAX_CELLS or any(row[MAX_COLUMNS:]):
                        raise InputError(
                            f"{path}: the sheet {sheet.title} goes past the limit of {_MOST_ROWS:,} rows, "
                            f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells; copy the table into a new workbook"
                        )
                    if (
                        row.count(None) < len(row)
                        and "".join(cells := list(map(_cell_text, row[:MAX_COLUMNS]))).strip()
                    ):
                        yield sheet.title, number, cells


def read_workbook(path: Path, wanted: Sequence[tuple[str, str]]) -> Iterator[dict[str, str]]:
    """As `read_table`, from every sheet that has such a header."""
    first, has_header = "", False
    for _, rows in groupby(sheet_rows(path), lambda row: row[0]):
        for *_, cells in islice(rows, HEADER_SEARCH_LINES):
            first = first or " ".join(cells)
            if header := column_names(cells, wanted, path):
                has_header = True
                if wanted[0][0].isdecimal():
                    yield dict(zip(header, cells, strict=True))
                body = (cells for *_, cells in rows if list(map(field_key, cells)) != header)
                yield from (dict(zip_longest(header, cells[: len(header)], fillvalue="")) for cells in body)
    if not first:
        raise InputError(f"{path}: the workbook is empty; give one with text in it")
    if not has_header:
        raise no_header_error(path, wanted, first)


def write_workbook(path: Path, widths: dict[str, int], rows: Iterable[Sequence[Any]]) -> None:
    """`widths` has the header. A column of width 0 is hidden. No text becomes a formula, a number or a date."""
    import openpyxl
    from lxml.etree import SerialisationError
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    table = [[_escaped(value) if isinstance(value, str) else value for value in row] for row in (list(widths), *rows)]
    longest = max(len(value.encode("utf-16-le")) // 2 for row in table for value in row if isinstance(value, str))
    if len(table) > _MOST_ROWS or longest > _LONGEST_CELL:
        raise InputError(
            f"a workbook holds {_MOST_ROWS:,} rows, and {_LONGEST_CELL:,} characters in a cell; choose another format"
        )
    book = openpyxl.Workbook(write_only=True)
    sheet, wrapped = book.create_sheet("alignment"), Alignment(wrap_text=True, vertical="top")
    sheet.freeze_panes = "A2"
    for number, width in enumerate(widths.values(), 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width, column.hidden = width or 12, not width
    content = io.BytesIO()
    try:
        for row in table:
            cells = [WriteOnlyCell(sheet, value) for value in row]
            for cell in (cell for cell in cells if isinstance(cell.value, str)):
                cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
            sheet.append(cells)
        sheet.close()
    except (OSError, SerialisationError) as error:
        # The sheet goes through a temporary file. Left open, its writers would fail again when they are collected.
        for writer in (sheet._rows, sheet._writer):
            with suppress(Exception):
                writer.close()
        raise InputError(
            f"{tempfile.gettempdir()}: can't write the workbook's sheet ({error}); free some space"
        ) from error
    book.save(content)
    path.write_bytes(content.getvalue())


def _escaped(text: str) -> str:
    return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
