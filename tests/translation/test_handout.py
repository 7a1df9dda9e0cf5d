import re

import docx

from hf_ancient.documents.reader import read_document

TEXT = "　　阡陌交通，鸡犬相闻。其中往来种作，男女衣着，悉如外人。黄发垂髫，并怡然自乐。\n\n太子薨<b>&\x01。"


def paragraphs(path, style):
    return [each for each in docx.Document(path).paragraphs if each.style.name == style]


def test_a_handout_has_the_original_with_pinyin_the_translation_and_numbered_notes(command, tmp_path):
    path = tmp_path / "a.docx"
    assert command("translate", TEXT, "-o", path).status == 0
    assert [each.text for each in paragraphs(path, "Title")] == ["桃花源记"]
    assert [each.text for each in paragraphs(path, "Heading 1")] == ["原文", "译文", "注释", "说明"]
    unnumbered = re.sub(r"\[\d+\]", "", read_document(path, "utf-8", 10_000))
    assert all(line.strip().replace("\x01", "␁") in unnumbered for line in TEXT.split("\n"))

    classic, other = paragraphs(path, "Original")
    guides = {ruby[2][0].text: ruby[1][0].text for each in (classic, other) for ruby in each._p.xpath(".//w:ruby")}
    assert guides.items() >= {("髫", "tiáo"), ("薨", "hōng")}
    notes = dict(each.text.split(" ", 1) for each in paragraphs(path, "Note"))
    assert list(notes) == re.findall(r"\[\d+\]", classic.text + other.text)
    assert notes[re.search(r"交通(\[\d+\])", classic.text)[1]].startswith("交通：")
    assert "老人和小孩" in paragraphs(path, "Translation")[0].text
    remarks = "".join(each.text for each in paragraphs(path, "Remark"))
    assert "《桃花源记》 译文由模型撰写、模型审校" in remarks and "机器翻译常有错误" in remarks


def test_a_corrected_handout_is_not_replaced(command, tmp_path):
    path = tmp_path / "a.docx"
    for text in ("王至。", "王還。"):
        assert command("translate", text, "--format", "docx", "-o", path).status == 0
    assert paragraphs(path, "Heading 1")[1].text == "譯文"
    docx.Document(path).save(path)
    assert command("translate", "王至。", "-o", path).failed_with("edits")
    assert command("translate", "王至。", "--format", "docx").failed_with("-o FILE.docx")
