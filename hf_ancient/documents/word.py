"""The text of a Word file as Word shows it, with tracked changes accepted.

python-docx's own `text` loses tracked insertions, text boxes, and words that have a phonetic guide.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from ..errors import InputError
from ..extras import import_extra
from .extraction import LARGEST_GLYPH, PLACEHOLDER, Extraction, Reason, letters

_UNSEEN = {"rt": Reason.GUIDES, "del": Reason.DELETED, "moveFrom": Reason.DELETED}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_OTHER_PARTS = {
    **dict.fromkeys(("footnotes", "endnotes", "comments"), Reason.NOTES),
    **dict.fromkeys(("header", "footer"), Reason.FURNITURE),
}
_EMUS_IN_A_PIXEL = 9525
# An EQ field draws its arguments over each other: a guide and its word, or a ring and what is in it.
_EQUATION = re.compile(r"\s*EQ\b[^(]*\((.*)\)", re.IGNORECASE | re.DOTALL)
_GUIDED = re.compile(r"\\s\s*\\(?:up|do)\s*\d*\s*\(([^()]*)\)\s*[,;]([^\\]*)", re.IGNORECASE)
_RINGED_NUMBER = re.compile(r"[○◯]\s*[,;]\s*([1-9]|1\d|20)\s*")
_EQUATION_SYNTAX = re.compile(r"^[○◯□△◇]\s*[,;]|\\[a-zA-Z]+ *-?\d*|[(),;]")


def read_word(path: Path, extraction: Extraction) -> None:
    document = import_extra("docx", "documents").Document(str(path))
    body = document.element.body
    _WordReader(extraction, document.styles.element).read(body)
    extraction.compare(letters(_all_text(body)))
    for relation in document.part.rels.values():
        if reason := _OTHER_PARTS.get(relation.reltype.rpartition("/")[2]):
            part = etree.fromstring(relation.target_part.blob, etree.XMLParser(resolve_entities=False))
            extraction.leave_out(reason, _all_text(part))


def _all_text(element: Element) -> str:
    """python-docx's elements override `text`, and so would repeat themselves in `itertext`."""
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _attribute(element: Element | None, name: str = "val") -> str:
    attributes = {} if element is None else element.attrib
    return next((value for key, value in attributes.items() if key.rpartition("}")[2] == name), "")


@dataclass
class _Field:
    code: str = ""
    is_in_result: bool = False
    has_result: bool = False


class _WordReader:
    def __init__(self, extraction: Extraction, styles: Element) -> None:
        self._extraction = extraction
        self._styles = {_attribute(style, "styleId"): style for style in styles.iterfind("{*}style")}
        self._paragraph_style = ""
        self._fields: list[_Field] = []
        self._boxes: list[Element] = []

    def read(self, element: Element) -> None:
        name = str(element.tag).rpartition("}")[2]
        if reason := self._reason_to_leave_out(element, name):
            self._extraction.leave_out(reason, _all_text(element))
            # A field may open or close in a run that isn't shown.
            for mark in element.iterfind("{*}fldChar"):
                self._mark_field(_attribute(mark, "fldCharType"))
        elif name in ("Fallback", "pPr", "rPr", "sdtPr"):
            self._extraction.pass_over(_all_text(element))
        elif name in ("t", "instrText"):
            self._text(element.text or "", is_code=name == "instrText")
        elif name in _CHARACTERS:
            self._text(_CHARACTERS[name])
        elif name == "sym":
            # The code means something only in its own font.
            code = int(_attribute(element, "char") or "F000", 16)
            self._text(PLACEHOLDER if 0xF000 <= code <= 0xF0FF or code < 0x100 else chr(code))
        elif name in ("br", "cr"):
            self._extraction.end_line()
        elif name == "p":
            self._paragraph(element)
        elif name == "fldChar":
            self._mark_field(_attribute(element, "fldCharType"))
        elif name == "fldSimple":
            self._fields.append(_Field(_attribute(element, "instr"), is_in_result=True))
            self._children(element)
            self._mark_field("end")
        elif name in ("drawing", "pict", "object"):
            self._drawing(element)
        elif name == "altChunk":
            raise InputError("part of its text is an embedded file; open it in Word and save it again")
        else:
            self._children(element)

    def _children(self, element: Element) -> None:
        for child in element:
            self.read(child)

    def _reason_to_leave_out(self, element: Element, name: str) -> Reason | None:
        if name == "tr" and element.find("{*}trPr/{*}del") is not None:
            return Reason.DELETED
        if name != "r":
            return _UNSEEN.get(name)
        properties = element.find("{*}rPr")
        if self._is_hidden(properties):
            return Reason.HIDDEN
        is_raised = _attribute(self._property(properties, "vertAlign")) == "superscript"
        is_shown = all(field.is_in_result for field in self._fields)
        return Reason.NOTES if is_raised and is_shown and self._extraction.is_note_mark(_all_text(element)) else None

    def _is_hidden(self, properties: Element | None) -> bool:
        vanish = self._property(properties, "vanish")
        return vanish is not None and _attribute(vanish) not in ("0", "false", "off")

    def _property(self, properties: Element | None, name: str) -> Element | None:
        """A run's own, or else its style's, or else that of its paragraph's style."""
        if properties is not None and (own := properties.find(f"{{*}}{name}")) is not None:
            return own
        run_style = "" if properties is None else _attribute(properties.find("{*}rStyle"))
        for style in (run_style, self._paragraph_style):
            seen = set()
            while style in self._styles and style not in seen:
                seen.add(style)
                if (found := self._styles[style].find(f"{{*}}rPr/{{*}}{name}")) is not None:
                    return found
                style = _attribute(self._styles[style].find("{*}basedOn"))
        return None

    def _paragraph(self, paragraph: Element) -> None:
        if not len(paragraph):
            self._extraction.end_line()
            return
        self._paragraph_style = _attribute(paragraph.find("{*}pPr/{*}pStyle"))
        self._children(paragraph)
        mark = paragraph.find("{*}pPr/{*}rPr")
        is_deleted = mark is not None and any(mark.find(f"{{*}}{name}") is not None for name in ("del", "moveFrom"))
        following = paragraph.getnext()
        if (
            (is_deleted or self._is_hidden(mark))
            and following is not None
            and not following.tag.endswith(("}tbl", "}sectPr"))
        ):
            return
        self._extraction.end_line()
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            self._children(box)

    def _drawing(self, drawing: Element) -> None:
        """A text box waits for the end of the paragraph, as it may be anchored in mid-sentence."""
        if boxes := drawing.findall(".//{*}txbxContent"):
            self._boxes += [box for box in boxes if not any(outer in boxes for outer in box.iterancestors())]
            return
        self._extraction.pass_over(_all_text(drawing))
        height = _attribute(drawing.find("{*}inline/{*}extent"), "cy")
        is_floating = any(part.tag.endswith("}anchor") or "absolute" in part.get("style", "") for part in drawing)
        is_large = is_floating or int(height or 0) > LARGEST_GLYPH * _EMUS_IN_A_PIXEL
        description = _attribute(drawing.find(".//{*}docPr"), "descr") or _attribute(drawing.find("{*}shape"), "alt")
        self._extraction.picture(description, is_large)

    def _text(self, text: str, is_code: bool = False) -> None:
        field = next((field for field in reversed(self._fields) if not field.is_in_result), None)
        if field:
            field.code += text
        if is_code:
            self._extraction.pass_over(text)
        elif not field:
            self._extraction.read(text)
            for shown in self._fields:
                shown.has_result = shown.has_result or bool(text.strip())

    def _mark_field(self, kind: str) -> None:
        if kind == "begin":
            self._fields.append(_Field())
        elif kind == "separate" and self._fields:
            self._fields[-1].is_in_result = True
        elif kind == "end" and self._fields:
            field = self._fields.pop()
            if not field.has_result and (equation := _EQUATION.match(field.code)):
                self._text(self._drawn(equation[1].strip()))

    def _drawn(self, arguments: str) -> str:
        if guided := _GUIDED.fullmatch(arguments):
            self._extraction.leave_out(Reason.GUIDES, guided[1])
            return guided[2].strip()
        if ringed := _RINGED_NUMBER.fullmatch(arguments):
            return chr(ord("①") + int(ringed[1]) - 1)
        return _EQUATION_SYNTAX.sub("", arguments).strip()
