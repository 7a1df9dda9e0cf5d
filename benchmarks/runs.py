"""Training runs for the papers' experiments. The same command carries on from where it stopped."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hf_ancient.pairs.pair import Pair
from hf_ancient.storage.outputs import open_output
from hf_ancient.storage.stored import read_json, write_json
from hf_ancient.training.run_folder import read_history

from .common import argument_parser

Scores = dict[str, Any]


def experiment_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argument_parser(description)
    parser.add_argument("--work", type=Path, default=Path("experiments"), help="where the runs are kept")
    parser.add_argument("--scores", type=Path, help="where each run's scores are kept (default: under --work)")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time; each needs cores to itself")
    parser.add_argument("--threads", type=int, default=1, help="cores for each run")
    return parser


def hf_ancient(*arguments: object, threads: int = 1) -> None:
    command = [sys.executable, "-m", "hf_ancient", *map(str, arguments)]
    if subprocess.run(command, env=os.environ | {"OMP_NUM_THREADS": str(threads)}, check=False).returncode:
        raise SystemExit(f"failed: {' '.join(command)}")


def write_pairs(path: Path, pairs: Iterable[Pair], fields: tuple[str, str] = ("ancient", "modern")) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_output(path) as file:
        for pair in pairs:
            print(json.dumps({fields[0]: pair.source, fields[1]: pair.target}, ensure_ascii=False), file=file)
    return path


def trained(folder: Path, options: Sequence[object], threads: int = 1) -> Path:
    if not read_history(folder):
        hf_ancient("train", *options, "-o", folder, threads=threads)
    return folder


def _curve(history: Scores, ending: str) -> list[float]:
    return [next(point[key] for key in point if key.endswith(ending)) for point in history["curve"]]


def scored_runs(
    arguments: argparse.Namespace,
    runs: Mapping[str, Callable[[], Sequence[object]]],
    measure: Callable[[str, Path], Scores],
) -> list[Scores]:
    """Train and measure each run that has no scores yet. Scores outlive their model, so a table can be made in parts.

    Args:
        runs: From a name that tells a run from any other to what prepares its data and gives `train`'s arguments.
        measure: Takes a run's name and its model.
    """
    folder = arguments.scores or arguments.work / "scores"
    folder.mkdir(parents=True, exist_ok=True)
    files = {name: folder / f"{name}.{arguments.split}.json" for name in runs}
    missing = {name: options() for name, options in runs.items() if not files[name].exists()}

    def run(name: str) -> None:
        model = trained(arguments.work / name, missing[name], arguments.threads)
        history = read_history(model)[-1]
        training = {
            "recipe": history["recipe"],
            "core_minutes": round(60 * history["core_hours"]),
            "steps": [point["step"] for point in history["curve"]],
            "kept_step": history.get("kept_step", history["steps"]),
            "dev_losses": _curve(history, "_loss"),
            "dev_bleus": _curve(history, "_bleu"),
        }
        write_json(files[name], training | measure(name, model))

    with ThreadPoolExecutor(arguments.jobs) as pool:
        list(pool.map(run, missing))
    return [read_json(file, dict, "delete it, and the run is measured again") for file in files.values()]
