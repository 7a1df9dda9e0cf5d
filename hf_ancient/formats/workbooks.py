"""Excel workbooks."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from .archives import check_archive
from .stored import opening
from .tables import HEADER_SEARCH_LINES, column_names, field_key, no_header_error

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")


def _cell_text(value: Any) -> str:
    from openpyxl.utils.escape import unescape

    return "" if value is None else unescape(value) if isinstance(value, str) else str(value)


def sheet_rows(path: Path) -> Iterator[tuple[str, int, list[str]]]:
    """The sheet, number and cells of each row that has any text. A formula gives its last result."""
    import openpyxl

    check_archive(path, "Excel workbook")
    with opening(path, "save it again as an Excel workbook"):
        # It warns of styles and extensions that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        with closing(book):
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs state them wrongly.
                for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                    if "".join(cells := list(map(_cell_text, row))).strip():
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
                yield from (dict(zip(header, cells, strict=False)) for cells in body)
    if not first:
        raise InputError(f"{path}: the workbook is empty; give one with text in it")
    if not has_header:
        raise no_header_error(path, wanted, first)
