import zipfile

import docx
import pypdfium2 as pdfium
import pytest
from docx.oxml import parse_xml

from hf_ancient.documents.leaving_out import LeftOut
from hf_ancient.documents.reader import read_document
from hf_ancient.documents.web_pages import page_text
from hf_ancient.errors import InputError
from tests.samples import ANCIENT, MODERN, PAIRS, write_pdf

LINES = [ancient for ancient, _ in PAIRS]
PARAGRAPHS = "".join(f"<p>{line}</p>" for line in LINES)


def read(path, *left_out):
    return read_document(path, "utf-8", 10_000, LeftOut.parse(left_out))


def write_word(path, lines):
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    document.save(path)
    return path


def write_epub(path, chapters, extra=()):
    """The spine has them in the other order than the archive."""
    items = "".join(
        f'<item id="c{at}" href="text/章%20{at}.xhtml" media-type="application/xhtml+xml"/>'
        for at in range(len(chapters))
    )
    spine = "".join(f'<itemref idref="c{at}"/>' for at in reversed(range(len(chapters))))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="OPS/book.opf"/></container>')
        book.writestr("OPS/book.opf", f'<package xmlns="http://www.idpf.org/2007/opf">{items}{spine}</package>')
        for at, body in enumerate(reversed(chapters)):
            page = f'<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{body}</body></html>'
            book.writestr(f"OPS/text/章 {at}.xhtml", page)
        for name, text in extra:
            book.writestr(name, text)
    return path


@pytest.fixture(params=[".docx", ".EPUB", ".html", ".md", ".pdf"])
def original(request, tmp_path):
    path = tmp_path / f"original{request.param}"
    if request.param == ".docx":
        write_word(path, LINES)
    elif request.param == ".EPUB":
        write_epub(path, [f"<p>{line}</p>" for line in LINES])
    elif request.param == ".pdf":
        rows = [ANCIENT[start : start + 14] for start in range(0, len(ANCIENT), 14)]
        write_pdf(path, [["史记选读", *rows[at : at + 3], f"- {at} -"] for at in range(0, len(rows), 3)])
    elif request.param == ".md":
        path.write_text("---\ntitle: 史记\n---\n> " + "\n\n".join(LINES).replace("吴广", "**[吴广](a.md)**"), "utf-8")
    else:
        path.write_text(f"<!doctype html><title>史记</title><nav>首页</nav><script>王()</script>{PARAGRAPHS}", "utf-8")
    return path


def test_every_kind_of_document_aligns_as_its_text(command, original, tmp_path):
    (tmp_path / "modern.txt").write_text(MODERN, encoding="gb18030")
    options = [original, tmp_path / "modern.txt", "--encoding", "utf-8,gb18030"]
    assert command("align", *options, "-o", tmp_path / "a.tsv").status == 0
    rows = (tmp_path / "a.tsv").read_text(encoding="utf-8").splitlines()[1:]
    assert [tuple(row.split("\t")[:2]) for row in rows] == PAIRS
    assert command("check", *options).status == 0


def test_translate_reads_word_and_keeps_a_web_pages_tags(command, tmp_path):
    assert command("translate", "-i", write_word(tmp_path / "a.docx", ["王至。", "乃还。"])).out.count("\n") == 2
    (tmp_path / "a.html").write_text('<p class="王">王至。</p>\n', encoding="utf-8")
    translated = command("translate", "-i", tmp_path / "a.html").out
    assert translated.startswith('<p class="王">') and translated.endswith("。</p>\n") and "到" in translated
    assert "&lt;p" not in command("translate", "-i", tmp_path / "a.html", "--format", "html").out
    assert command("translate", "王至。", "-o", tmp_path / "b.pdf").failed_with("names no format")


def test_word_as_its_reader_sees_it(tmp_path):
    document = docx.Document()
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = PAIRS[0]
    document.element.body.insert(
        0,
        parse_xml(
            '<w:p xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            "<w:del><w:r><w:delText>帝</w:delText></w:r></w:del><w:ins><w:r><w:t>王</w:t></w:r></w:ins>"
            "<w:r><w:ruby><w:rt><w:r><w:t>hōng</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>薨</w:t></w:r></w:rubyBase>"
            "</w:ruby><w:t>。</w:t></w:r></w:p>"
        ),
    )
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx").split() == ["王薨。", *PAIRS[0]]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>王<b>至</b>，\n   大雨。<br>乃&#36824;&amp;", "王至，大雨。\n乃还&\n"),
        (
            "<ruby>薨<rp>(</rp><rt>hōng</rt></ruby><!-- 注 --><i hidden>甲</i><i style='display: none'>乙</i>。",
            "薨。\n",
        ),
        ("<pre>王至\n乃还</pre><table><tr><td>甲<td>乙</table>", "王至\n乃还\n甲\n乙\n"),
        ("<font>王" * 1000, "王" * 1000 + "\n"),
    ],
    ids=["inline", "unseen", "blocks", "never closed"],
)
def test_a_page_as_a_browser_shows_it(markup, text):
    assert page_text(markup) == text


@pytest.mark.parametrize(
    ("choices", "text", "left"),
    [
        (["marks"], "王[1]至②（音志）。", "王至（音志）。"),
        (["Brackets"], "王（注：一作(帝）。）至【疏】。", "王至。"),
        (["〔〕 <>"], "王〔注〕至<校>（音志）。", "王至（音志）。"),
        (["()"], "王（至。\n\n乃还）。", "王（至。\n\n乃还）。"),
        (["（）"], "王（注\n文）至。", "王\n至。"),
    ],
)
def test_leaving_out_by_brackets(choices, text, left):
    assert LeftOut.parse(choices).from_text(text) == left


def test_leaving_out_by_a_selector(tmp_path):
    body = '<p>王<span class="note">集解曰：周王。</span>至<sup>1</sup>。</p>'
    (tmp_path / "a.htm").write_text(body, encoding="utf-8")
    for path in (tmp_path / "a.htm", write_epub(tmp_path / "a.epub", [body])):
        assert read(path, "span.note, SUP") == "王至。\n"
    with pytest.raises(InputError, match="neither pairs of brackets"):
        LeftOut.parse(["（" + "]>"])
    with pytest.raises(InputError, match="none is left"):
        read(tmp_path / "a.htm", "p")


def test_unreadable_documents_name_the_cause(tmp_path, monkeypatch):
    with pdfium.PdfDocument.new() as scan:
        page, picture = scan.new_page(200, 200), pdfium.PdfImage.new(scan)
        picture.set_bitmap(pdfium.PdfBitmap.new_native(8, 8, pdfium.raw.FPDFBitmap_BGR))
        page.insert_obj(picture)
        page.gen_content()
        scan.save(tmp_path / "scan.pdf")
    for name in ("text.pdf", "text.docx", "text.epub", "old.doc"):
        (tmp_path / name).write_text("王至。", encoding="utf-8")
    (tmp_path / "deep.html").write_text("<b>王" * 5000, encoding="utf-8")
    write_epub(tmp_path / "locked.epub", ["x"], [("META-INF/encryption.xml", '<e><c URI="OPS/text/章 0.xhtml"/></e>')])
    write_word(tmp_path / "long.docx", ["王" * 10_001])
    causes = {
        "scan.pdf": "scanned",
        "text.pdf": "damaged",
        "text.docx": "no Word file",
        "text.epub": "no EPUB",
        "old.doc": "save it as .docx",
        "deep.html": "to its end",
        "locked.epub": "DRM",
        "long.docx": "limit",
        "missing.pdf": "no such file",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}.*{cause}"):
            read(tmp_path / name)
    monkeypatch.setattr("hf_ancient.documents.archives.MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(InputError, match="unpacks to more"):
        read(write_epub(tmp_path / "big.epub", [" " * 2_000_000]))
    monkeypatch.setattr("hf_ancient.extras.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"hf_ancient\[documents\]"):
        read(tmp_path / "long.docx")


def test_lines_that_end_in_cr_alone(command, tmp_path):
    for name, side in (("a.txt", 0), ("m.txt", 1)):
        (tmp_path / name).write_bytes("\r".join(pair[side].rstrip("。") for pair in PAIRS).encode())
    assert command("align", tmp_path / "a.txt", tmp_path / "m.txt").out.count("\n") == len(PAIRS)
    assert "CR alone" in command("translate", "-i", tmp_path / "a.txt").err


@pytest.mark.parametrize("suffix", [".html", ".epub"])
@pytest.mark.parametrize(
    ("body", "text"),
    [
        ('<p>王<img alt="彧"/>守城</p>', "王彧守城"),
        ('<p><img alt="⿰亻卒"/>守城，<img src="a.png"/>。</p>', "⿰亻卒守城，□。"),
        ('<p>王<b><img alt="a.png"/></b><img alt="外字"/>守城</p>', "王□□守城"),
        ('<p><img alt="地形"/></p><p>王<img width="600"/>至。</p>', "王至。"),
        (
            '<p>三千<a epub:type="noteref"><sup>12</sup></a>人</p><aside epub:type="footnote"><p>一作五千</p></aside>',
            "三千人",
        ),
        ('<p>三千<a role="doc-noteref" href="#n">a</a>人</p><p id="n">一作五千</p><p>乃还</p>', "三千人 乃还"),
        (
            '<p id="r">三千<a href="#n"><sup>1</sup></a>人</p><p><a id="n" href="#r">1</a>一作五千</p>',
            "三千人",
        ),
        ('<p>三千<a class="duokan-footnote"><img alt="注"/></a>人<span epub:type="pagebreak">9</span></p>', "三千人"),
        ("<p>三千<sup>12</sup>人，m<sup>2</sup></p>", "三千人，m2"),
        ("<p>王至。</span></span></p><p>大雨三日。</p>", "王至。 大雨三日。"),
        ("<p>王至&乃还。</p><p>甲<乙&nbsp;丙</p>", "王至&乃还。 甲<乙 丙"),
        ('<script src="a.js"/><p>王至。</p></body></html><p>乃还。</p>', "王至。 乃还。"),
        ("<ruby><rb>单<rt>chán<rb>于<rt>yú</ruby>至&", "单于至&"),
        ("<p>王<注>至</注>&</p>", "王<注>至&"),
        ('<p><embed src="a.mid" hidden="true">王至。</p>', "王至。"),
    ],
)
def test_pictures_notes_and_broken_markup(tmp_path, suffix, body, text):
    path = tmp_path / f"a{suffix}"
    write_epub(path, [body]) if suffix == ".epub" else path.write_text(body, encoding="utf-8")
    assert read(path).split() == text.split()


def test_a_note_in_a_later_chapter_is_left_out_and_reported(command, tmp_path):
    chapters = ['<p>王至<a href="章%200.xhtml#n"><sup>1</sup></a>。</p>', '<p id="n">周王。</p><p>乃还。</p>']
    result = command("dates", "-i", write_epub(tmp_path / "a.epub", chapters))
    assert read(tmp_path / "a.epub") == "王至。\n乃还。\n"
    assert "left out: notes and their marks (4 characters)" in result.err


@pytest.mark.parametrize("body", ["<!-- 注<p>乃还。</p>", '<p class="a>乃还。</p><p class="b">雨</p>', "<title>乃还。"])
def test_markup_that_would_swallow_text_is_refused(tmp_path, body):
    with pytest.raises(InputError, match=r"a\.epub.*mend it"):
        read(write_epub(tmp_path / "a.epub", ["<p>王至。</p>" + body]))


def test_a_broken_chapter_keeps_its_cdata(tmp_path):
    assert read(write_epub(tmp_path / "a.epub", ["<p>王&<![CDATA[至<b>]]>。</p>"])) == "王&至<b>。\n"


def nested_list(depth):
    return "".join("  " * level + "- 甲\n" for level in range(depth)) + "\n王至。\n"


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (nested_list(10), "甲\n" * 10 + "王至。\n"),
        (nested_list(49), "甲\n" * 49 + "王至。\n"),
        ("三千[^1]人![彧](a.png)。\n\n[^1]: 一作五千\n", "三千人彧。\n"),
        ("三千[1]人，[王][k]至。\n\n[1]: 一作五千\n[k]: 王.md\n", "三千[1]人，王至。\n"),
        ("--- \r\nsub-title: 史记 \r\n--- \r\n王至。", "王至。\n"),
        (nested_list(60), None),
        ("| 甲 |\n|---|\n| 乙 | 丙 |\n", None),
    ],
    ids=["deep", "deepest", "footnote", "numbered note", "front matter", "too deep", "a cell too many"],
)
def test_markdown_is_read_whole_or_refused(tmp_path, markdown, text):
    (tmp_path / "a.md").write_text(markdown, encoding="utf-8")
    if text:
        assert read(tmp_path / "a.md") == text
    else:
        with pytest.raises(InputError, match=r"a\.md.*(limit|would be lost)"):
            read(tmp_path / "a.md")


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def field(*code, result=""):
    begin, separate, end = (f'<r><fldChar w:fldCharType="{kind}"/></r>' for kind in ("begin", "separate", "end"))
    return begin + "".join(f"<r><instrText>{part}</instrText></r>" for part in code) + separate + result + end


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (field(r'EQ \* jc2 \* "Font:宋体" \* hps10 \o\ad(\s\up 9(', "yú", "),于)"), "单于至"),
        (r'<fldSimple w:instr="eq \o\ac(\s\up 11(yú);于)"/>', "单于至"),
        (field(r"eq \o\ac(○,1)"), "单①至"),
        (field('HYPERLINK "单于.docx"', result=run("于")), "单于至"),
        (field('XE "单于"'), "单至"),
        (run("注", "<vanish/>") + run("于", '<vanish w:val="0"/>'), "单于至"),
        (run("注", '<rStyle w:val="Unseen"/>'), "单至"),
        (run("12", '<vertAlign w:val="superscript"/>'), "单至"),
        ("<pPr><rPr><del/></rPr></pPr></p><p>", "单至"),
        ("<del><r><br/><delText>注</delText></r></del>", "单至"),
        ('<r><drawing><inline><docPr descr="于"/></inline></drawing></r><r><pict/></r>', "单于□至"),
        (f"<r><pict><txbxContent><p>{run('框')}</p></txbxContent></pict></r>", "单至\n框"),
    ],
)
def test_fields_hidden_text_and_changes_as_word_shows_them(tmp_path, content, text):
    document, space = docx.Document(), "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document.styles.add_style("Unseen", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.hidden = True
    body = f'<body xmlns="{space}" xmlns:w="{space}"><p>{run("单")}{content}{run("至")}</p></body>'
    document.element.body[:0] = list(parse_xml(body))
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == text + "\n"
