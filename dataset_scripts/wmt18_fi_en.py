"""Download WMT18's Finnish-English pairs as a corpus that `train`, `evaluate` and `load_dataset` open."""

import argparse
import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datasets
from huggingface_hub import DatasetCardData

from hf_ancient.cli.reporting import run_reporting_errors
from hf_ancient.corpus.download import download_tree
from hf_ancient.errors import InputError
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.storage.outputs import check_new_folder, move_into, owning_folder

SITE = "https://data.statmt.org"
ARCHIVES = (
    "wmt18/translation-task/training-parallel-ep-v8.tgz",
    "wmt18/translation-task/rapid2016.tgz",
    "wmt19/translation-task/dev.tgz",
)
# For each split and origin, the Finnish file and the English one.
FILES = {
    "train": {
        "europarl-v8": ("training/europarl-v8.fi-en.fi", "training/europarl-v8.fi-en.en"),
        "rapid2016": ("rapid2016.en-fi.fi", "rapid2016.en-fi.en"),
    },
    "validation": {"newsdev2015": ("dev/newsdev2015-fien-src.fi.sgm", "dev/newsdev2015-fien-ref.en.sgm")},
    "test": {"newstest2018": ("dev/newstest2018-fien-src.fi.sgm", "dev/newstest2018-fien-ref.en.sgm")},
}
FEATURES = datasets.Features(
    translation=datasets.Translation(["fi", "en"]), origin=datasets.Value("string"), document=datasets.Value("string")
)
TERMS = (
    "From the WMT18 news translation task: Europarl v8 (Philipp Koehn) and the Rapid corpus of EU press releases "
    "(Tilde). The news sets are free for research that cites Bojar et al., Findings of WMT 2018; other uses need "
    "their owners' consent. Lines with an empty side were left out."
)


def rows(folder: Path, split: str) -> Iterator[dict[str, Any]]:
    for origin, names in FILES[split].items():
        for pair in ParallelData([folder / name for name in names]).read(split):
            yield {"translation": {"fi": pair.source, "en": pair.target}, "origin": origin, "document": pair.document}


def write_split(downloads: Path, split: str, data: Path) -> Path:
    try:
        table: Any = datasets.Dataset.from_generator(
            rows, FEATURES, str(downloads / "cache"), gen_kwargs={"folder": downloads, "split": split}
        )
    except datasets.exceptions.DatasetGenerationError as error:
        if isinstance(error.__cause__, InputError | OSError):
            raise error.__cause__ from None
        raise
    table.to_parquet(file := data / split)
    # `load_dataset` caches by file name, and would serve an older corpus.
    with file.open("rb") as written:
        return file.rename(data / f"{split}-{hashlib.file_digest(written, 'sha256').hexdigest()[:8]}.parquet")


def build(output: Path, site: str) -> None:
    check_new_folder(output)
    # Beside the output, so that the finished corpus moves into place at once.
    with owning_folder(output), tempfile.TemporaryDirectory(prefix=f".{output.name}.", dir=output.parent) as work:
        downloads, corpus = Path(work), Path(work, "corpus")
        for archive in ARCHIVES:
            download_tree(f"{site.rstrip('/')}/{archive}", downloads)
        (corpus / "data").mkdir(parents=True)
        files = [
            {"split": split, "path": f"data/{write_split(downloads, split, corpus / 'data').name}"} for split in FILES
        ]
        metadata = DatasetCardData(
            language=["fi", "en"],
            task_categories=["translation"],
            configs=[{"config_name": "default", "data_files": files}],
        )
        card = f"---\n{metadata.to_yaml()}\n---\n\n# Finnish and English sentence pairs\n\n{TERMS}\n"
        (corpus / "README.md").write_text(card, encoding="utf-8")
        move_into(corpus, output, last="README.md")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--url", default=SITE, help="a mirror of the site")
    arguments = parser.parse_args()
    raise SystemExit(run_reporting_errors(lambda: build(arguments.output.resolve(), arguments.url)))
