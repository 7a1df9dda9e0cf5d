"""Writing a corpus as a folder that `load_dataset` opens."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from datasets.exceptions import DatasetGenerationError

from ..errors import InputError
from .builder import AlignedCorpus
from .card import dataset_card
from .shards import Tally

_ROWS_IN_A_FILE = 1_000_000


def check_corpus_output(output: Path) -> None:
    if output.is_file() or any(output.glob("*")):
        raise InputError(f"{output}: this exists and isn't empty, and would be lost; choose another -o or delete it")


def write_corpus(
    inputs: Sequence[Path], output: Path, num_proc: int = 1, terms: str | None = None, **options: Any
) -> Tally:
    """`output` appears whole or not at all. After a crash, the same call reuses what was aligned."""
    check_corpus_output(output)
    output = output.resolve()
    work = output.with_name(f".{output.name}.partial")
    for stale in work.glob("attempt-*"):
        shutil.rmtree(stale, ignore_errors=True)
    work.mkdir(parents=True, exist_ok=True)
    # A folder of its own, as the workers of a killed attempt may still hold their locks.
    attempt = Path(tempfile.mkdtemp(prefix="attempt-", dir=work))
    try:
        builder = AlignedCorpus(inputs, cache_dir=attempt, **options)
        builder._shard_folder = work / builder.config.name
        _prepare(builder, num_proc)
        _write_folder(builder, attempt / "corpus", terms)
    except InputError:
        shutil.rmtree(work)
        raise
    (attempt / "corpus").replace(output)
    shutil.rmtree(work, ignore_errors=True)
    return builder._tally


def _prepare(builder: AlignedCorpus, num_proc: int) -> None:
    try:
        builder.download_and_prepare(num_proc=num_proc if num_proc > 1 else None)
    except DatasetGenerationError as error:
        if isinstance(error.__cause__, InputError | OSError):
            raise error.__cause__ from None
        # From a worker process only the text of the traceback arrives.
        if failures := re.findall(r"^\w+Error: (\[Errno .*)", str(error.__cause__), re.MULTILINE):
            raise OSError(failures[0]) from None
        raise


def _write_folder(builder: AlignedCorpus, folder: Path, terms: str | None) -> None:
    (folder / "data").mkdir(parents=True)
    # `load_dataset` caches by the folder's name and the card's file patterns, and would serve an older corpus.
    tag = builder.config.name[:8]
    splits: Any = builder.as_dataset()
    for name, rows in splits.items():
        count = -(-len(rows) // _ROWS_IN_A_FILE)
        for index in range(count):
            file = folder / "data" / f"{name}-{tag}-{index:05d}-of-{count:05d}.parquet"
            rows.shard(count, index).to_parquet(file, batch_size=20_000)
    card = dataset_card(
        tag, builder._settings.method, terms, {str(name): len(rows) for name, rows in splits.items()}, builder._tally
    )
    (folder / "README.md").write_text(card, encoding="utf-8")
