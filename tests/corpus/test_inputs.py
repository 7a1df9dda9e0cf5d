"""From the folders that people have, and from their reviews, to a corpus and its report."""

import csv

import datasets
import openpyxl
import pytest
from python_calamine import CalamineWorkbook
from translate.storage.tmx import tmxfile

import hf_ancient
from hf_ancient.alignment import editing
from hf_ancient.alignment.beads import Bead
from hf_ancient.alignment.review import Review
from hf_ancient.corpus.filters import choose_split, fingerprint
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.reports.exports import write_beads
from hf_ancient.training.data.cleaning import select_pairs
from hf_ancient.training.recipes import Recipe
from tests.samples import ANCIENT, MODERN, PAIRS, invented_passage, paired, write_pairs, write_records


@pytest.fixture
def build(command, tmp_path, monkeypatch):
    """Write the files, run `corpus`, and give its result, its rows and its report."""

    def run(files, *arguments):
        monkeypatch.chdir(tmp_path)
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = command("corpus", *arguments, "-o", "out", "--num-proc", 1)
        if result.status:
            return result, [], []
        splits = datasets.load_dataset(str(tmp_path / "out"))
        with open("out/report.tsv", encoding="utf-8-sig", newline="") as report:
            rows = [row | {"split": name} for name, split in splits.items() for row in split]
            return result, rows, list(csv.DictReader(report, delimiter="\t"))

    return run


def pairs(rows):
    return [(row["translation"]["lzh"], row["translation"]["zh"]) for row in rows]


@pytest.mark.parametrize(
    ("original", "translation", "inputs", "document"),
    [
        ("in/001.原文.txt", "in/001.译文.txt", ["in"], "001"),
        ("in/卷一（原文）.txt", "in/卷一（譯文）.md", ["in"], "卷一"),
        ("in/Source_ch1.TXT", "in/target_CH1.txt", ["in"], "ch1"),
        ("in/史记/文言/a.txt", "in/史记/白话/a.txt", ["in"], "史记/a"),
        ("one/史记/001.txt", "two/史记/001.html", ["one", "two"], "史记/001"),
        ("原文/001.txt", "译文/001.txt", ["译文", "原文"], "001"),
        ("one/001.原文.txt", "two/001.译文.txt", ["two", "one"], "001"),
        ("one/古文观止.txt", "two/古文观止.txt", ["one", "two"], "古文观止"),
        ("a.txt", "b.txt", ["a.txt", "b.txt"], "a"),
    ],
)
def test_files_pair_by_name(build, original, translation, inputs, document):
    _, rows, _ = build({original: ANCIENT, translation: MODERN}, *inputs)
    assert pairs(rows) == PAIRS and rows[0]["document"] == document


def test_every_file_that_is_not_used_is_listed(build):
    unused = {
        "in/2.原文.txt": ("王至。", "no translation"),
        "in/3.原文.txt": (ANCIENT.encode("gb18030"), "--encoding"),
        "in/3.译文.txt": (MODERN, "3.原文.txt"),
        "in/readme.txt": ("About", "no file pairs"),
        "in/scan.png": (b"\x89PNG", "format"),
        "in/index.csv": ("a,b\n1,2\n", "header"),
        "in/4.原文.txt": (ANCIENT, "several"),
        "in/4.原文.md": (ANCIENT, "several"),
        "in/4.译文.txt": (MODERN, "several"),
    }
    files = {"in/1.原文.txt": ANCIENT, "in/1.译文.txt": MODERN} | {name: text for name, (text, _) in unused.items()}
    result, rows, report = build(files, "in")
    causes = {row["document"]: row["cause"] for row in report}
    assert pairs(rows) == PAIRS and len(causes) == len(unused) + 1
    assert all(cause in causes[name] and name in result.err for name, (_, cause) in unused.items())


def test_a_file_that_was_named_is_never_passed_over(build):
    assert build({"a.txt": ANCIENT}, "a.txt")[0].failed_with("a.txt", "--interleaved")
    assert build({"b.txt": MODERN.encode("gbk")}, "a.txt", "b.txt")[0].failed_with("b.txt", "--encoding")
    assert pairs(build({}, "a.txt", "b.txt", "--encoding", "utf-8,gbk")[1]) == PAIRS


def test_interleaved_files_without_their_commentary(build):
    text = "".join(f"<p>{old[:2]}<small>正义曰：地名也。</small>{old[2:]}[1]</p><p>{new}</p>" for old, new in PAIRS)
    _, rows, _ = build({"in/a.html": text}, "in", "--interleaved", "--leave-out", "small", "--leave-out", "marks")
    assert pairs(rows) == PAIRS


def test_a_workbook_among_tables_and_other_fields_as_columns(build, tmp_path):
    (tmp_path / "in").mkdir()
    book = openpyxl.Workbook()
    for row in (["ancient", "modern", "Author"], [*PAIRS[1], "司马迁"]):
        book.active.append(row)
    book.save(tmp_path / "in/b.xlsx")
    _, rows, _ = build({"in/a.csv": "ancient,modern\n" + ",".join(PAIRS[0])}, "in", "--columns", "author")
    assert pairs(rows) == PAIRS[:2] and [row["author"] for row in rows] == ["", "司马迁"]


def test_a_headerless_table_under_a_title(build):
    files = {"a.tsv": "陈涉世家，节选\n王至，大雨。\t大王到了，下起大雨。\n"}
    assert pairs(build(files, "a.tsv", "--source", 1, "--target", 2)[1]) == [("王至，大雨。", "大王到了，下起大雨。")]


def test_the_report_names_the_cause_worst_first(build, tmp_path):
    long, other = invented_passage(12, 1), invented_passage(6, 2)
    documents = {
        "": (ANCIENT, MODERN),
        "half translated": (long[0], "。".join(long[1].split("。")[:6])),
        "swapped": (MODERN, ANCIENT),
        "identical": (other[0], other[0]),
        "unrelated": (invented_passage(6, 3)[0], other[1]),
    }
    records = ({"id": f"={cause}", "ancient": old, "modern": new} for cause, (old, new) in documents.items())
    result, rows, report = build({}, write_records(tmp_path / "a.jsonl", records))
    assert all(row["document"] == f"'={row['cause']}" for row in report) and len(report) == 5
    assert [(row["cause"], row["pairs"]) for row in report[-2:]] == [("half translated", "6"), ("", "8")]
    assert len(rows) == 14 and "swapped" in result.err


@pytest.mark.parametrize(("options", "copies"), [([], 2), (["--dedupe"], 1)])
def test_a_pair_never_stands_in_two_splits(build, tmp_path, options, copies):
    def with_pair(pair, split):
        candidates = ((pair[0] + old, pair[1] + new) for old, new in (invented_passage(2, seed) for seed in seeds))
        return next(each for each in candidates if choose_split(fingerprint(each[0])) == split)

    seeds, again = iter(range(10_000)), (PAIRS[0][0].replace("陈", "陳").replace("，", "、"), PAIRS[0][1])
    places = [(again, "train"), (PAIRS[0], "validation"), (PAIRS[0], "test"), (PAIRS[1], "train"), (PAIRS[1], "train")]
    _, rows, _ = build({}, write_pairs(tmp_path / "a.jsonl", [with_pair(*place) for place in places]), *options)
    assert [row["split"] for row in rows if row["translation"]["zh"] == PAIRS[0][1]] == ["test"]
    assert pairs(rows).count(PAIRS[1]) == copies


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet", ".csv", ".xlsx", ".tmx"])
def test_reviewed_pairs_go_into_a_corpus_and_training_as_they_are(build, tmp_path, suffix):
    review = Review(hf_ancient.align(ANCIENT, MODERN))
    review.apply(editing.merge_with_next(review.beads, 0))
    review.beads.append(Bead("-王至。", "-大王到了楚国。", (8,), (8,), (0, 0), (0, 0), 0.2))
    review.apply(editing.accept(review.beads, 7))
    write_beads(review.beads, tmp_path / f"review{suffix}")
    _, rows, _ = build({}, f"review{suffix}")
    assert pairs(rows) == paired(review.beads) and {row["document"] for row in rows} == {"review"}
    assert [row["reviewed"] for row in rows] == [True, *[False] * 6, True]
    for data in (tmp_path / f"review{suffix}", tmp_path / "out"):
        table = select_pairs(ParallelData([data]).read(rows[0]["split"]), Recipe(), classical=True).table
        assert table["target"].to_pylist()[-1] == "-大王到了楚国。"


def test_a_workbook_that_was_corrected_in_a_spreadsheet(build, tmp_path):
    write_beads(hf_ancient.align(ANCIENT, MODERN), tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    book.active["B2"], book.active["D3"] = "完全不同的话。", "Yes"
    book.active.append(["王至。", "他来了。"])
    book.save(tmp_path / "a.xlsx")
    _, rows, _ = build({}, "a.xlsx")
    assert pairs(rows) == [(PAIRS[0][0], "完全不同的话。"), *PAIRS[1:], ("王至。", "他来了。")]
    assert [row["reviewed"] for row in rows] == [True, True, *[False] * 6, True]


def test_other_libraries_read_our_exports_as_text(tmp_path):
    texts = ["=1+1", "007", "2020-01-02", "#N/A", "<b>&amp;</b>", "甲_x0041_乙", "甲\n乙"]
    beads = [Bead(text, text, (0,), (0,), (0, 0), (0, 0), 0.5) for text in texts]
    write_beads([*beads, Bead("甲\x01", "", (0,), (), (0, 0), (0, 0), 0.5)], tmp_path / "a.xlsx")
    sheet = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_index(0).to_python()
    assert [row[0] for row in sheet[1:]] == [*texts, "甲\x01"]
    assert [pair.source for pair in ParallelData([tmp_path / "a.xlsx"]).read("train")] == texts
    with pytest.warns(UserWarning, match="1 unmatched"):
        write_beads([*beads, Bead("甲", "", (0,), (), (0, 0), (0, 0), 0.5)], tmp_path / "a.tmx")
    assert [unit.target for unit in tmxfile.parsefile(str(tmp_path / "a.tmx")).units] == texts
