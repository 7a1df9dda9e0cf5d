"""The text that a browser would show of some HTML, a paragraph a line."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..errors import InputError
from ..extras import import_extra

_UNSEEN = {"head", "title", "script", "style", "template", "noscript", "nav", "rt", "rp", "select", "button", "svg"}
_BLOCK = re.compile(
    "p|div|br|hr|h[1-6]|li|[uod]l|d[dt]|t[rdh]|table|section|article|blockquote|pre|header|footer|main|aside|center"
    "|(?:fig)?caption|figure|address|details|summary|form"
)
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# A line break in the source is a space, but not between Chinese characters.
_SOURCE_BREAK = re.compile(r"(?<=[^\x00-\xff])(?>[ \t]*)[\r\n][ \t\r\n]*(?=[^\x00-\xff])")
_SPACES = re.compile(r"[ \t\r\n\f]+")


def compile_selector(selector: str) -> Any:
    cssselect = import_extra("cssselect", "documents")
    from lxml import etree

    try:
        return etree.XPath(cssselect.HTMLTranslator().css_to_xpath(selector))
    except (cssselect.SelectorError, etree.XPathError) as error:
        raise InputError(
            f"--leave-out {selector!r} is neither pairs of brackets, such as （）, nor a selector, such as span.note"
        ) from error


def page_text(markup: str, selectors: Sequence[str] = ()) -> str:
    """Without the elements that match a CSS selector."""
    from lxml import etree

    # Old pages never close their <font> tags, and so nest far deeper than the usual limit.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup.encode(), parser) if markup.strip() else None
    if fatal := parser.error_log.filter_from_fatals():
        raise InputError(f"the HTML can't be read to its end ({fatal[0].message}); save it as text")
    if root is None:
        return ""
    unwanted = {element for selector in selectors for element in compile_selector(selector)(root)}
    lines = (line.strip(" \t\r\xa0") for line in "".join(_pieces(root, unwanted)).split("\n"))
    return "".join(line + "\n" for line in lines if line.strip())


def _pieces(root: Any, unwanted: set[Any]) -> Iterator[str]:
    from lxml import etree

    walk, preformatted = etree.iterwalk(root, events=("start", "end")), 0
    for event, element in walk:
        preformatted += (element.tag == "pre") * (1 if event == "start" else -1)
        yield "\n" * bool(_BLOCK.fullmatch(element.tag))
        if event == "start" and (element in unwanted or _is_unseen(element)):
            walk.skip_subtree()
        elif text := element.text if event == "start" else element.tail:
            yield text if preformatted else _SPACES.sub(" ", _SOURCE_BREAK.sub("", text))


def _is_unseen(element: Any) -> bool:
    return element.tag in _UNSEEN or "hidden" in element.attrib or bool(_HIDDEN.search(element.get("style", "")))
