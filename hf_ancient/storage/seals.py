"""A digest inside an export, which shows whether anyone has changed the file since it was written."""

import hashlib
import re

BLANK_SEAL = "seal-" + "0" * 16
# JSON Lines has no comments, and a field in one row would upset its readers. So there the bits are spaces and tabs.
BLANK_JSON_SEAL = " " * 64
_SEAL = re.compile(rb"(?<=seal-)[0-9a-f]{16}|[ \t]{64}(?=\n\Z)")
_AS_WHITE_SPACE = str.maketrans("01", " \t")
# The first row, header or title of an export that is text.
_EXPORT_START = re.compile(rb'ancient_ids|creationtool="hf_ancient"|Alignment review</title>')


def sealed(content: bytes) -> bytes | None:
    """With its last seal made right for all the rest. None if it has none."""
    places = list(_SEAL.finditer(content))
    if not places:
        return None
    before, after = content[: places[-1].start()], content[places[-1].end() :]
    digest = hashlib.blake2b(before + after, digest_size=8).hexdigest()
    if places[-1][0].isspace():
        digest = f"{int(digest, 16):064b}".translate(_AS_WHITE_SPACE)
    return before + digest.encode() + after


def is_text_export(content: bytes) -> bool:
    return bool(_EXPORT_START.search(content))
