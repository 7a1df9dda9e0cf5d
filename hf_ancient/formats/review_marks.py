"""How an exported alignment says which of its rows a person has reviewed."""

import re
import zlib
from typing import Any

_YES = {"true", "yes", "y", "1", "1.0", "x", "ok", "是", "对", "✓", "✔", "√", "wahr", "vrai"}
_GUARDED_FORMULA = re.compile("^'(?=[=+@＝＋－＠-])")


def checksum(ancient: str, modern: str) -> str:
    """A table has one in each row, to show which rows were corrected in a spreadsheet. The letter keeps it text."""
    cells = ("".join(unguarded(text.strip()).split()) for text in (ancient, modern))
    return f"c{zlib.crc32(chr(9).join(cells).encode()):08x}"


def unguarded(cell: str) -> str:
    """Without the apostrophe of `spreadsheet_cell`."""
    return _GUARDED_FORMULA.sub("", cell)


def is_reviewed(record: dict[str, Any], ancient: str, modern: str) -> bool | None:
    """None if the record is no row of an alignment."""
    # A user's own passages may have a field of that name too.
    if "reviewed" not in record or record.keys().isdisjoint(("confidence", "checksum", "lzh")):
        return None
    is_corrected = "checksum" in record and str(record["checksum"]).strip() != checksum(ancient, modern)
    return is_corrected or str(record["reviewed"]).strip().lower() in _YES
