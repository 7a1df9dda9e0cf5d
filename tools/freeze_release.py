"""Store what this release writes and offers under tests/released/, for later releases to be tested against.

Run it from the project's root, as `python -m tools.freeze_release`, once for each new format or interface.
"""

import inspect
import json
import pkgutil
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import hf_ancient
from hf_ancient.alignment import editing
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.cli.main import COMMANDS, main
from hf_ancient.demo.saved_reviews import SavedReviews
from hf_ancient.reports.exports import write_beads
from tests.samples import ANCIENT, MODERN, PAIRS, ROOT, TINY, tiny_options, write_pairs

FUNCTIONS = [name for name in hf_ancient.__all__ if name.islower()]
CLASSES = (
    "corpus:AlignedCorpus",
    "alignment.beads:Bead",
    "translation.results:TranslatedSentence",
    "dates.tracking:Date",
    "checking.documents:CheckedBead",
    "checking.findings:Finding",
    "library.entries:Entry",
)
EXPORTS = ("jsonl", "tsv", "csv", "xlsx", "parquet", "tmx")


def run(*arguments: Any) -> None:
    if main(list(map(str, arguments))):
        raise SystemExit(f"failed: {arguments}")


def freeze_checkpoint(architecture: str, release: Path, scratch: Path) -> dict[str, Any]:
    trained = scratch / architecture
    run("train", release / "alignment.jsonl", "-o", trained, "--max-steps", 20, *tiny_options(architecture))
    # The copies of the code are left out: the package opens the checkpoint with its own.
    shutil.copytree(trained, release / architecture, ignore=shutil.ignore_patterns("checkpoint-*", "*.py"))
    model, tokenizer = load_checkpoint(trained)
    source, target = "陳勝者，𠮷人也。", PAIRS[0][1]
    inputs = tokenizer(source, text_target=target, return_tensors="pt")
    loss = model(**inputs).loss.item()
    return {"source": source, "target": target, "input_ids": inputs["input_ids"][0].tolist(), "loss": loss}


def freeze_run(release: Path, scratch: Path) -> None:
    """A run folder with its checkpoint, to be carried on."""
    pairs = write_pairs(release / "run-pairs.jsonl", PAIRS)
    run("train", pairs, "-o", scratch / "run", "--max-steps", 3, *tiny_options())
    shutil.copytree(scratch / "run", release / "run", ignore=shutil.ignore_patterns("*.py", "training_args.bin"))


def freeze_review(release: Path) -> None:
    """As the demo saves and exports one: the first two rows merged, and the next accepted and then undone."""
    reviews = SavedReviews(release / "reviews.sqlite")
    with reviews.open(reviews.add("sample", hf_ancient.align(ANCIENT, MODERN))) as saved:
        for row, make_edit in enumerate((editing.merge_with_next, editing.accept)):
            if not (edit := make_edit(saved.review.beads, row)):
                raise SystemExit(f"failed: {make_edit.__name__}")
            saved.take(edit)
        saved.take("undo")
        for extension in EXPORTS:
            write_beads(saved.review.beads, release / f"reviewed.{extension}")


def public_arguments(name: str) -> list[str]:
    return [each for each in inspect.signature(pkgutil.resolve_name(name)).parameters if not each.startswith("_")]


def flags(command: str) -> list[str]:
    text = subprocess.check_output([sys.executable, "-m", "hf_ancient", command, "--help"], text=True)
    return sorted(set(re.findall(r"(?:^  |, )(--?[a-z][a-z-]*)", text, re.MULTILINE)))


def freeze(release: Path, scratch: Path) -> None:
    release.mkdir(parents=True)
    for name, text in (("ancient", ANCIENT), ("modern", MODERN)):
        (scratch / name).write_text(text, encoding="utf-8")
    for extension in EXPORTS:
        run("align", scratch / "ancient", scratch / "modern", "-o", release / f"alignment.{extension}")
    freeze_review(release)
    freeze_run(release, scratch)
    run("corpus", write_pairs(scratch / "book.jsonl", [(ANCIENT, MODERN)]), "-o", release / "corpus")
    names = [*(f"hf_ancient:{name}" for name in FUNCTIONS), *(f"hf_ancient.{name}" for name in CLASSES)]
    expected = {architecture: freeze_checkpoint(architecture, release, scratch) for architecture in TINY} | {
        "exports": hf_ancient.__all__,
        "arguments": {name: public_arguments(name) for name in names},
        "flags": {command: flags(command) for command in COMMANDS},
    }
    (release / "expected.json").write_text(json.dumps(expected, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        freeze(ROOT / "tests" / "released" / hf_ancient.__version__, Path(folder))
