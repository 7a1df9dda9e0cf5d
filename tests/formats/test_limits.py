"""Input that is too large, or in the wrong encoding, gets one line with a remedy that works."""

import re
import shlex
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from hf_ancient.documents.reader import read_document
from hf_ancient.errors import InputError
from hf_ancient.pairs.records import field_choices, read_records
from tests.samples import ANCIENT, MODERN, PAIRS

TABLE = "ancient\tmodern\n" + "".join(f"{ancient}\t{modern}\n" for ancient, modern in PAIRS)


def pairs_in(path):
    return [pair[:2] for pair in read_records(path, field_choices(None, None))]


@pytest.mark.parametrize("name", ["a.docx", "a.epub", "a.xlsx"])
def test_millions_of_empty_elements_are_refused_before_parsing(tmp_path, name):
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part.xml", "<p/>" * 2_000_001)
    with pytest.raises(InputError, match="limit of 2,000,000 elements"):
        pairs_in(tmp_path / name) if name == "a.xlsx" else read_document(tmp_path / name, "utf-8", 1000)


@pytest.mark.parametrize(
    ("rows", "is_read"),
    [
        ('<row r="2000000000"><c r="A2000000000"><v>1</v></c></row>', False),
        ('<row r="3"><c r="XFD3"><v>1</v></c></row>', False),
        ("".join(f'<row r="{at}"><c r="XFD{at}"/></row>' for at in range(3, 20_000)), False),
        ('<row r="3"><c r="XFD3"/></row><row r="1048576"/>', True),
    ],
    ids=["far row", "far column", "many empty cells", "stray formatting"],
)
def test_a_workbooks_far_cells(tmp_path, rows, is_read):
    book = openpyxl.Workbook()
    book.active.append(["ancient", "modern"])
    book.active.append(PAIRS[0])
    book.save(tmp_path / "plain.xlsx")
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as far:
        for name in plain.namelist():
            far.writestr(name, plain.read(name).replace(b"</sheetData>", f"{rows}</sheetData>".encode()))
    if is_read:
        assert pairs_in(tmp_path / "a.xlsx") == PAIRS[:1]
    else:
        with pytest.raises(InputError, match="limit of 1,048,576 rows, 1,024 columns"):
            pairs_in(tmp_path / "a.xlsx")


@pytest.mark.parametrize(("name", "start"), [("a.jsonl", '{"ancient": "'), ("a.json", '[{"ancient": "'), ("a.csv", "")])
def test_a_line_past_the_limit(command, tmp_path, monkeypatch, name, start):
    for module in ("storage.files", "pairs.records"):
        monkeypatch.setattr(f"hf_ancient.{module}.MAX_LINE", 100_000)
    (tmp_path / name).write_text(start + "王" * 300_000, encoding="utf-8")
    with pytest.raises(InputError, match="limit of 100,000 characters"):
        pairs_in(tmp_path / name)
    assert command("translate", "-i", tmp_path / name).failed_with("limit of 100,000 characters")


@pytest.mark.parametrize("layout", ["%s", "[%s]"])
def test_a_number_of_5000_digits(tmp_path, layout):
    record = '{"ancient": "王至。", "modern": "王到了。", "id": ' + "9" * 5000 + "}"
    (tmp_path / "a.json").write_text(layout % record, encoding="utf-8")
    with pytest.raises(InputError, match=r"digits|overflow"):
        pairs_in(tmp_path / "a.json")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize(("room", "repeats"), [(100, 1), (4000, 1), (4000, 40)])
def test_a_workbook_on_a_full_disk(tmp_path, room, repeats):
    for name, text in (("a.txt", ANCIENT), ("m.txt", MODERN)):
        (tmp_path / name).write_text(text * repeats, encoding="utf-8")
    script = (
        "import resource, sys; from hf_ancient.cli.main import main;"
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room})); sys.exit(main())"
    )
    arguments = ["align", tmp_path / "a.txt", tmp_path / "m.txt", "-o", tmp_path / "a.xlsx"]
    result = subprocess.run([sys.executable, "-B", "-c", script, *arguments], capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "space" in result.stderr, result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "m.txt"]


@pytest.mark.parametrize(
    "line",
    [
        "align a.txt 'gb m.txt'",
        "align a.txt 'gb m.txt' --encoding gb18030",
        "check a.txt 'gb m.txt'",
        "corpus utf.tsv gb.tsv -o out --num-proc 1",
        "lookup 陈胜 --memory gb.tsv",
        "translate -i a.txt --memory gb.tsv",
        "evaluate gb.tsv --hypotheses h.txt",
    ],
)
def test_the_remedy_for_an_encoding_works(command, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    texts = {"a.txt": ANCIENT, "gb m.txt": MODERN, "utf.tsv": TABLE, "gb.tsv": TABLE, "h.txt": "王\n" * len(PAIRS)}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="gb18030" if name.startswith("gb") else "utf-8")
    remedy = re.search("add (--encoding .*?),", command(*shlex.split(line)).err)[1]
    result = command(*shlex.split(f"{line} {remedy}"))
    assert result.status == 0 and "--encoding" not in result.err


@pytest.mark.parametrize("tags", [("zh-TW", "zh-CN"), ("zh-CN", "zh-TW"), ("zh", "zh"), ("lzh", "zh")])
@pytest.mark.parametrize("order", [1, -1])
def test_a_tmx_file_that_names_no_source_language(tmp_path, tags, order):
    def unit(pair):
        sides = list(zip(tags, pair, strict=True))[::order]
        return "<tu>" + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in sides) + "</tu>"

    markup = f'<tmx><header srclang="*all*"/><body>{"".join(map(unit, PAIRS))}</body></tmx>'
    (tmp_path / "a.tmx").write_text(markup, encoding="utf-8")
    assert pairs_in(tmp_path / "a.tmx") == PAIRS


def test_a_memorys_error_names_no_option_that_the_command_lacks(command, tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n王,王\n", encoding="utf-8")
    result = command("lookup", "王", "--memory", tmp_path / "a.csv")
    assert result.failed_with("called ancient and modern") and "--source" not in result.err
