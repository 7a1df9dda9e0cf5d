"""The scripts for published corpora, against a server on loopback."""

import subprocess
import sys

import datasets
import pytest

from hf_ancient.pairs.parallel import ParallelData
from tests.samples import ANCIENT, MODERN, PAIRS, ROOT, archive, serving_bytes


def run_script(name, served, output):
    with serving_bytes(served) as address:
        script = [sys.executable, ROOT / "dataset_scripts" / name, "--url", address, "-o", output]
        return subprocess.run(script, capture_output=True, text=True)


def sgml(segment):
    return f'<srcset><doc docid="yle.1"><seg id="1">{segment}</seg></doc></srcset>'


CHAPTER = "Classical-Modern-1/双语数据/史记/世家/陈涉"
CLASSICAL = {f"{CHAPTER}/source.txt": ANCIENT, f"{CHAPTER}/target.txt": MODERN, f"{CHAPTER}/bitext.txt": "unused"}
FINNISH = {
    "training/europarl-v8.fi-en.fi": "Istunto on avattu.\n\nKiitos.\n",
    "training/europarl-v8.fi-en.en": "The sitting is open.\n(Applause)\nThank you.\n",
    "rapid2016.en-fi.fi": "Lisätietoja\n",
    "rapid2016.en-fi.en": "More information\n",
    "dev/newsdev2015-fien-src.fi.sgm": sgml("Sataa."),
    "dev/newsdev2015-fien-ref.en.sgm": sgml("It rains."),
    "dev/newstest2018-fien-src.fi.sgm": sgml("B&Q sulkee."),
    "dev/newstest2018-fien-ref.en.sgm": sgml("B&Q closes."),
}


def test_classical_modern(tmp_path):
    run_script("classical_modern.py", archive(CLASSICAL), tmp_path / "out")
    (split,) = datasets.load_dataset(str(tmp_path / "out")).values()
    assert [(row["lzh"], row["zh"]) for row in split["translation"]] == PAIRS
    assert "unclear" in (tmp_path / "out/README.md").read_text(encoding="utf-8")


def test_wmt18(tmp_path):
    run_script("wmt18_fi_en.py", archive(FINNISH), tmp_path / "out")
    assert datasets.load_dataset(str(tmp_path / "out"))["test"][0] == {
        "translation": {"fi": "B&Q sulkee.", "en": "B&Q closes."},
        "origin": "newstest2018",
        "document": "yle.1",
    }
    pairs = ParallelData([tmp_path / "out"], given_languages=["fi", "en"]).read("train")
    assert [pair.target for pair in pairs] == ["The sitting is open.", "Thank you.", "More information"]


@pytest.mark.parametrize(
    ("name", "served", "cause"),
    [
        ("classical_modern.py", archive(CLASSICAL)[:300], "cut short"),
        ("wmt18_fi_en.py", archive(FINNISH | {"rapid2016.en-fi.en": "One\nTwo\n"}), "fewer lines"),
    ],
    ids=["cut short", "unequal"],
)
def test_a_bad_download_gets_one_line_and_leaves_nothing(tmp_path, name, served, cause):
    result = run_script(name, served, tmp_path / "out")
    errors = [line for line in result.stderr.splitlines() if "error" in line.lower()]
    assert (result.returncode, len(errors), list(tmp_path.iterdir())) == (1, 1, [])
    assert cause in errors[0]
