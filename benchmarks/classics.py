"""The classics: how much of other editions is found, how often by mistake, and whose words ours are."""

import json
import lzma
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from hf_ancient.library.keys import key_of
from hf_ancient.library.shelves import shelves
from hf_ancient.text.reading import read_plain
from hf_ancient.text.sentences import split_sentences
from hf_ancient.translation.passages import in_classics

from .common import data_folder, passages, print_table

_BOOKS = ("论语", "孟子", "老子", "中庸", "大学章句集注", "孙子兵法", "三字经", "千字文", "心经")
# These quote the classics least, so what is found in them is mostly found by mistake.
_OTHER_BOOKS = ("徐霞客游记", "辽史", "金史", "元史", "天工开物", "太平广记")
_RUN, _SAMPLED = 25, 8


def _records(path: Path) -> Iterator[dict[str, str]]:
    with lzma.open(path) as lines:
        yield from map(json.loads, lines)


def _runs(text: str, length: int) -> set[str]:
    return {text[start : start + length] for start in range(len(text) - length + 1)}


def found_in_other_editions(data: Path) -> None:
    """A work is another edition of a piece if the originals have most of its runs of four characters."""
    ours = {run for each in _records(data / "classics/originals.jsonl.xz") for run in _runs(key_of(each["text"]), 4)}
    texts = [("Chapters", pair.source) for pair in passages(data) if pair.document.split("/")[0] in _BOOKS]
    texts += [("Poems and prose", work["ancient"]) for work in _records(data / "literature/works.jsonl.xz")]
    totals: dict[str, Counter[str]] = {}
    for kind, raw in texts:
        text = read_plain(raw).text
        if len((runs := _runs(key_of(text), 4)) & ours) > 0.7 * len(runs):
            total = totals.setdefault(kind, Counter())
            total.update(texts=1, all=len(key_of(text)))
            for passage in in_classics(text):
                size = len(key_of(text[passage.start : passage.end])) if passage.translation else 0
                total.update(found=size, differing=size if passage.classic and passage.classic.differences else 0)
    rows = [
        [kind, each["texts"], each["all"], 100 * each["found"] / each["all"], 100 * each["differing"] / each["all"]]
        for kind, each in totals.items()
    ]
    print_table(["Other editions", "Texts", "Characters", "Found, %", "Found with a difference marked, %"], rows)


def taken_by_mistake(data: Path) -> None:
    """Each sentence alone on its line, where a short one is likeliest to be taken."""
    chapters = [pair.source for pair in passages(data) if pair.document.split("/")[0] in _OTHER_BOOKS][::_SAMPLED]
    sentences = [sentence.text.strip() for chapter in chapters for sentence in split_sentences(chapter)]
    taken = [sentence for sentence in sentences if any(in_classics(sentence))]
    print(*taken, sep="\n")
    print_table(
        ["Sentences of other books", "Taken for a classic, true quotations included"], [[len(sentences), len(taken)]]
    )


def shared_with_published(data: Path) -> None:
    pieces = shelves().pieces()
    longer = [unit.translation for piece in pieces for unit in piece.units if len(unit.translation) >= _RUN]
    ours, shared = {run for text in longer for run in _runs(text, _RUN)}, set[str]()
    published = [record["modern"] for path in data.glob("literature/*.xz") for record in _records(path)]
    for text in [*published, *(pair.target for pair in passages(data))]:
        shared |= ours & _runs("".join(text.split()), _RUN)
    count = sum(not shared.isdisjoint(_runs(text, _RUN)) for text in longer)
    print_table(
        [f"Units of {_RUN} characters or more", "Sharing so many with a published translation"], [[len(longer), count]]
    )


def main() -> None:
    data = data_folder(__doc__)
    found_in_other_editions(data)
    taken_by_mistake(data)
    shared_with_published(data)


if __name__ == "__main__":
    main()
