import csv
import json
from xml.etree import ElementTree

import pyarrow.parquet as pq
import pytest

from hf_ancient.alignment.beads import Bead
from hf_ancient.formats.exports import write_beads
from hf_ancient.formats.outputs import open_output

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


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("earlier")
    with pytest.raises(OSError, match="full"), open_output(path) as file:
        file.write("half")
        raise OSError("full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
