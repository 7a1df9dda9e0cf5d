"""The benchmarks' data folder and their tables."""

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from hf_ancient.formats.pair import Pair
from hf_ancient.formats.records import field_choices, read_records


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder with alignment/ and classical/; see docs/results.md")
    return parser


def data_folder(description: str | None) -> Path:
    return argument_parser(description).parse_args().data


def passages(data: Path) -> Iterator[Pair]:
    for path in sorted((data / "classical" / "passages").glob("*.jsonl*")):
        yield from read_records(path, field_choices(None, None))


def sentence_pairs(data: Path, split: str) -> list[Pair]:
    return list(read_records(data / "classical" / f"{split}.jsonl", field_choices(None, None)))


def gold_documents(data: Path, name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (data / "alignment" / f"{name}.jsonl").read_bytes().splitlines()]


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print(flush=True)
