"""How an exported alignment says which of its rows a person has reviewed."""

import re
import zlib
from typing import Any

_YES = {"true", "yes", "y", "1", "1.0", "x", "ok", "是", "对", "✓", "✔", "√", "wahr", "vrai"}
_MOST_TRIMMED = 8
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
    # A user's own passages may have a field called `reviewed` or `confidence` too.
    is_marked = "reviewed" in record and not record.keys().isdisjoint(("confidence", "checksum", "lzh"))
    if not (is_marked or {"ancient_ids", "modern_ids"} <= record.keys() or record.get("creationtool") == "hf_ancient"):
        return None
    if "checksum" in record:
        is_corrected = not str(record["checksum"]).strip().startswith(checksum(ancient, modern))
    else:
        is_corrected = not is_marked and not (_fits(record, "ancient", ancient) and _fits(record, "modern", modern))
    return is_corrected or str(record.get("reviewed")).strip().lower() in _YES


def _fits(record: dict[str, Any], side: str, text: str) -> bool:
    """Whether the text is as long as the row's span says, if it has one."""
    try:
        start, end = record.get(f"{side}_span") or (record[f"{side}_start"], record[f"{side}_end"])
        missing = int(end) - int(start) - len(unguarded(text))
    except (KeyError, TypeError, ValueError):
        return True
    # A table's cells are trimmed of their indent and line ends, and a blank side is read as empty.
    return 0 <= missing <= (0 if text and f"{side}_span" in record else _MOST_TRIMMED)
