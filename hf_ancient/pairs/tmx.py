"""Reading TMX, in which translation tools exchange their memories."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..storage.files import open_bytes
from ..text.languages import ANCIENT, MODERN

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_CLASSICAL_TAGS = ("lzh", "och", "ltc", "zh-lzh", "zh-classical")
_PASSING = ("bpt", "ept", "it", "ph", "ut")
_SAMPLE = 200


class _Unit(NamedTuple):
    properties: dict[str, str]
    texts: dict[str, str]
    source_tag: str


def _segment_text(segment: Any) -> str:
    """Without the codes of the original's formatting."""
    inner = (("" if _name(child) in _PASSING else _segment_text(child)) + (child.tail or "") for child in segment)
    return (segment.text or "") + "".join(inner)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _tag(language: str) -> str:
    return language.lower().replace("_", "-")


def _unit(element: Any, source_tag: str) -> _Unit:
    """Properties lose their `x-`."""
    properties = {prop.get("type", "").removeprefix("x-"): prop.text or "" for prop in element.iterfind("{*}prop")}
    texts: dict[str, str] = {}
    for variant in element.iterfind("{*}tuv"):
        tag = _tag(variant.get(_LANGUAGE) or variant.get("lang", ""))
        for segment in variant.iterfind("{*}seg"):
            texts[f"{tag}-2" if tag in texts else tag] = _segment_text(segment)
    return _Unit(properties, texts, _tag(element.get("srclang", source_tag)))


def _record(unit: _Unit, lengths: Counter[str]) -> dict[str, str]:
    """Each text is under its whole language tag and under its language."""
    languages = {tag: ANCIENT if tag.startswith(_CLASSICAL_TAGS) else tag.split("-")[0] for tag in unit.texts}
    chinese = [tag for tag, language in languages.items() if language == MODERN]
    # Most tools have no code for Classical Chinese, and their users make do with two kinds of Chinese.
    if len(chinese) == 2 and ANCIENT not in languages.values():
        # With `*all*` the file doesn't say which is the original, but that is by far the shorter.
        languages[unit.source_tag if unit.source_tag in chinese else min(chinese, key=lengths.__getitem__)] = ANCIENT
    return unit.properties | unit.texts | {languages[tag]: text for tag, text in reversed(unit.texts.items())}


def read_tmx(path: Path) -> Iterator[dict[str, str]]:
    """The file says what its encoding is."""
    units = _units(path)
    sample = list(islice(units, _SAMPLE))
    lengths: Counter[str] = Counter()
    for unit in sample:
        if len(unit.texts) > 1:
            lengths.update({tag: len(text) for tag, text in unit.texts.items()})
    for unit in chain(sample, units):
        yield _record(unit, lengths)


def _units(path: Path) -> Iterator[_Unit]:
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
                unit = _unit(element, source_tag)
                if tool == "hf_ancient":
                    unit.properties["creationtool"] = tool
                yield unit
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise InputError(f"{path}: the XML is broken or cut short ({error.msg}); export it again") from error
