"""What `check` found: for people, as JSON Lines, and as a page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TextIO

from ..checking.documents import CheckedBead
from ..storage.escaping import json_line
from ..text.plurals import counted
from .pages import Run, marked_runs, templates

_LINE_END = re.compile(r"\r\n?|\n")


def _sides(record: CheckedBead) -> Iterator[Iterator[Run]]:
    for side in ("ancient", "modern"):
        start = getattr(record, f"{side}_span")[0]
        spans = [getattr(finding, f"{side}_span") for finding in record.findings]
        yield marked_runs(getattr(record, side), [(low - start, high - start) for low, high in spans])


def _bracketed(runs: Iterable[Run]) -> str:
    return " ".join("".join(f"⟦{text}⟧" if is_marked else text for text, is_marked in runs).split())


def summary(records: Sequence[CheckedBead]) -> str:
    return f"{sum(bool(record.flags) for record in records)} of {counted(len(records), 'passage')} to look at"


def _line_numbers(texts: Iterable[str]) -> Iterator[int | None]:
    """Where each of one side's texts starts; None for one that is blank."""
    number = 1
    for text in texts:
        indent = text[: len(text) - len(text.lstrip())]
        yield number + len(_LINE_END.findall(indent)) if text.strip() else None
        number += len(_LINE_END.findall(text))


def write_text(records: Sequence[CheckedBead], file: TextIO) -> None:
    numbers = (_line_numbers([getattr(record, side) for record in records]) for side in ("ancient", "modern"))
    for record, *lines in zip(records, *numbers, strict=True):
        if record.flags:
            places = (f"{side} line {line}" for side, line in zip(("ancient", "modern"), lines, strict=True) if line)
            sides = map(_bracketed, _sides(record))
            print(f"{', '.join(record.flags)} ({', '.join(places)})", *sides, sep="\n  ", end="\n\n", file=file)
    print(summary(records), file=file)


def write_json_lines(records: Sequence[CheckedBead], file: TextIO) -> None:
    file.writelines(json_line(asdict(record)) for record in records)


def write_page(records: Sequence[CheckedBead], file: TextIO) -> None:
    page = templates().get_template("check.html")
    file.writelines(page.generate(records=records, summary=summary(records), sides=_sides))


WRITERS = {"text": write_text, "jsonl": write_json_lines, "html": write_page}
