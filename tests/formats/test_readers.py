import gzip
import json
import lzma

import pytest

from hf_ancient import InputError
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.pairs.records import field_choices, read_records
from hf_ancient.pairs.sgml import fill_sgml, read_sgml

EXPECTED = [("王至。", "大王到了。"), ("乃还。", "于是返回。")]
RECORDS = [{"ancient": ancient, "modern": modern} for ancient, modern in EXPECTED]
LINES = "\n".join(map(json.dumps, RECORDS))


def read(tmp_path, name, content, *fields, encoding="utf-8"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return [record[:2] for record in read_records(path, field_choices(*fields or (None, None)), encoding)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\ufeff" + LINES.replace("\n", "\r\n\r\n")),
        ("a.json", LINES),
        ("a.JSON", json.dumps(RECORDS, indent=2)),
        ("a.json", json.dumps({"version": 1, "data": RECORDS}, indent=2)),
        ("a.jsonl", "\n".join(json.dumps({"translation": {"lzh": a, "zh": m}}) for a, m in EXPECTED)),
        ("a.jsonl.gz", gzip.compress(LINES.encode(), mtime=0)),
        ("a.jsonl.xz", lzma.compress(LINES.encode())),
        ("a.csv", "ancient,modern\n王至。,大王到了。\n乃还。,于是返回。"),
        ("a.csv", "My texts\r\n\r\n Modern ;ANCIENT;\r\n大王到了。;王至。;\r\n;;\r\n于是返回。;乃还。;\r\n"),
        ("a.csv", 'sep=,\r"ancient", "modern"\r"王至。", "大王到了。"\r"乃还。", "于是返回。"\r'),
        ("a.tsv", "ancient\tmodern\n王至。\t大王到了。\nancient\tmodern\n乃还。\t于是返回。\n"),
    ],
    ids=range(11),
)
def test_every_way_of_saving_gives_the_same_records(tmp_path, name, content):
    assert read(tmp_path, name, content) == EXPECTED


def test_columns_by_number_in_another_encoding(tmp_path):
    assert read(tmp_path, "a.tsv", "王至。\t大王到了。\n乃还。\t于是返回。", "1", "2", encoding="gb18030") == EXPECTED


def test_a_bare_quote_in_a_tsv_swallows_nothing(tmp_path):
    content = 'ancient\tmodern\n"王至。\t大王到了。\n乃还。"\t于是返回。\n'
    assert read(tmp_path, "a.tsv", content) == [('"王至。', "大王到了。"), ('乃还。"', "于是返回。")]


def test_a_chapter_in_one_cell(tmp_path):
    chapter = "王至。\n" * 100_000
    assert read(tmp_path, "a.csv", f'ancient,modern\n"{chapter}",到了') == [(chapter, "到了")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", "", "no records"),
        ("a.csv", "\n", "empty"),
        ("a.csv", "ancient,modern\n王至。,大王到了。".encode("gb18030"), "--encoding"),
        ("a.jsonl.xz", lzma.compress(LINES.encode())[:-20], "cut short"),
        ("a.jsonl.gz", b"not gzip", "damaged"),
        ("a.jsonl", LINES[:-5], "line 2"),
        ("a.json", json.dumps(RECORDS)[:-5], "cut short"),
        ("a.json", "[1]", "no object"),
        ("a.jsonl", '{"text": "王", "gloss": "王"}', "text, gloss.*--source"),
        ("a.jsonl", '{"ancient": "\\ud800", "modern": "王"}', "surrogate"),
        ("a.csv", "王至。,大王到了。", "no header"),
        ("a.csv", "ancient,modern\n王至,乃还,到了", "line 2: 3 cells"),
        ("a.csv", 'ancient,modern\n"王至,到了', "quoted cell"),
        ("a.csv", "ancient,modern,Modern\n王,王,王", "two columns"),
        ("a.parquet", "PAR1", "Parquet"),
        ("a.docx", "王", "extension"),
    ],
    ids=range(16),
)
def test_errors_name_the_file_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(tmp_path, name, content)


def test_line_files_pair_up_and_name_their_languages(tmp_path):
    paths = tmp_path / "news.fi", tmp_path / "news.en"
    paths[0].write_bytes("Yö\u2028tuli\r\n\r\nHei\r\n\r\n".encode())
    paths[1].write_bytes(b"Night came\nLost\nHi")
    data = ParallelData(paths)
    assert data.languages == ("fi", "en")
    assert [pair[:2] for pair in data.read("train", ("en", "fi"))] == [
        ("Night came", "Yö\u2028tuli"),
        ("Hi", "Hei"),
    ]
    paths[1].write_bytes(b"Night came\n")
    with pytest.raises(InputError, match=r"news\.en: it has fewer lines"):
        list(data.read("train"))


def test_sgml_keeps_its_ids_and_a_bare_ampersand(tmp_path):
    path = tmp_path / "a.sgm"
    path.write_text(
        '<srcset setid="t"><doc sysid="ref" docid="d1">\n<seg id="7">B&Q &amp; R&copy</seg>\n</doc></srcset>'
    )
    sgml = read_sgml(path, "utf-8")
    assert (sgml.segments, sgml.documents) == (["B&Q & R&copy"], ["d1"])
    assert fill_sgml(sgml, ["<b> & c"], "en") == (
        '<tstset trglang="en" setid="t"><doc sysid="hf_ancient" docid="d1">\n'
        '<seg id="7">&lt;b&gt; &amp; c</seg>\n</doc></tstset>'
    )
