"""The text layer of a PDF, as paragraphs."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ..errors import InputError
from ..extras import import_extra
from ..storage.files import check_length
from ..text.wrapping import wrapped_lines

_PAGE_NUMBER = re.compile(r"[\s第页頁共/·•—–-]*\d[\d\s第页頁共/·•—–-]*")
_DIGITS = re.compile(r"[\d\s]+")
# A scan may carry a stamp or a page number as text.
_FEWEST_LETTERS, _REPEATS_OF_A_HEAD = 5, 3


def pdf_text(path: Path, limit: int) -> str:
    read = list(_pages(path, limit))
    pages = _without_furniture([lines for lines, _ in read])
    is_bare = [sum(map(str.isalpha, "".join(lines))) < _FEWEST_LETTERS for lines in pages]
    scanned = [number for number, (_, has_image) in enumerate(read, 1) if has_image and is_bare[number - 1]]
    if not any(pages) or (scanned and all(is_bare)):
        raise InputError(f"{path}: this PDF has no text layer, so it is probably scanned; run OCR on it first")
    if scanned:
        warnings.warn(
            f"{path}: not read, as scanned or only pictures: {len(scanned)} of {len(pages)} pages, "
            f"first page {scanned[0]}",
            stacklevel=2,
        )
    lines = [line for page in pages for line in page]
    wrapped = set(wrapped_lines(lines))
    return "".join(line + "\n" * (index not in wrapped) for index, line in enumerate(lines))


def _pages(path: Path, limit: int) -> Iterator[tuple[list[str], bool]]:
    """Each page's lines, and whether it has a picture."""
    pdfium, length = import_extra("pypdfium2", "documents"), 0
    with closing(pdfium.PdfDocument(path)) as document:
        for page in document:
            with closing(page):
                # PDFium writes a hyphen at a line's end as U+FFFE.
                text = page.get_textpage().get_text_range().replace("\ufffe", "")
                has_image = any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
            yield [line.rstrip() for line in text.splitlines() if line.strip()], has_image
            check_length(length := length + len(text), path, limit)


def _without_furniture(pages: list[list[str]]) -> list[list[str]]:
    """Page numbers, and running heads and feet."""
    edges = Counter(
        wording for lines in pages for wording in {_DIGITS.sub("", line) for line in lines[:2] + lines[-2:]}
    )

    def is_furniture(line: str) -> bool:
        is_repeated = edges[_DIGITS.sub("", line)] >= _REPEATS_OF_A_HEAD and not set("。？！，：") & set(line)
        return is_repeated or bool(_PAGE_NUMBER.fullmatch(line))

    return [
        [line for at, line in enumerate(lines) if 2 <= at < len(lines) - 2 or not is_furniture(line)] for lines in pages
    ]
