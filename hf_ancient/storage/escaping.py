"""Keeping users' text as text in JSON Lines, markup and spreadsheets."""

import html
import json
from typing import Any

# XML 1.0 can't hold these even as references, so they appear as their Unicode control pictures.
_FORBIDDEN = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
_FORBIDDEN |= dict.fromkeys((0xFFFE, 0xFFFF, *range(0xD800, 0xE000)), 0xFFFD)
# Some readers end a line at these.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).translate(_LINE_SEPARATORS) + "\n"


def xml_characters(text: str) -> str:
    return text.translate(_FORBIDDEN)


def markup_text(text: str) -> str:
    return html.escape(xml_characters(text)).replace("\r", "&#13;")


def spreadsheet_cell(text: str) -> str:
    """An apostrophe in front stops a spreadsheet from running the cell as a formula."""
    text = text.strip()
    return "'" + text if text.startswith(tuple("=+-@＝＋－＠")) else text
