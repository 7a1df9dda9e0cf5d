"""Workbooks, TMX files and glossaries, as other programs write them."""

import zipfile

import openpyxl
import pytest
from translate.storage.tmx import tmxfile

from hf_ancient.errors import InputError
from hf_ancient.pairs.glossaries import read_glossary
from hf_ancient.pairs.parallel import ParallelData
from tests.samples import PAIRS

GLOSSARY = {"行在": "皇帝驻地", "节度使": "军区长官"}


def read(path):
    return [pair[:2] for pair in ParallelData([path]).read("train", ("lzh", "zh"))]


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("tags", [("lzh", "zh"), ("lzh-Hans", "ZH-cn"), ("zh-TW", "zh-CN")])
def test_another_tools_tmx(tmp_path, tags):
    store = tmxfile(sourcelanguage=tags[0])
    for ancient, modern in PAIRS:
        store.addtranslation(ancient, tags[0], modern, tags[1])
    store.savefile(str(tmp_path / "m.tmx"))
    assert read(tmp_path / "m.tmx") == PAIRS


def test_tmx_in_utf16_with_formatting(tmp_path):
    (tmp_path / "M.TMX").write_text(
        '<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><header srclang="lzh"/><body><tu>'
        '<tuv xml:lang="zh"><seg>大王<!-- x -->到了。</seg></tuv>'
        '<tuv lang="lzh"><seg><bpt i="1">&lt;b&gt;</bpt>王<ept i="1">&lt;/b&gt;</ept><hi>至</hi>。</seg></tuv>'
        "</tu></body></tmx>",
        encoding="utf-16",
    )
    assert read(tmp_path / "M.TMX") == [("王至。", "大王到了。")]


def test_tmx_reads_no_other_file(tmp_path):
    (tmp_path / "other.txt").write_text("私")
    (tmp_path / "m.tmx").write_text(
        f'<!DOCTYPE tmx [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]><tmx><body><tu>'
        '<tuv xml:lang="lzh"><seg>王至。</seg></tuv><tuv xml:lang="zh"><seg>王到&x;了。</seg></tuv></tu></body></tmx>'
    )
    assert read(tmp_path / "m.tmx") == [("王至。", "王到&x;了。")]


def test_a_workbook_with_a_title_empty_rows_and_several_sheets(tmp_path):
    first = [["陈涉世家"], [], [None, "Ancient", " MODERN "], *([None, *pair] for pair in PAIRS[:4]), []]
    second = [["modern", "ancient"], *(pair[::-1] for pair in PAIRS[4:])]
    assert read(workbook(tmp_path / "b.xlsx", [["About this file"]], first, second)) == PAIRS


def test_bad_workbooks_get_a_message(tmp_path, monkeypatch):
    (tmp_path / "text.xlsx").write_text("ancient,modern")
    with zipfile.ZipFile(tmp_path / "zip.xlsx", "w") as archive:
        archive.writestr("a.txt", "a")
    causes = {
        tmp_path / "text.xlsx": "no Excel workbook",
        tmp_path / "zip.xlsx": "save it again",
        workbook(tmp_path / "empty.xlsx"): "empty",
        workbook(tmp_path / "bare.xlsx", PAIRS): "header",
    }
    for path, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read(path)
    monkeypatch.setattr("hf_ancient.documents.archives.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        read(tmp_path / "bare.xlsx")


@pytest.mark.parametrize(
    "text",
    [
        "行在\t皇帝驻地\n节度使\t军区长官\n",
        "\ufeffWord,Rendering\r\n行在,皇帝驻地\r\n\r\n,\r\n节度使, 军区长官",
        "唐代官制\n\n行在;皇帝驻地\n节度使;军区长官\n",
        "译文,备注,原文\n皇帝驻地,,行在\n军区长官,唐,节度使\n",
        "行在=皇帝驻地\n节度使 = 军区长官\n",
        "行在：皇帝驻地\n节度使：军区长官\n",
        "行在，皇帝驻地\n节度使，军区长官\n",
    ],
)
def test_a_glossary_as_users_type_it(tmp_path, text):
    (tmp_path / "g.txt").write_bytes(text.encode())
    assert read_glossary(tmp_path / "g.txt") == GLOSSARY


def test_a_glossary_in_a_workbook(tmp_path):
    sheets = [["词表"], ["行在", "皇帝驻地"]], [["術語", "釋義"], [], ["节度使", "军区长官"]]
    assert read_glossary(workbook(tmp_path / "g.xlsx", *sheets)) == GLOSSARY


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("行在,皇帝驻地\n节度使\n", "line 2.*stands alone"),
        ("行在,皇帝驻地\n行在,行宫\n", "line 2.*already"),
        ("1,行在,皇帝驻地\n", "3 cells"),
        ("行在\n", "no word with its rendering"),
    ],
)
def test_an_ambiguous_glossary_names_the_cause(tmp_path, text, cause):
    (tmp_path / "g.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_glossary(tmp_path / "g.csv")
