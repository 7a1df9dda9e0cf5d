import csv
import json
import shutil
from xml.etree import ElementTree

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from lxml import html

from hf_ancient import InputError, align
from hf_ancient.alignment import editing
from hf_ancient.alignment.beads import Bead, ReviewedBead
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.reports.exports import EXPORT_SUFFIXES, write_beads
from hf_ancient.storage.outputs import open_output
from tests import samples

ANCIENT, MODERN = '=王<script>alert(1)</script>&\t"至\x01\u2028。', "@大王\r\n到了。"
BEADS = [
    Bead(ANCIENT, MODERN, (0,), (0, 1), (0, 35), (0, 8), 0.75),
    Bead("乃还。", "", (1,), (), (35, 38), (8, 8), 0.9),
]


def export(tmp_path, name):
    write_beads(BEADS, tmp_path / name)
    return tmp_path / name


def test_json_lines_and_parquet_hold_everything(tmp_path):
    rows = [json.loads(line) for line in export(tmp_path, "a.jsonl").read_text(encoding="utf-8").splitlines()]
    assert rows == pq.read_table(export(tmp_path, "a.PARQUET")).to_pylist()
    assert rows[0] == {
        "ancient": ANCIENT,
        "modern": MODERN,
        "ancient_ids": [0],
        "modern_ids": [0, 1],
        "ancient_span": [0, 35],
        "modern_span": [0, 8],
        "confidence": 0.75,
    }


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.tsv", "\t")])
def test_no_cell_is_a_formula(tmp_path, name, separator):
    with export(tmp_path, name).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter=separator))
    assert [(row["ancient"], row["modern"]) for row in rows] == [
        ("'" + ANCIENT, "'" + MODERN),
        ("乃还。", ""),
    ]


def test_tmx_is_well_formed_and_holds_the_pairs(tmp_path):
    root = ElementTree.parse(export(tmp_path, "a.tmx")).getroot()
    assert root.get("version") == "1.4"
    assert [segment.text for segment in root.iter("seg")] == [ANCIENT.replace("\x01", "␁"), MODERN]


def test_the_page_marks_shared_characters_and_doubts_and_runs_nothing(tmp_path):
    page = export(tmp_path, "a.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert all(
        part in page for part in ("&lt;script&gt;", "<mark>王</mark>", 'href="#row1"', 'id="row2" class="unmatched"')
    )


def test_the_page_counts_and_marks_what_a_reviewer_did(tmp_path):
    beads = align(samples.ANCIENT, samples.MODERN)
    beads[:2] = [*editing.unpair(beads, 0).beads, *editing.accept(beads, 1).beads]
    write_beads(beads, tmp_path / "a.html")
    page = html.parse(tmp_path / "a.html").getroot()
    assert page.xpath("string(//p)").startswith("7 pairs · 0 doubtful 存疑 · 2 unmatched 未配对 · ✓ 3 reviewed")
    assert page.xpath("//tr[td='✓']/@class") == ["reviewed unmatched", "reviewed unmatched", "reviewed"]


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("earlier")
    with pytest.raises(OSError, match="full"), open_output(path) as file:
        file.write("half")
        raise OSError("full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


UNSEALED = sorted(samples.ROOT.glob("tests/released/0.[12].0/alignment.*"))
SEALED = sorted({*samples.ROOT.glob("tests/released/*/alignment.*")} - {*UNSEALED})
REVIEWED = sorted(samples.ROOT.glob("tests/released/*/reviewed.*"))
FREE = "那人家在别处，另有个称呼。"


def release_and_suffix(path):
    return path.parent.name + path.suffix


def correct(path, old="阳城人，", new="陽城人，"):
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        book.active["B2"] = book.active["B2"].value.replace(old, new)
        book.save(path)
    elif path.suffix == ".parquet":
        table = pq.read_table(path)
        modern = pa.array([text.replace(old, new) for text in table["modern"].to_pylist()])
        pq.write_table(table.set_column(1, "modern", modern), path)
    else:
        old, new = ("表", "名") if path.suffix == ".html" else (old, new)
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def assert_kept(path):
    content = path.read_bytes()
    with pytest.raises(InputError, match="edits"):
        write_beads(align(samples.ANCIENT, samples.MODERN), path)
    assert path.read_bytes() == content


@pytest.mark.parametrize("suffix", EXPORT_SUFFIXES)
def test_only_an_export_that_nobody_edited_is_replaced(tmp_path, suffix):
    path = export(tmp_path, f"a{suffix}")
    write_beads(align(samples.ANCIENT, samples.MODERN), path)
    correct(path)
    assert_kept(path)
    write_beads([ReviewedBead("王至。", "大王到了。", (0,), (0,), (0, 3), (0, 5), 1.0)], tmp_path / f"b{suffix}")
    assert_kept(tmp_path / f"b{suffix}")


@pytest.mark.parametrize("row", [1, -1])
@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_deleting_a_row_is_an_edit(tmp_path, suffix, row):
    write_beads(align(samples.ANCIENT, samples.MODERN), path := tmp_path / f"a{suffix}")
    lines = path.read_bytes().splitlines(keepends=True)
    del lines[row]
    path.write_bytes(b"".join(lines))
    assert_kept(path)


@pytest.mark.parametrize("released", UNSEALED, ids=release_and_suffix)
def test_the_same_holds_for_exports_without_a_seal(tmp_path, released):
    path = shutil.copyfile(released, tmp_path / released.name)
    write_beads(align(samples.ANCIENT, samples.MODERN), path)
    assert path.read_bytes() != released.read_bytes()
    correct(shutil.copyfile(released, path))
    assert_kept(path)


@pytest.mark.parametrize("released", SEALED, ids=release_and_suffix)
def test_a_released_seal_still_shows_whether_it_was_edited(tmp_path, released):
    path = shutil.copyfile(released, tmp_path / released.name)
    write_beads(align("王至。", "大王到了。"), path)
    assert [pair[:2] for pair in ParallelData([path]).read("train")] == [("王至。", "大王到了。")]
    correct(shutil.copyfile(released, path))
    assert_kept(path)


@pytest.mark.parametrize("released", REVIEWED, ids=release_and_suffix)
def test_a_released_review_keeps_its_marks_and_is_never_replaced(tmp_path, released):
    merged = tuple(first + second for first, second in zip(*samples.PAIRS[:2], strict=True))
    pairs = list(ParallelData([released]).read("train"))
    assert [pair[:2] for pair in pairs] == [merged, *samples.PAIRS[2:]]
    assert [pair.reviewed for pair in pairs] == [True, *[False] * 6]
    assert_kept(shutil.copyfile(released, tmp_path / released.name))


@pytest.mark.parametrize(("name", "suffix"), [("dates", ".csv"), ("translate", ".html"), ("translate", ".jsonl")])
def test_no_other_command_replaces_an_edited_export(command, tmp_path, name, suffix):
    write_beads(align(samples.ANCIENT, samples.MODERN), path := tmp_path / f"a{suffix}")
    correct(path)
    assert command(name, "王至。", "-o", path).failed_with(path, "edits")


@pytest.mark.parametrize("name", [".csv", ".tsv", ".jsonl", ".tmx", "0.2.0/alignment.csv", "0.1.0/alignment.jsonl"])
def test_a_corpus_has_a_corrected_exports_rows_as_they_stand(command, tmp_path, name):
    path = tmp_path / f"a.{name.rpartition('.')[2]}"
    if "/" in name:
        shutil.copyfile(samples.ROOT / "tests/released" / name, path)
    else:
        write_beads(align(samples.ANCIENT, samples.MODERN), path)
    correct(path, samples.PAIRS[0][1], FREE)
    assert command("corpus", path, "-o", tmp_path / "out", "--num-proc", 1).status == 0
    data = ParallelData([tmp_path / "out"])
    assert [pair[:2] for pair in data.read(*data.splits())] == [(samples.PAIRS[0][0], FREE), *samples.PAIRS[1:]]
