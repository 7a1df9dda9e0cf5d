"""Training runs for the papers' experiments. The same command carries on from where it stopped."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hf_ancient.formats.outputs import open_output
from hf_ancient.formats.pair import Pair
from hf_ancient.training.run_folder import read_history

from .common import argument_parser


def experiment_parser(description: str | None, core_minutes: float) -> argparse.ArgumentParser:
    parser = argument_parser(description)
    parser.add_argument("--work", type=Path, default=Path("experiments"), help="where the runs are kept")
    parser.add_argument("--core-minutes", type=float, default=core_minutes, help="the budget of each model")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time; each needs a core to itself")
    return parser


def hf_ancient(*arguments: object, threads: int = 1) -> None:
    command = [sys.executable, "-m", "hf_ancient", *map(str, arguments)]
    if subprocess.run(command, env=os.environ | {"OMP_NUM_THREADS": str(threads)}, check=False).returncode:
        raise SystemExit(f"failed: {' '.join(command)}")


def write_pairs(path: Path, pairs: Iterable[Pair]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_output(path) as file:
        for pair in pairs:
            print(json.dumps({"ancient": pair.source, "modern": pair.target}, ensure_ascii=False), file=file)
    return path


def train_all(
    arguments: argparse.Namespace, runs: Mapping[str, Sequence[object]], shares: Mapping[str, float] | None = None
) -> dict[str, Path]:
    """From each run's name and arguments to its model. `shares` gives runs a part of the budget."""

    def train(name: str) -> Path:
        minutes = arguments.core_minutes * (shares[name] if shares else 1)
        folder = arguments.work / f"{name}-{minutes:g}min"
        if not read_history(folder):
            hf_ancient("train", *runs[name], "-o", folder, "--minutes", minutes)
        return folder

    with ThreadPoolExecutor(arguments.jobs) as pool:
        return dict(zip(runs, pool.map(train, runs), strict=True))


def core_minutes(model: Path) -> Any:
    """What a run got, which is less than its budget on a busy machine."""
    return round(60 * read_history(model)[-1]["core_hours"])
