"""Ordinary slips lose nothing."""

import csv
import io
import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import time

import psutil
import pytest

import hf_ancient
from hf_ancient.storage.outputs import owning_folder
from tests.samples import ANCIENT, MODERN, PAIRS, invented_passage, tiny_options, write_pairs

COMMAND = [sys.executable, "-m", "hf_ancient"]


@pytest.fixture
def texts(tmp_path):
    for name, text in (("ancient.txt", ANCIENT), ("modern.txt", MODERN)):
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / "ancient.txt", tmp_path / "modern.txt"


@pytest.mark.parametrize("name", ["translate", "punctuate"])
def test_an_input_is_never_the_output_however_it_is_redirected(texts, name):
    path = texts[0]
    with path.open("rb") as read, path.open("ab") as appended:
        results = [
            subprocess.run([*COMMAND, name, "-o", path], stdin=read, stderr=subprocess.PIPE, text=True),
            subprocess.run([*COMMAND, name, "-i", path], stdout=appended, stderr=subprocess.PIPE, text=True),
        ]
    assert all(result.returncode == 1 and "also an input" in result.stderr for result in results)
    assert path.read_text(encoding="utf-8") == ANCIENT


@pytest.mark.parametrize("name", ["translate", "punctuate"])
def test_a_files_name_is_not_taken_for_the_text(command, texts, name):
    assert command(name, texts[0]).failed_with(texts[0], "-i")


@pytest.mark.parametrize("name", ["train", "corpus", "evaluate"])
def test_a_second_command_on_one_folder_is_refused(command, toy_data, tmp_path, name):
    with owning_folder(tmp_path / "out"):
        assert command(name, toy_data, "-o", tmp_path / "elsewhere/../out").failed_with("another command")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suffix", [".tsv", ".parquet"])
def test_an_output_keeps_its_mode_and_a_read_only_one_is_refused(command, texts, tmp_path, suffix):
    output = tmp_path / f"out{suffix}"
    output.touch(0o600)
    assert command("align", *texts, "-o", output).status == 0
    assert stat.S_IMODE(output.stat().st_mode) == 0o600
    output.write_bytes(b"mine")
    output.chmod(0o444)
    assert command("align", *texts, "-o", output).failed_with(output, "read-only")
    assert output.read_bytes() == b"mine"


def test_an_empty_output_folder_keeps_its_mode(command, tmp_path):
    (tmp_path / "out").mkdir(0o700)
    assert command("corpus", write_pairs(tmp_path / "a.jsonl", PAIRS), "-o", tmp_path / "out").status == 0
    assert stat.S_IMODE((tmp_path / "out").stat().st_mode) == 0o700
    assert sorted(entry.name for entry in (tmp_path / "out").iterdir()) == ["README.md", "data", "report.tsv"]


@pytest.mark.parametrize("how", ["ctrl-c", "SIGTERM", "SIGKILL"])
def test_a_stopped_corpus_leaves_no_workers_or_litter(command, tmp_path, how):
    path = write_pairs(tmp_path / "a.jsonl", [invented_passage(2000)] * 60)
    arguments = [*COMMAND, "corpus", path, "-o", tmp_path / "out", "--num-proc", "2"]

    def allow_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        arguments, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=allow_ctrl_c
    ) as process:
        while not list(tmp_path.glob(".out.partial/*/*.aligned")):
            assert process.poll() is None
            time.sleep(0.01)
        workers = psutil.Process(process.pid).children(recursive=True)
        if how == "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.send_signal(getattr(signal, how))
        # This ends only when the workers, which share the pipe, have gone too.
        errors = process.communicate(timeout=60)[1].decode()
    assert len(workers) >= 2 and "Traceback" not in errors and process.returncode != 0
    if how == "SIGKILL":
        (tmp_path / "out").write_bytes(b"")
        assert command("corpus", path, "-o", tmp_path / "out").failed_with("exists")
        (tmp_path / "out").unlink()
    else:
        assert errors.count("hf-ancient:") == 1
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("damage", [b"", b"[1]", b'{"a": "\\ud800"}', None])
@pytest.mark.parametrize(
    "name",
    [
        "run.json",
        "training_history.json",
        *(f"checkpoint-200/{name}" for name in ("optimizer.pt", "rng_state.pth", "trainer_state.json")),
        *(f"checkpoint-200/{name}" for name in ("tokenizer.json", "config.json", "model.safetensors")),
    ],
)
def test_a_damaged_file_of_a_run_is_named_and_nothing_is_deleted(command, toy_data, toy_model, tmp_path, name, damage):
    path = shutil.copytree(toy_model, tmp_path / "run") / name
    path.write_bytes(path.read_bytes()[:200] if damage is None else damage)
    before = set((tmp_path / "run").rglob("*"))
    options = ["--resume", "--max-steps", 201, *tiny_options(learning_rate=0.01)]
    assert command("train", toy_data, "-o", tmp_path / "run", *options).failed_with(path)
    assert set((tmp_path / "run").rglob("*")) == before


@pytest.mark.parametrize("field", ["ancient", "id", "origin"])
@pytest.mark.parametrize("form", ["{}\n", "[{}]"])
def test_a_lone_surrogate_never_gives_a_traceback(command, tmp_path, field, form):
    record = {"ancient": ANCIENT, "modern": MODERN, field: "王\udc00至"}
    (tmp_path / "a.json").write_text(form.format(json.dumps(record)))
    assert command("corpus", tmp_path / "a.json", "-o", tmp_path / "out").failed_with("a.json")


@pytest.mark.parametrize("opening", ["[", '{"a":', '[{"a":'])
def test_deeply_nested_json_is_refused(command, tmp_path, opening):
    (tmp_path / "a.json").write_text(opening * 200_000)
    assert command("corpus", tmp_path / "a.json", "-o", tmp_path / "out").failed_with("a.json", "nested")


@pytest.mark.parametrize("text", [{"a": "王至。"}, b"abc", None, ["王至。", 1]])
def test_what_is_no_text_is_refused(text):
    for job in (hf_ancient.translate, hf_ancient.translate_document, hf_ancient.punctuate):
        with pytest.raises(TypeError, match="expected a string"):
            job(text)
    with pytest.raises(TypeError, match="a string or a list"):
        hf_ancient.align(text, "大王到了。")


@pytest.mark.parametrize("beams", [-1, 1.5, "3"])
def test_beams_must_be_a_count(beams):
    with pytest.raises(hf_ancient.InputError, match="beams"):
        hf_ancient.translate("王至。", beams=beams)


@pytest.mark.parametrize(
    ("flag", "given", "output"),
    [
        ("--prompt", "p.txt", "p.txt"),
        ("--glossary", "p.txt", "p.txt"),
        ("--model", "model", "model/vocab.txt"),
        ("--model", "adapter", "model/vocab.txt"),
        ("--memory", "corpus", "corpus/README.md"),
    ],
)
def test_no_file_that_a_command_reads_is_its_output(command, tmp_path, flag, given, output):
    files = {output: "{text}", "corpus/data/train-00000-of-00001.parquet": ""}
    files["adapter/adapter_config.json"] = json.dumps({"base_model_name_or_path": str(tmp_path / "model")})
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert command("translate", "王至。", flag, tmp_path / given, "-o", tmp_path / output).failed_with("also an input")
    assert (tmp_path / output).read_text() == "{text}"


def test_what_a_killed_command_left_is_cleared(command, tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as dead:
        pass
    kept = {f".out.txt.{os.getppid()}.partial", f".other.txt.{dead.pid}.partial"}
    for name in (*kept, f".out.txt.{dead.pid}.partial"):
        (tmp_path / name).touch()
    assert command("dates", "王至。", "-o", tmp_path / "out.txt").status == 0
    assert {entry.name for entry in tmp_path.iterdir()} == {*kept, "out.txt"}


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.jsonl", '{"source"'), ("a.HTML", "<!doctype"), ("a.tsv", "王至。\t"), ("a.zh", ""), ("a", "")],
)
def test_the_extension_picks_the_format(command, toy_model, tmp_path, name, start):
    assert command("translate", "王至。", "--model", toy_model, "-o", tmp_path / name).status == 0
    expected = start or command("translate", "王至。", "--model", toy_model).out
    assert (tmp_path / name).read_text("utf-8").startswith(expected)


@pytest.mark.parametrize(
    "line",
    [
        *(f"translate 王至。 -o a.{suffix}" for suffix in ("xlsx", "csv", "json", "tmx", "pdf", "txt.gz")),
        "translate 王至。 --format docx -o a.txt",
        "translate 王至。 --format text -o a.docx",
        "translate 王至。 --format html -o a.jsonl",
        "punctuate 王至 -o a.jsonl",
        "punctuate 王至 -o a.docx",
        "dates 王至。 --format csv -o a.xlsx",
        "check ancient.txt modern.txt --format html -o a.pdf",
        "corpus ancient.txt -o a.parquet",
        "evaluate ancient.txt modern.txt -o a.json",
    ],
)
def test_an_extension_that_would_mislead_is_refused(command, texts, monkeypatch, line):
    monkeypatch.chdir(texts[0].parent)
    assert command(*line.split()).failed_with("extension")
    assert not os.path.exists(line.split()[-1])


def test_side_by_side_is_tsv(command, toy_model):
    for text in ('"王至。\n乃还。', '"=2+2"乃还。'):
        arguments = ["translate", text, "--model", toy_model, "--format"]
        records = map(json.loads, command(*arguments, "jsonl").out.splitlines())
        rows = csv.reader(io.StringIO(command(*arguments, "side-by-side").out), delimiter="\t", strict=True)
        assert [row[:2] for row in rows] == [[each["source"], each["translation"]] for each in records]
