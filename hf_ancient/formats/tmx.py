"""Reading TMX, in which translation tools exchange their memories."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..text.languages import ANCIENT, MODERN
from .files import open_bytes

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_CLASSICAL_TAGS = ("lzh", "och", "ltc", "zh-lzh", "zh-classical")
_PASSING = ("bpt", "ept", "it", "ph", "ut")


def _segment_text(segment: Any) -> str:
    """Without the codes of the original's formatting."""
    inner = ((_segment_text(child) * (_name(child) not in _PASSING)) + (child.tail or "") for child in segment)
    return (segment.text or "") + "".join(inner)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _record(unit: Any, source_tag: str) -> dict[str, str]:
    """Each text is under its whole language tag and under its language. Properties lose their `x-`."""
    record = {prop.get("type", "").removeprefix("x-"): prop.text or "" for prop in unit.iterfind("{*}prop")}
    texts = {
        (variant.get(_LANGUAGE) or variant.get("lang", "")).lower().replace("_", "-"): _segment_text(segment)
        for variant in unit.iterfind("{*}tuv")
        for segment in variant.iterfind("{*}seg")
    }
    languages = {tag: ANCIENT if tag.startswith(_CLASSICAL_TAGS) else tag.split("-")[0] for tag in texts}
    # Most tools have no code for Classical Chinese, and their users make do with two kinds of Chinese.
    if list(languages.values()) == [MODERN, MODERN] and source_tag in languages:
        languages[source_tag] = ANCIENT
    return record | texts | {languages[tag]: text for tag, text in reversed(texts.items())}


def read_tmx(path: Path) -> Iterator[dict[str, str]]:
    """The file says what its encoding is."""
    from lxml import etree

    source_tag = tool = ""
    with open_bytes(path) as file:
        try:
            elements = etree.iterparse(
                file, tag=("{*}header", "{*}tu"), resolve_entities=False, remove_comments=True, remove_pis=True
            )
            for _, element in elements:
                if _name(element) == "header":
                    source_tag, tool = element.get("srclang", ""), element.get("creationtool", "")
                    continue
                record = _record(element, element.get("srclang", source_tag).lower().replace("_", "-"))
                yield record | {"creationtool": tool} if tool == "hf_ancient" else record
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise InputError(f"{path}: the XML is broken or cut short ({error.msg}); export it again") from error
