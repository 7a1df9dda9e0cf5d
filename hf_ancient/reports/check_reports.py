"""What `check` found: for people, as JSON Lines, and as a page."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any, TextIO

from ..storage.escaping import json_line, markup_text
from ..text.plurals import counted
from .review_page import page_head

Span = tuple[int, int]
_LINE_END = re.compile(r"\r\n?|\n")


def _runs(text: str, start: int, spans: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    """The text, which begins at offset `start`, in runs that are marked or not. An empty span gives an empty run."""
    marked = {offset - start for first, last in spans for offset in range(first, last)}
    gaps = {first - start for first, last in spans if first == last}
    cells = []
    for offset in range(len(text) + 1):
        cells += [("", True)] * (offset in gaps) + [(text[offset : offset + 1], offset in marked)]
    for is_marked, group in groupby(cells, lambda cell: cell[1]):
        yield "".join(character for character, _ in group), is_marked


def _sides(record: Any, write: Callable[[str, bool], str]) -> list[str]:
    sides = []
    for side in ("ancient", "modern"):
        spans = [getattr(finding, f"{side}_span") for finding in record.findings]
        runs = _runs(getattr(record, side), getattr(record, f"{side}_span")[0], spans)
        sides.append("".join(write(*run) for run in runs).strip())
    return sides


def summary(records: Sequence[Any]) -> str:
    return f"{sum(bool(record.flags) for record in records)} of {counted(len(records), 'passage')} to look at"


def _line_numbers(texts: Iterable[str]) -> Iterator[int | None]:
    """Where each of one side's texts starts; None for one that is blank."""
    number = 1
    for text in texts:
        indent = text[: len(text) - len(text.lstrip())]
        yield number + len(_LINE_END.findall(indent)) if text.strip() else None
        number += len(_LINE_END.findall(text))


def write_text(records: Sequence[Any], file: TextIO) -> None:
    numbers = (_line_numbers([getattr(record, side) for record in records]) for side in ("ancient", "modern"))
    for record, *lines in zip(records, *numbers, strict=True):
        if record.flags:
            places = (f"{side} line {line}" for side, line in zip(("ancient", "modern"), lines, strict=True) if line)
            sides = (" ".join(side.split()) for side in _sides(record, lambda text, hit: f"⟦{text}⟧" if hit else text))
            print(f"{', '.join(record.flags)} ({', '.join(places)})", *sides, sep="\n  ", end="\n\n", file=file)
    print(summary(records), file=file)


def write_json_lines(records: Sequence[Any], file: TextIO) -> None:
    file.writelines(json_line(asdict(record)) for record in records)


def write_page(records: Sequence[Any], file: TextIO) -> None:
    def write(text: str, is_marked: bool) -> str:
        return f'<mark class="finding">{markup_text(text) or "⁁"}</mark>' if is_marked else markup_text(text)

    file.write(page_head("译文核查 Translation check"))
    file.write(
        f"<p>{summary(records)}. ⁁ shows where something is missing.</p>\n"
        '<input type="checkbox" id="doubts"> <label for="doubts">只看存疑 Only these</label>\n'
        '<table><thead><tr><th style="width:2.6rem">#</th><th>原文 Ancient</th><th>译文 Modern</th>'
        '<th style="width:6.5rem">疑点 Look at</th></tr></thead><tbody>\n'
    )
    for row, record in enumerate(records, 1):
        ancient, modern = _sides(record, write)
        file.write(
            f'<tr id="row{row}" class="{"flagged" if record.flags else "sure"}"><td>{row}</td>'
            f'<td lang="lzh">{ancient}</td><td lang="zh">{modern}</td><td>{", ".join(record.flags)}</td></tr>\n'
        )
    file.write("</tbody></table></body></html>\n")


WRITERS = {"text": write_text, "jsonl": write_json_lines, "html": write_page}
