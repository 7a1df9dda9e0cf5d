"""The benchmarks' data folder, timed commands and tables."""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from hf_ancient.pairs.pair import Pair
from hf_ancient.pairs.records import field_choices, read_records


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder; see docs/results.md")
    return parser


def data_folder(description: str | None) -> Path:
    return argument_parser(description).parse_args().data


def passages(data: Path) -> Iterator[Pair]:
    for path in sorted((data / "classical" / "passages").glob("*.jsonl*")):
        yield from read_records(path, field_choices(None, None))


def sentence_pairs(data: Path, split: str) -> list[Pair]:
    return list(read_records(data / "classical" / f"{split}.jsonl", field_choices(None, None)))


def finnish_pairs(data: Path, name: str) -> list[Pair]:
    return list(read_records(data / "fi-en" / f"{name}.jsonl.xz", [("fi", "en")]))


def gold_documents(data: Path, name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (data / "alignment" / f"{name}.jsonl").read_bytes().splitlines()]


def run_command(*arguments: object) -> list[float]:
    """Wall seconds, and the peak memory of the command with its workers in MB."""
    start, peak = time.monotonic(), 0
    with psutil.Popen(
        [sys.executable, "-m", "hf_ancient", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak,
                    sum(member.memory_info().rss for member in (process, *process.children(recursive=True))),
                )
            time.sleep(0.05)
    if process.returncode:
        raise SystemExit(f"failed: {arguments}")
    return [time.monotonic() - start, peak / 1e6]


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print(flush=True)
