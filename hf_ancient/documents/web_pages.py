"""The text that a browser would show of some HTML, a paragraph a line."""

import posixpath
import re
from collections.abc import Sequence
from urllib.parse import unquote

from lxml import etree
from lxml.etree import _Element as Element

from ..errors import InputError
from ..extras import import_extra
from .extraction import LARGEST_GLYPH, Extraction, Reason, check_elements, letters

_UNSEEN = {
    **dict.fromkeys(("title", "script", "style", "template", "noscript", "iframe", "svg"), Reason.CODE),
    **dict.fromkeys(("nav", "select", "button"), Reason.FURNITURE),
    **dict.fromkeys(("rt", "rp", "rtc"), Reason.GUIDES),
}
# libxml2 takes what follows one of these for its content.
_EMPTY = {"embed", "source", "track", "wbr", "bgsound", "keygen"}
_BLOCK = re.compile(
    "p|div|br|hr|h[1-6]|li|[uod]l|d[dt]|t[rdh]|table|section|article|blockquote|pre|header|footer|main|aside|center"
    "|(?:fig)?caption|figure|address|details|summary|form"
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
# As EPUB and ARIA call them, and the classes of Pandoc, Duokan and MediaWiki.
_NOTE_MARKS = {"noteref", "footnote-ref", "duokan-footnote"}
_NOTES = {"footnote", "footnotes", "endnote", "endnotes", "rearnote", "rearnotes", "duokan-footnote-content"}
# A line break in the source is a space, but not between Chinese characters.
_SOURCE_BREAK = re.compile(r"(?<=[^\x00-\xff])(?>[ \t]*)[\r\n][ \t\r\n]*(?=[^\x00-\xff])")
_SPACES = re.compile(r"[ \t\r\n\f]+")
# XHTML may close these in their start tags. Read as HTML, they would swallow the rest.
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)(?:\s[^<>]*)?/>", re.IGNORECASE)
# A browser reads on after these, and libxml2 doesn't.
_PAGE_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
# HTML lets a guide end where the next base begins.
_RUBY_BASE = re.compile(r"(?=<rb[\s>])", re.IGNORECASE)
_MARKUP = re.compile(
    r"""<!--.*?-->|(<!--.*)|</[^<>]*>|<[!?]?[a-zA-Z](?>=\s*(?:"[^"]*"|'[^']*')(?=[\s/>])|[^<>])*>""", re.DOTALL
)
_LAST_ELEMENT = "end-of-page"


def compile_selector(selector: str) -> etree.XPath:
    cssselect = import_extra("cssselect", "documents")
    try:
        return etree.XPath(cssselect.HTMLTranslator().css_to_xpath(selector))
    except (cssselect.SelectorError, etree.XPathError) as error:
        raise InputError(
            f"--leave-out {selector!r} is neither pairs of brackets, such as （）, nor a selector, such as span.note"
        ) from error


def parse_page(markup: str) -> Element:
    check_elements(markup.count("<") - markup.count("</"))
    markup = _PAGE_END.sub("", _SELF_CLOSED.sub(r"<\1></\1>", markup))
    markup = _RUBY_BASE.sub("</rt></rp>", markup)
    # Old pages never close their <font> tags, and so nest far deeper than the usual limit.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(f"{markup}<{_LAST_ELEMENT}>".encode(), parser)
    if root is None or root.find(f".//{_LAST_ELEMENT}") is None:
        fatal = parser.error_log.filter_from_fatals()
        cause = fatal[0].message.strip() if fatal else "a tag, quote or comment is never closed"
        raise InputError(f"the HTML can't be read to its end ({cause}); mend it, or save it as text")
    return root


def page_text(markup: str, selectors: Sequence[str] = ()) -> str:
    """Without the elements that match a CSS selector."""
    pages = PageReader(Extraction(), selectors)
    pages.read(markup)
    return pages.text


class PageReader:
    """Reads a page, or a book's pages in their order, as a note may be on a later page than its mark."""

    def __init__(self, extraction: Extraction, selectors: Sequence[str]) -> None:
        self.extraction = extraction
        self._selectors = list(map(compile_selector, selectors))
        self._notes: set[tuple[str, str]] = set()
        self._page = ""

    @property
    def text(self) -> str:
        lines = (line.strip(" \t\r\xa0") for line in self.extraction.text.split("\n"))
        return "".join(line + "\n" for line in lines if line.strip())

    def read(self, markup: str, name: str = "") -> None:
        self._page, root = name, parse_page(markup)
        unwanted = {element for selector in self._selectors for element in selector(root)}
        walk, preformatted = etree.iterwalk(root, events=("start", "end")), 0
        for event, element in walk:
            if element.tag == "pre":
                preformatted += 1 if event == "start" else -1
            if _BLOCK.fullmatch(element.tag):
                self.extraction.end_line()
            if event == "start" and element in unwanted:
                self.extraction.pass_over("".join(element.itertext()))
                walk.skip_subtree()
            elif event == "start" and self._sets_apart(element):
                walk.skip_subtree()
            elif text := element.text if event == "start" else element.tail:
                self.extraction.read(text if preformatted else _SPACES.sub(" ", _SOURCE_BREAK.sub("", text)))
        self.extraction.end_line()
        self.extraction.compare(letters(_MARKUP.sub(r"\1", markup)))

    def _sets_apart(self, element: Element) -> bool:
        reason = self._reason_to_leave_out(element)
        if reason:
            self.extraction.leave_out(reason, "".join(element.itertext()))
        is_picture = element.tag == "img" or (element.tag == "svg" and element.find(".//image") is not None)
        if is_picture and reason in (None, Reason.CODE):
            sizes = (re.match(r"\d{1,9}", element.get(side, "")) for side in ("width", "height"))
            is_large = any(size and int(size[0]) > LARGEST_GLYPH for size in sizes)
            self.extraction.picture(element.get("alt") or element.get("title", ""), is_large)
        return reason is not None

    def _reason_to_leave_out(self, element: Element) -> Reason | None:
        if element.tag in _EMPTY:
            return None
        if "hidden" in element.attrib or _HIDDEN.search(element.get("style", "")):
            return Reason.HIDDEN
        roles = {role.removeprefix("doc-") for name in ("epub:type", "role") for role in element.get(name, "").split()}
        kinds = roles | set(element.get("class", "").split())
        if "pagebreak" in roles and not _BLOCK.fullmatch(element.tag):
            return Reason.FURNITURE
        if kinds & _NOTE_MARKS or self._is_raised_mark(element):
            self._follow_links(element)
            return Reason.NOTES
        if kinds & _NOTES or self._is_linked_note(element):
            return Reason.NOTES
        return _UNSEEN.get(element.tag)

    def _is_raised_mark(self, element: Element) -> bool:
        if element.tag != "sup" and not _RAISED.search(element.get("style", "")):
            return False
        return self.extraction.is_note_mark("".join(element.itertext()))

    def _follow_links(self, mark: Element) -> None:
        """A mark that opens its line is a note's own, and links back to the text."""
        for link in (*mark.iter("a"), *mark.iterancestors("a")) if self.extraction.is_in_line else ():
            page, _, identifier = unquote(link.get("href", "")).partition("#")
            page = posixpath.normpath(posixpath.join(posixpath.dirname(self._page), page)) if page else self._page
            if identifier:
                self._notes.add((page, identifier))

    def _is_linked_note(self, element: Element) -> bool:
        if not self._notes or element.tag not in ("p", "li", "dd", "aside", "div"):
            return False
        names = [element.get("id")]
        if element.tag != "div" and len(element) and not (element.text or "").strip():
            names += [inner.get("id") or inner.get("name") for inner in element[0].iter()]
        return any((self._page, name) in self._notes for name in names)
