"""A Word file for a teacher to correct and hand out: the original with pinyin, the translation and numbered notes."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ..extras import import_extra
from ..storage.escaping import markup_text, xml_characters
from ..storage.outputs import edited_error, replacing
from ..storage.seals import BLANK_SEAL, sealed
from ..translation.results import WARNINGS, TranslatedSentence
from . import wording
from .pages import in_traditional
from .reading import Line, Reading, hard_syllables

if TYPE_CHECKING:
    from docx.text.paragraph import Paragraph

_ORIGINAL_POINTS = 14
# Each style's size in points, line spacing, and the indent of its first line in characters.
_STYLES = {
    "Title": (20, 1.2, 0),
    "Heading 1": (13, 1.2, 0),
    "Original": (_ORIGINAL_POINTS, 1.5, 2),
    "Translation": (12, 1.3, 2),
    "Note": (10.5, 1.1, 0),
    "Remark": (9, 1.1, 0),
}
_FONTS = {"zh-CN": "SimSun", "zh-TW": "PMingLiU", "en": "SimSun"}
# Word's phonetic guide, with sizes in half points.
_RUBY = (
    '<w:ruby xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:rubyPr>'
    f'<w:rubyAlign w:val="center"/><w:hps w:val="16"/><w:hpsRaise w:val="{2 * _ORIGINAL_POINTS}"/>'
    f'<w:hpsBaseText w:val="{2 * _ORIGINAL_POINTS}"/><w:lid w:val="zh-CN"/></w:rubyPr>'
    '<w:rt><w:r><w:rPr><w:rFonts w:eastAsia="Times New Roman"/><w:sz w:val="16"/></w:rPr><w:t>{}</w:t></w:r></w:rt>'
    "<w:rubyBase><w:r><w:t>{}</w:t></w:r></w:rubyBase></w:ruby>"
)


def check_handout(path: Path) -> None:
    """Refuse before any work. Word drops our seal when it saves, so a file without one may have corrections."""
    import_extra("docx", "documents")
    if path.is_file() and (content := path.read_bytes()) and sealed(content) != content:
        raise edited_error(path)


def write_handout(reading: Reading, path: Path, title: str | None = None) -> None:
    check_handout(path)
    file = io.BytesIO()
    _Handout(reading, title or reading.title()).document.save(file)
    with zipfile.ZipFile(file, "a") as archive:
        archive.comment = BLANK_SEAL.encode()
    with replacing(path) as unfinished:
        unfinished.write_bytes(sealed(file.getvalue()) or file.getvalue())


class _Handout:
    def __init__(self, reading: Reading, title: str) -> None:
        from docx import Document

        self.document, self._reading, self._language = Document(), reading, reading.language()
        self._set_up(xml_characters(title))
        lines = list(filter(None, reading.lines))
        self._add(title, "Title")
        self._add(self._say("原文", "Original"), "Heading 1")
        for line in lines:
            self._add_original(line)
        self._add(self._say("译文", "Translation"), "Heading 1")
        for line in lines:
            self._add_translation(line)
        if reading.note_numbers:
            self._add(self._say("注释", "Notes"), "Heading 1")
            self._start_columns(2)
            for note, number in reading.note_numbers.items():
                self._add(f"[{number}] {note}", "Note")
            self._start_columns(1)
        self._add(self._say("说明", "About this handout"), "Heading 1")
        for remark in dict.fromkeys(self._remarks()):
            self._add(self._say(*remark), "Remark")

    def _set_up(self, title: str) -> None:
        from docx.enum.style import WD_STYLE_TYPE
        from docx.enum.text import WD_ALIGN_PARAGRAPH
        from docx.oxml import OxmlElement
        from docx.oxml.ns import qn
        from docx.shared import Mm, Pt, RGBColor

        properties, page, styles = self.document.core_properties, self.document.sections[0], self.document.styles
        properties.title, properties.author, properties.comments = title[:255], "", ""
        page.page_width, page.page_height, page.left_margin, page.right_margin = Mm(210), Mm(297), Mm(25), Mm(25)
        for name, (points, spacing, indent) in _STYLES.items():
            style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            # The template's theme fonts would overrule ours.
            style.element._remove_rPr()
            style.font.name, style.font.size, style.font.color.rgb = "Times New Roman", Pt(points), RGBColor(0, 0, 0)
            style.font.bold = name in ("Title", "Heading 1")
            style.element.rPr.rFonts.set(qn("w:eastAsia"), _FONTS[self._language])
            chinese = "zh-TW" if self._language == "zh-TW" else "zh-CN"
            style.element.rPr.append(OxmlElement("w:lang", {qn("w:eastAsia"): chinese}))
            layout = style.paragraph_format
            layout.line_spacing, layout.first_line_indent = spacing, Pt(indent * points)
            layout.space_after = Pt(points / 4)
        styles["Title"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER

    def _start_columns(self, count: int) -> None:
        from docx.enum.section import WD_SECTION
        from docx.oxml.ns import qn

        last = self.document.paragraphs[-1]
        self.document.add_section(WD_SECTION.CONTINUOUS)._sectPr.find(qn("w:cols")).set(qn("w:num"), str(count))
        # The section ends with its last paragraph, not with an empty one after it.
        empty = self.document.paragraphs[-1]._p
        last._p.set_sectPr(empty.xpath("w:pPr/w:sectPr")[0])
        empty.getparent().remove(empty)

    def _say(self, chinese: str, english: str, *quoted: str) -> str:
        text = {"zh-CN": chinese, "zh-TW": in_traditional(chinese), "en": english}[self._language]
        return text.format(*quoted) if quoted else text

    def _add(self, text: str, style: str) -> "Paragraph":
        return self.document.add_paragraph(xml_characters(text), style)

    def _add_original(self, line: Line) -> None:
        from docx.oxml import parse_xml

        paragraph = self._add("", "Original")
        for sentence in line:
            text, syllables = xml_characters(sentence.source), hard_syllables(sentence.notes)
            numbers: dict[int, str] = {}
            for note in (note for note in sentence.notes if note.sense):
                numbers[note.span[1]] = numbers.get(note.span[1], "") + f"[{self._reading.note_numbers[str(note)]}]"
            # The style indents the paragraph.
            start = len(text) - len(text.lstrip()) if sentence is line[0] else 0
            for end in sorted({*numbers, *syllables, *(at + 1 for at in syllables), len(text)} - {start}):
                if start in syllables:
                    guide = _RUBY.format(markup_text(syllables[start]), markup_text(text[start]))
                    paragraph.add_run().element.append(parse_xml(guide))
                else:
                    paragraph.add_run(text[start:end])
                if end in numbers:
                    paragraph.add_run(numbers[end]).font.superscript = True
                start = end

    def _add_translation(self, line: Line) -> None:
        from docx.enum.text import WD_UNDERLINE

        paragraph = self._add("", "Translation")
        for sentence in line:
            text = sentence.translation.lstrip() if sentence is line[0] else sentence.translation
            run = paragraph.add_run(xml_characters(text))
            if flags := _warnings(sentence):
                run.underline = WD_UNDERLINE.WAVY
                names = (self._say(*wording.FLAG_WORDS[flag][:2]) for flag in flags)
                paragraph.add_run(f"〔{'，'.join(names)}〕").font.superscript = True

    def _remarks(self) -> Iterable[wording.Phrase]:
        sentences = list(self._reading.sentences())
        yield from (wording.origin(sentence) for sentence in sentences if sentence.origin[0] != "model")
        yield from wording.caveats({sentence.origin[0] for sentence in sentences})
        notes = [note for sentence in sentences if sentence.origin[0] != "classics" for note in sentence.notes]
        if not all(note.from_edition for note in notes):
            yield "机器所注的词义和读音可能有误。", "A machine's notes and readings may be wrong."
        if any(map(_warnings, sentences)):
            yield "带波浪线的句子请核对。", "Check the sentences with a wavy line."
        if self._reading.year:
            yield wording.starting_year(self._reading.year)
        for sentence in sentences:
            yield from wording.date_remarks(sentence)


def _warnings(sentence: TranslatedSentence) -> list[str]:
    return [flag for flag in wording.shown_flags(sentence) if flag in WARNINGS]
