"""Markdown, as the HTML that it stands for."""

import re

from ..errors import InputError
from ..extras import import_extra
from .extraction import Extraction, Reason, check_found, letters

MAX_LINES = 500_000
# The parser drops all that follows a deeper block. Each level of a list counts twice.
_MAX_NESTING = 100
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?:#.*\n|[ \t]*\n){0,20}[\w-]+:(?s:.{0,5000}?)\n(?:---|\.\.\.)[ \t]*\n")
# CommonMark has no footnotes: it would take a note for a link's address, and leave its number in the text.
_FOOTNOTE = re.compile(
    r"^(?:\[\^[^\[\]\s]+\]:|\[\d+\]: *[^\x00-\x7f]).*(?:\n+(?: {4}|\t).*)*|\[\^[^\[\]\s]+\]", re.MULTILINE
)


def rendered(markdown: str, extraction: Extraction) -> str:
    markdown = _FRONT_MATTER.sub("", re.sub("\r\n?", "\n", markdown))
    if markdown.count("\n") > MAX_LINES:
        raise InputError(f"it has more than the limit of {MAX_LINES:,} lines; split it into parts")
    notes = "".join(_FOOTNOTE.findall(markdown))
    extraction.leave_out(Reason.NOTES, notes)
    extraction.compare(letters(notes))
    markdown = _FOOTNOTE.sub("", markdown)

    options = {"breaks": True, "maxNesting": _MAX_NESTING, "inline_definitions": True}
    parser = import_extra("markdown_it", "documents").MarkdownIt("commonmark", options).enable("table")
    tokens, lines = parser.parse(markdown), markdown.split("\n")
    if any(token.level + token.nesting >= _MAX_NESTING for token in tokens):
        raise InputError(f"it nests lists or quotes past the limit of {_MAX_NESTING // 2 - 1} levels; flatten them")
    parsed = [token.content + token.info for token in tokens]
    parsed += [line for token in tokens if token.type == "definition" for line in lines[slice(*token.map)]]
    check_found(letters(markdown), sum(map(letters, parsed)))
    shown = [token for token in tokens if token.type != "definition"]
    # CommonMark doesn't close emphasis between a Chinese mark and a character, as in **曰：**善.
    return parser.renderer.render(shown, parser.options, {}).replace("**", "")
