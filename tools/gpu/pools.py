"""Turn a pack into files of large, ready batches, on many cores, as one GPU reads faster than a loader can write.

    python -m tools.gpu.pools PACK -o POOLS

Each pool has noise of its own. Training can start as soon as the first is there.
"""

import argparse
import multiprocessing
import os
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.models.configuration_translator import PAD_ID
from hf_ancient.models.modeling_translator import IGNORED
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.storage.outputs import replacing
from hf_ancient.training.data.batching import Batch, BatchStream
from hf_ancient.training.data.cleaning import select_pairs
from hf_ancient.training.recipes import choose_recipe
from hf_ancient.training.tasks import dev_batches, training_tasks
from tools.train_shipped import RECIPE, training_files

DEV_NAME = "dev.pt"
# Over twenty passes, a large model would learn by heart whatever came up much more often than the rest.
MIXTURE = choose_recipe(
    "copy-transformer",
    "default",
    RECIPE | {"punctuation_share": 0.14, "genre_weights": {"philosophy": 1.3, "tales": 1.2}},
)
CLASSICS_REPEATS = 2
# The fused attention pads rows of any other length, and a layer would be compiled again for those.
ALIGNMENT = 8
_FILLERS = {"input_ids": PAD_ID, "decoder_input_ids": PAD_ID, "labels": IGNORED, "punctuation_targets": IGNORED}
Tensors = dict[str, Tensor]


def _aligned(lengths: np.ndarray) -> np.ndarray:
    return -(-lengths // ALIGNMENT) * ALIGNMENT


def _stacked(rows: list[np.ndarray], width: int, filler: int) -> Tensor:
    table = np.full((len(rows), width), filler, np.int16)
    for place, row in zip(table, rows, strict=True):
        place[: len(row)] = row[:width]
    return torch.from_numpy(table)


def _regrouped_alike(batches: list[Batch], tokens: int) -> Iterator[Tensors]:
    rows = {name: [row for batch in batches for row in batch[name].numpy()] for name in _FILLERS if name in batches[0]}
    sources = _aligned(torch.cat([(batch["input_ids"] != PAD_ID).sum(1) for batch in batches]).numpy())
    targets = np.zeros_like(sources)
    if "labels" in rows:
        targets = _aligned(torch.cat([(batch["labels"] != IGNORED).sum(1) for batch in batches]).numpy())
    # The sources' lengths run up and down in turn, so that a batch which spans two lengths of target stays even.
    order = np.lexsort((sources * np.where(targets // ALIGNMENT % 2, 1, -1), targets))
    while len(order):
        widths = np.maximum.accumulate(sources[order]) + targets[order]
        count = max(1, np.searchsorted(widths * np.arange(1, len(order) + 1), tokens, "right"))
        taken, order = order[:count], order[count:]
        source, target = sources[taken].max(), targets[taken].max()
        yield {
            name: _stacked(
                [each[row] for row in taken],
                target if name in ("decoder_input_ids", "labels") else source,
                _FILLERS[name],
            )
            for name, each in rows.items()
        }


def regrouped(batches: Iterable[Batch], tokens: int) -> list[Tensors]:
    """The same rows in batches of at most so many tokens, by their lengths once noise and hints are in."""
    kinds: dict[bool, list[Batch]] = {}
    for batch in batches:
        kinds.setdefault("labels" in batch, []).append(batch)
    return [large for alike in kinds.values() for large in _regrouped_alike(alike, tokens)]


def token_count(batch: Tensors) -> int:
    """With the padding."""
    return sum(batch[name].numel() for name in ("input_ids", "labels") if name in batch)


def _save(contents: object, path: Path) -> None:
    with replacing(path) as partial:
        torch.save(contents, partial)


def _write_pools(stream: BatchStream, numbers: range, arguments: argparse.Namespace) -> None:
    size = arguments.pool_tokens // MIXTURE.batch_tokens
    for number in numbers:
        if not (path := arguments.output / f"pool-{number:04}.pt").exists():
            batches = regrouped((stream[number * size + index] for index in range(size)), arguments.batch_tokens)
            # A few rows that are left over would weigh as much as a whole batch.
            _save([batch for batch in batches if 4 * token_count(batch) >= arguments.batch_tokens], path)


def read_pools(folder: Path, device: torch.device) -> Iterator[Tensors]:
    """Without end. A pool is read again only when none is newer."""
    reads: dict[Path, int] = {}
    rng = random.Random(0)
    while True:
        path = min(sorted(folder.glob("pool-*.pt")), key=lambda each: reads.get(each, 0))
        reads[path] = reads.get(path, 0) + 1
        batches = [on_device(batch, device) for batch in torch.load(path)]
        rng.shuffle(batches)
        yield from batches


def on_device(batch: Tensors, device: torch.device) -> Tensors:
    return {name: value.to(device).long() for name, value in batch.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--pools", type=int, default=250)
    parser.add_argument("--pool-tokens", type=int, default=6_000_000)
    parser.add_argument("--batch-tokens", type=int, default=64_000)
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    torch.set_num_threads(1)

    model, tokenizer = load_checkpoint(None)
    config, files = model.config, training_files(arguments.pack, CLASSICS_REPEATS)
    table = select_pairs(ParallelData(files).read("train"), MIXTURE, classical=True).table
    stream = BatchStream(training_tasks(table, config.directions, config, tokenizer, MIXTURE, 0), 0, 0, 0)
    arguments.output.mkdir(parents=True, exist_ok=True)
    if not (arguments.output / DEV_NAME).exists():
        pairs = list(ParallelData([arguments.pack / "dev.jsonl.xz"]).read("train"))
        dev = dev_batches(pairs, config.directions, config, tokenizer, MIXTURE)
        large = {name: regrouped(batches, arguments.batch_tokens) for name, batches in dev.items()}
        _save({"pairs": len(table), "batches": large}, arguments.output / DEV_NAME)
    shares = (range(first, arguments.pools, arguments.processes) for first in range(arguments.processes))
    workers = [
        multiprocessing.get_context("fork").Process(target=_write_pools, args=(stream, share, arguments))
        for share in shares
    ]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        raise SystemExit("some pools could not be written; the same command writes those that are missing")


if __name__ == "__main__":
    main()
