"""Reading a text of any length a part at a time."""

import re
from collections.abc import Iterable, Iterator

# Enough to sort into even batches, and memory stays flat.
CHUNK_CHARACTERS = 50_000
# A chunk grows to so many times its size while it waits for a good place to end.
_PATIENCE = 4
# TEI's line marks and readings end lines in mid-sentence.
_ENDS_WELL = re.compile(r"(?:^|(?:[。！？.!?]|(?<!lem|rdg|app|lb/)(?<!\"/)>)[”’」』\"]*)¶?\s*$")
_CODE_EDGE = re.compile(r"^```|</?(?:script|style|teiHeader)\b|<!--|-->", re.IGNORECASE)


def chunks(lines: Iterable[str], most_lines: int) -> Iterator[list[str]]:
    """A chunk ends with a sentence and outside any block of code, if it can. With `most_lines` 1, no line waits."""
    chunk: list[str] = []
    size, in_code = 0, False
    for line in lines:
        chunk.append(line)
        size += len(line)
        for edge in _CODE_EDGE.findall(line):
            in_code = not in_code if edge == "```" else edge[1] not in "/-"
        fullness = max(size / CHUNK_CHARACTERS, len(chunk) / most_lines)
        if (
            most_lines == 1
            or fullness >= _PATIENCE
            or (fullness >= 1 and not in_code and _ENDS_WELL.search(line[-12:]))
        ):
            yield chunk
            chunk, size, in_code = [], 0, False
    if chunk:
        yield chunk
