"""The chapters of an e-book, in reading order."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from html import escape
from pathlib import Path
from urllib.parse import unquote

from lxml import etree, html

from ..errors import InputError
from .extraction import Extraction, Reason, check_elements
from .web_pages import parse_page

_MAX_CHAPTER_BYTES = 50_000_000
# HTML has no such sections, and would take one for a comment.
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


def epub_chapters(path: Path, extraction: Extraction) -> Iterator[tuple[str, str]]:
    """Each one's HTML and its name. The table of contents is left out."""
    with zipfile.ZipFile(path) as book:
        locks = "META-INF/encryption.xml"
        locked = parse_page(_as_html(book, locks)).xpath("//@uri") if locks in book.namelist() else []
        encrypted = set(map(unquote, locked))
        package = _elements(book, "META-INF/container.xml", "rootfile")[0]["full-path"]
        items = {item.get("id"): item for item in _elements(book, package, "item")}
        spine = dict.fromkeys(entry["idref"] for entry in _elements(book, package, "itemref"))
        if missing := [identifier for identifier in spine if identifier not in items]:
            raise InputError(f"its list of files lacks the chapter {missing[0]!r}; save the book again")
        for identifier in spine | items:
            item = items[identifier]
            name = posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(item.get("href", ""))))
            kind, is_contents = item.get("media-type", ""), "nav" in item.get("properties", "").split()
            if identifier not in spine:
                if "html" in kind and not is_contents and name in book.namelist() and name not in encrypted:
                    _leave_out(_as_html(book, name), Reason.UNLISTED, extraction)
            elif name in encrypted:
                raise InputError("the book is encrypted (DRM); give a copy that is not")
            elif kind.startswith("image/"):
                extraction.picture("", is_large=True)
            elif is_contents:
                _leave_out(_as_html(book, name), Reason.FURNITURE, extraction)
            else:
                yield _as_html(book, name), name


def _leave_out(markup: str, reason: Reason, extraction: Extraction) -> None:
    extraction.leave_out(reason, "".join(parse_page(markup).itertext()))
    extraction.compare(0)


def _elements(book: zipfile.ZipFile, name: str, tag: str) -> list[dict[str, str]]:
    root = parse_page(_as_html(book, name))
    return [dict(element.attrib) for element in root.iter() if element.tag.rpartition(":")[2] == tag]


def _as_html(book: zipfile.ZipFile, name: str) -> str:
    """XML's recovery drops text without a word, so what isn't well formed is left for the HTML parser to mend."""
    if book.getinfo(name).file_size > _MAX_CHAPTER_BYTES:
        raise InputError(f"{name} unpacks to more than the limit of {_MAX_CHAPTER_BYTES // 10**6} MB; split it")
    content = book.read(name)
    check_elements(content.count(b"<") - content.count(b"</"))
    parser = etree.XMLParser(recover=True, resolve_entities="internal", huge_tree=True)
    root = etree.fromstring(content, parser) if content.strip() else None
    if root is not None and not parser.error_log:
        html.xhtml_to_html(root)
        return html.tostring(root, encoding="unicode")
    encoding = "utf-8" if root is None else root.getroottree().docinfo.encoding
    try:
        markup = content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(f"{name} isn't the {encoding} text that it says it is; save the book again") from error
    return _CDATA.sub(lambda section: escape(section[1]), markup)
