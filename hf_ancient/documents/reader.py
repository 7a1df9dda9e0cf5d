"""The text of a Word file, an e-book, a web page, Markdown, a PDF or a plain file. Spans point into this text."""

import logging
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..storage.files import check_length, format_suffix, read_text
from ..storage.stored import opening
from .archives import check_archive
from .epub import epub_chapters
from .extraction import Extraction
from .leaving_out import LeftOut
from .markdown import rendered
from .pdf import pdf_text
from .web_pages import PageReader
from .word import read_word

logger = logging.getLogger(__name__)
_PAGES, _MARKDOWN = (".html", ".htm", ".xhtml"), (".md", ".markdown")
# Without a reader, these are no text at all.
BINARY_SUFFIXES = (".docx", ".epub", ".pdf", ".doc", ".rtf", ".odt", ".wps", ".mobi")
MARKUP_SUFFIXES = (*_PAGES, *_MARKDOWN)
DOCUMENT_SUFFIXES = (".txt", ".text", *MARKUP_SUFFIXES, *BINARY_SUFFIXES)
# A saved page is mostly markup.
_MARKUP_CHARACTERS = 50_000_000


def read_document(path: Path, encoding: str, limit: int, left_out: LeftOut = LeftOut()) -> str:  # noqa: B008
    """`encoding` is that of a text file or a web page; the other formats state their own."""
    suffix = format_suffix(path)
    if suffix in BINARY_SUFFIXES and not path.is_file():
        raise InputError(f"{path}: there is no such file; check the path")
    if suffix == ".pdf":
        with opening(path, "remove any password, or save it again"):
            text = pdf_text(path, limit)
    elif suffix in (".docx", ".epub", *MARKUP_SUFFIXES):
        text = _extracted(path, encoding, limit, left_out.selectors)
    elif suffix in BINARY_SUFFIXES:
        raise InputError(f"{path}: {suffix} files aren't read; save it as .docx, .epub or text")
    else:
        text = read_text(path, encoding, limit)
    check_length(len(text), path, limit)
    text = left_out.from_text(text)
    if not text.strip():
        cause = "no text is in it" if left_out == LeftOut() else "no text is in it, or none is left"
        raise InputError(f"{path}: {cause}; give another file")
    return text


def _extracted(path: Path, encoding: str, limit: int, selectors: Sequence[str]) -> str:
    suffix, extraction, markup = format_suffix(path), Extraction(), ""
    pages = PageReader(extraction, selectors)
    if suffix in MARKUP_SUFFIXES:
        markup = read_text(path, encoding, _MARKUP_CHARACTERS)
    else:
        check_archive(path, "Word file" if suffix == ".docx" else "EPUB")
    with opening(path, "save it again"):
        try:
            if suffix == ".docx":
                read_word(path, extraction)
            elif suffix == ".epub":
                for chapter, name in epub_chapters(path, extraction):
                    pages.read(chapter, name)
                    if extraction.length > limit:
                        break
            else:
                pages.read(rendered(markup, extraction) if suffix in _MARKDOWN else markup)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    check_length(extraction.length, path, limit)
    if summary := extraction.summary():
        logger.info("%s: %s", path, summary)
    return extraction.text if suffix == ".docx" else pages.text
