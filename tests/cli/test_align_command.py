import json
import subprocess
import sys

import pytest

from tests.samples import ANCIENT, MODERN, PAIRS, invented_passage


@pytest.fixture
def texts(tmp_path):
    def write(ancient=ANCIENT, modern=MODERN, encoding="utf-8"):
        paths = tmp_path / "ancient.txt", tmp_path / "modern.txt"
        for path, text in zip(paths, (ancient, modern), strict=True):
            path.write_bytes(text.encode(encoding))
        return paths

    return write


def pairs_in(result):
    return [(bead["ancient"], bead["modern"]) for bead in map(json.loads, result.out.splitlines())]


def test_a_bom_or_a_named_encoding_changes_nothing(command, texts):
    assert pairs_in(command("align", *texts(encoding="utf-8-sig"))) == PAIRS
    assert pairs_in(command("align", *texts(encoding="gb18030"), "--encoding", "GB18030")) == PAIRS


def test_presplit_keeps_the_users_lines(command, texts):
    result = command("align", *texts("王至。大雨。\r\n\r\n乃还，", "大王到了。下大雨。\n于是返回。\n"), "--presplit")
    assert pairs_in(result) == [("王至。大雨。\r\n\r\n", "大王到了。下大雨。\n"), ("乃还，", "于是返回。\n")]


def test_interleaved_takes_one_file(command, texts):
    path, other = texts("\n".join(PAIRS[2]))
    assert pairs_in(command("align", path, "--interleaved")) == [(PAIRS[2][0] + "\n", PAIRS[2][1])]
    assert command("align", path).failed_with("two files")
    assert command("align", path, other, "--interleaved").failed_with("one file")


def test_bad_input(command, texts, tmp_path):
    assert command("align", *texts(ancient=" \n")).failed_with("ancient.txt", "empty")
    assert command("align", *texts(encoding="gb18030")).failed_with("ancient.txt", "--encoding")
    ancient, modern = texts()
    assert command("align", ancient, tmp_path / "gone.txt").failed_with("gone.txt", "No such file")
    assert command("align", ancient, modern, "--encoding", "klingon").failed_with("klingon")
    assert command("align", ancient, modern, "-o", tmp_path / "a.docx").failed_with("a.docx", ".tmx")
    assert command("align", ancient, modern, "-o", modern).failed_with("modern.txt", "input")
    assert modern.read_text(encoding="utf-8") == MODERN


def test_unrelated_files_get_one_line_of_warning(command, texts):
    result = command("align", *texts(modern=invented_passage(8)[1]))
    assert result.status == 0 and result.err.count("\n") == 1 and "unrelated" in result.err


def test_a_closed_pipe_is_no_error_and_torch_never_loads(texts):
    arguments = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "hf_ancient",
        "align",
        *texts(*invented_passage(2000)),
    ]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        imports = b"".join(iter(lambda: (line := process.stdout.readline()).startswith(b"import") and line, False))
        process.stdout.close()
    assert process.returncode == 141
    assert (
        b"rapidfuzz" in imports
        and b"torch" not in imports.replace(b"scipy._", b"").split()
        and b"transformers" not in imports
    )


def test_the_model_cuts_an_unpunctuated_original(command, tmp_path):
    (tmp_path / "a.txt").write_text("".join(filter(str.isalnum, ANCIENT)), encoding="utf-8")
    (tmp_path / "m.txt").write_text(MODERN, encoding="utf-8")
    beads = map(json.loads, command("align", tmp_path / "a.txt", tmp_path / "m.txt").out.splitlines())
    assert [bead["ancient"] for bead in beads] == ["".join(filter(str.isalnum, ancient)) for ancient, _ in PAIRS]
