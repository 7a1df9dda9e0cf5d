"""The text of a Word file, an e-book, a web page, Markdown, a PDF or a plain file. Spans point into this text."""

import posixpath
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..errors import InputError
from ..extras import import_extra
from .archives import check_archive
from .files import check_length, format_suffix, read_text
from .leaving_out import LeftOut
from .pdf import pdf_text
from .stored import opening
from .web_pages import page_text

_PAGES, _MARKDOWN = (".html", ".htm", ".xhtml"), (".md", ".markdown")
# Without a reader, these are no text at all.
BINARY_SUFFIXES = (".docx", ".epub", ".pdf", ".doc", ".rtf", ".odt", ".wps", ".mobi")
MARKUP_SUFFIXES = (*_PAGES, *_MARKDOWN)
DOCUMENT_SUFFIXES = (".txt", ".text", *MARKUP_SUFFIXES, *BINARY_SUFFIXES)
# A saved page is mostly markup.
_MARKUP_CHARACTERS = 50_000_000
_FRONT_MATTER = re.compile(r"\A---\r?\n\w+:(?s:.{0,5000}?)\n---\r?\n")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Phonetic guides, text that a tracked change moved away, and a text box's second copy.
_UNSEEN_IN_WORD = {"rt", "moveFrom", "Fallback", "pPr"}
_WORD_BREAKS = {f"{_WORD}p": "\n", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}tab": "\t"}


def read_document(path: Path, encoding: str, limit: int, left_out: LeftOut = LeftOut()) -> str:  # noqa: B008
    """`encoding` is that of a text file or a web page; the other formats state their own."""
    suffix = format_suffix(path)
    if suffix in BINARY_SUFFIXES:
        text = _binary_text(path, suffix, limit, left_out.selectors)
    elif suffix in MARKUP_SUFFIXES:
        markup = read_text(path, encoding, _MARKUP_CHARACTERS)
        text = _shown(path, _rendered(markup) if suffix in _MARKDOWN else markup, left_out.selectors)
    else:
        text = read_text(path, encoding, limit)
    check_length(len(text), path, limit)
    text = left_out.from_text(text)
    if not text.strip():
        raise InputError(f"{path}: no text is in it{', or none is left' * (left_out != LeftOut())}; give another file")
    return text


def _binary_text(path: Path, suffix: str, limit: int, selectors: Sequence[str]) -> str:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file; check the path")
    if suffix == ".pdf":
        with opening(path, "remove any password, or save it again"):
            return pdf_text(path, limit)
    if suffix not in (".docx", ".epub"):
        raise InputError(f"{path}: {suffix} files aren't read; save it as .docx, .epub or text")
    check_archive(path, "Word file" if suffix == ".docx" else "EPUB")
    with opening(path, "save it again"):
        if suffix == ".docx":
            return "".join(_word_pieces(import_extra("docx", "documents").Document(str(path)).element.body))
        text = ""
        for chapter in _epub_chapters(path):
            text += _shown(path, chapter, selectors)
            check_length(len(text), path, limit)
        return text


def _shown(path: Path, markup: str, selectors: Sequence[str]) -> str:
    try:
        return page_text(markup, selectors)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _rendered(markdown: str) -> str:
    parser = import_extra("markdown_it", "documents").MarkdownIt("commonmark", {"breaks": True}).enable("table")
    # CommonMark doesn't close emphasis between a Chinese mark and a character, as in **曰：**善.
    return parser.render(_FRONT_MATTER.sub("", markdown)).replace("**", "")


def _word_pieces(element: Any) -> Iterator[str]:
    """python-docx's own `text` loses tracked insertions, text boxes, and words that have a phonetic guide."""
    if element.tag == f"{_WORD}t":
        yield element.text or ""
    elif str(element.tag).rpartition("}")[2] not in _UNSEEN_IN_WORD:
        for child in element:
            yield from _word_pieces(child)
        yield _WORD_BREAKS.get(element.tag, "")


def _epub_chapters(path: Path) -> Iterator[str]:
    """In reading order, without the table of contents."""
    from lxml import etree, html

    with zipfile.ZipFile(path) as book:

        def parse(name: str) -> Any:
            parser = etree.XMLParser(recover=True, resolve_entities=False, huge_tree=True)
            return etree.fromstring(book.read(name), parser)

        locked = parse("META-INF/encryption.xml") if "META-INF/encryption.xml" in book.namelist() else None
        encrypted = {unquote(uri) for uri in locked.xpath("//@URI")} if locked is not None else set()
        package_name = parse("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = parse(package_name)
        items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
        for identifier in dict.fromkeys(entry.get("idref") for entry in package.iterfind(".//{*}itemref")):
            item = items[identifier]
            name = posixpath.normpath(posixpath.join(posixpath.dirname(package_name), unquote(item.get("href"))))
            if name in encrypted:
                raise InputError(f"{path}: the book is encrypted (DRM); give a copy that is not")
            if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split():
                # As XML first: read as HTML, an empty <title/> would swallow the chapter.
                html.xhtml_to_html(root := parse(name))
                yield html.tostring(root, encoding="unicode")
