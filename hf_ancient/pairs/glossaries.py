"""A glossary: a table of words, and how each must be rendered."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..errors import InputError
from ..storage.files import format_suffix
from ..text.script import fold
from .tables import field_key, read_rows
from .workbooks import WORKBOOK_SUFFIXES, sheet_rows

# What a header may call the two columns.
_WORD = "word words term terms source ancient classical original lzh 原文 文言 文言文 古文 词 词语 术语 原词"
_RENDERING = "rendering renderings translation target modern meaning gloss zh 译文 译法 白话 释义 翻译 现代汉语"


def _header_columns(cells: list[str]) -> tuple[int, int] | None:
    names = [fold(field_key(cell)) for cell in cells]
    word, rendering = ([at for at, name in enumerate(names) if name in kind.split()] for kind in (_WORD, _RENDERING))
    return (word[0], rendering[0]) if word and rendering else None


def _entries(rows: list[tuple[str, list[str]]]) -> Iterator[tuple[str, str, str]]:
    """One table's, each with its place. Rows of one cell above them are a title."""
    filled = [[at for at, cell in enumerate(cells) if cell.strip()] for _, cells in rows]
    start = next((index for index, columns in enumerate(filled) if len(columns) > 1), len(rows))
    headers = (index for index, (_, cells) in enumerate(rows) if _header_columns(cells))
    columns = None
    for place, cells in rows[next(headers, start) :]:
        if header := _header_columns(cells):
            columns = header
            continue
        used = [at for at, cell in enumerate(cells) if cell.strip()]
        if not columns and len(used) > 2:
            raise InputError(
                f"{place}: it has {len(used)} cells; keep two columns, or head two of them word and rendering"
            )
        word, rendering = (cells[at].strip() if at < len(cells) else "" for at in columns or [*used, len(cells)][:2])
        if not (word and rendering):
            raise InputError(f"{place}: {word or rendering!r} stands alone; give the word and its rendering")
        yield place, word, rendering


def read_glossary(path: Path, encoding: str = "utf-8") -> dict[str, str]:
    if format_suffix(path) in WORKBOOK_SUFFIXES:
        sheets = groupby(sheet_rows(path), lambda row: row[0])
        tables = [[(f"{path}, {sheet}, row {number}", cells) for sheet, number, cells in rows] for _, rows in sheets]
    else:
        tables = [[(f"{path}, line {number}", cells) for number, cells in read_rows(path, encoding, "=：")]]
    glossary: dict[str, str] = {}
    for place, word, rendering in (entry for table in tables for entry in _entries(table)):
        if glossary.setdefault(word, rendering) != rendering:
            raise InputError(f"{place}: {word!r} is already rendered as {glossary[word]!r}; keep one of the two")
    if not glossary:
        raise InputError(f"{path}: there is no word with its rendering; give two columns, parted by a tab or a comma")
    return glossary
