"""What a release stored must open, and what it offered must stay. Never rewrite anything under released/."""

import inspect
import json
import pkgutil
import shutil

import pytest
import torch
from datasets import load_dataset
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

import hf_ancient
import hf_ancient.models
from hf_ancient.dates.tracking import Date
from hf_ancient.demo.saved_reviews import SavedReview, SavedReviews
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.translation.results import TranslatedSentence
from tests.samples import ANCIENT, MODERN, PAIRS, ROOT, TINY, tiny_options, toy_pairs, write_pairs

RELEASES = sorted((ROOT / "tests/released").iterdir())
RECORDS = {record.__name__: f"{record.__module__}:{record.__name__}" for record in (Date, TranslatedSentence)}


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


def expected(release, key):
    return json.loads((release / "expected.json").read_bytes())[key]


@pytest.mark.parametrize("architecture", TINY)
def test_checkpoints_give_what_they_gave(command, release, architecture, tmp_path):
    folder, then = release / architecture, expected(release, architecture)
    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    inputs = tokenizer(then["source"], text_target=then["target"], return_tensors="pt")
    assert inputs["input_ids"][0].tolist() == then["input_ids"]
    with torch.no_grad():
        assert model(**inputs).loss.item() == pytest.approx(then["loss"], rel=1e-3)
    assert command("train", release / "alignment.jsonl", "-o", tmp_path, "--from", folder, "--max-steps", 1).status == 0


def test_a_run_folder_resumes_from_its_checkpoint(command, release, tmp_path):
    folder = shutil.copytree(release / "run", tmp_path / "run")
    options = [release / "run-pairs.jsonl", "-o", folder, "--resume", "--max-steps", 5]
    assert command("train", *options, *tiny_options(learning_rate=0.5)).failed_with("different learning_rate")
    result = command("train", *options, *tiny_options())
    assert result.status == 0 and "step 5" in result.err
    is_first = release.name == "0.1.0"
    assert ("cleans pairs in another way" in result.err) == is_first
    moments = torch.load(folder / "checkpoint-5/optimizer.pt")["state"].values()
    assert max(state["step"] for state in moments) == 5
    assert (not json.loads((folder / "config.json").read_bytes())["term_token_ids"]) == is_first


@pytest.mark.parametrize("is_finished", [True, False])
def test_a_run_folder_refuses_other_data(command, release, tmp_path, is_finished):
    folder = shutil.copytree(release / "run", tmp_path / "run")
    if not is_finished:
        (folder / "training_history.json").unlink()
    options = ["-o", folder, "--resume", "--max-steps", 4]
    for pairs in (toy_pairs(9), toy_pairs(200)):
        assert command("train", write_pairs(tmp_path / "other.jsonl", pairs), *options).failed_with("different data")
    assert "step 4" in command("train", release / "run-pairs.jsonl", *options).err


def test_the_corpus_and_the_alignment_open_whole(release):
    (split,) = load_dataset(str(release / "corpus")).values()
    assert [(row["translation"]["lzh"], row["translation"]["zh"]) for row in split] == PAIRS
    for path in {release / "corpus", release / "alignment.jsonl", *release.glob("alignment.*")}:
        assert [pair[:2] for pair in ParallelData([path]).read("train")] == PAIRS


@pytest.mark.parametrize("release", [each for each in RELEASES if each.name != "0.1.0"], ids=lambda each: each.name)
def test_a_saved_review_opens_with_its_edits_and_their_history(release, tmp_path):
    path = shutil.copyfile(release / "reviews.sqlite", tmp_path / "reviews.sqlite")
    ((key, title),) = SavedReviews(path).titles().items()
    assert title.startswith(PAIRS[0][0])
    saved = SavedReview(path, key)
    beads = saved.review.beads
    assert [(bead.ancient.strip(), bead.modern.strip()) for bead in beads[1:]] == PAIRS[2:]
    assert [(ANCIENT[slice(*bead.ancient_span)], MODERN[slice(*bead.modern_span)]) for bead in beads] == [
        (bead.ancient, bead.modern) for bead in beads
    ]
    assert beads[0].ancient_ids == (0, 1) and saved.review.counts["reviewed"] == 1
    saved.take("redo")
    assert saved.review.counts["reviewed"] == 2


def test_functions_and_classes_keep_their_arguments(release):
    for name, arguments in expected(release, "arguments").items():
        # The manual shows the records' fields, but not where their classes are, nor the order of keywords.
        place = RECORDS.get(name.rpartition(":")[2], name)
        assert set(arguments) <= set(inspect.signature(pkgutil.resolve_name(place)).parameters), name
    assert set(expected(release, "exports")) <= set(hf_ancient.__all__)


def test_commands_keep_their_flags(command, release):
    for name, flags in expected(release, "flags").items():
        assert set(flags) <= set(command(name, "--help").out.replace(",", " ").split()), name
