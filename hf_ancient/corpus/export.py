"""Writing a corpus as a folder that `load_dataset` opens."""

import shutil
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

from datasets.exceptions import DatasetGenerationError

from ..errors import InputError
from ..storage.outputs import check_new_folder, move_into, owning_folder
from .builder import AlignedCorpus
from .card import dataset_card
from .report import write_report
from .shards import Tally
from .workers import worker_pool

_ROWS_IN_A_FILE = 1_000_000


def write_corpus(
    inputs: Sequence[Path], output: Path, num_proc: int = 1, terms: str | None = None, **options: Any
) -> Tally:
    """`output` appears whole or not at all. After a crash or a full disk, the same call reuses what was aligned."""
    work = output.resolve().with_name(f".{output.resolve().name}.partial")
    with owning_folder(output):
        try:
            check_new_folder(output)
            shutil.rmtree(work / "attempt", ignore_errors=True)
            builder = AlignedCorpus(inputs, cache_dir=work / "attempt", **options)
            builder._shard_folder = work / builder.config.name
            with worker_pool(num_proc) as builder._pool:
                _prepare(builder)
            _write_folder(builder, work / "attempt/corpus", terms)
            move_into(work / "attempt/corpus", output.resolve(), last="README.md")
        except (InputError, KeyboardInterrupt):
            shutil.rmtree(work, ignore_errors=True)
            raise
        shutil.rmtree(work, ignore_errors=True)
    return builder._tally


def _prepare(builder: AlignedCorpus) -> None:
    try:
        builder.download_and_prepare()
    except DatasetGenerationError as error:
        if isinstance(error.__cause__, InputError | OSError):
            raise error.__cause__ from None
        if isinstance(error.__cause__, BrokenExecutor):
            raise OSError("a worker was killed, perhaps for want of memory") from None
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
    write_report(builder._tally, folder)
    (folder / "README.md").write_text(card, encoding="utf-8")
