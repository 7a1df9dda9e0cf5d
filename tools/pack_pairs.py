"""Align, clean and pack everything that the shipped model learns from.

    python -m tools.pack_pairs DATA -o PACK

PACK gets the training pairs with their terms and genres in a few xz files, the package's translations of the classics,
dev pairs cleaned likewise, and a count of what was left out and mended. tools/train_shipped.py needs nothing else.
"""

import argparse
import json
import lzma
import os
import random
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path

from hf_ancient.corpus.export import write_corpus
from hf_ancient.corpus.filters import wording
from hf_ancient.pairs.pair import Pair
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.storage.stored import write_json
from hf_ancient.training.data.classical_cleaning import VERSE
from hf_ancient.training.data.cleaning import select_pairs
from hf_ancient.training.recipes import Recipe
from tools.classics_pairs import CLASSICS_NAME, classics_pairs, clauses, held_out_clauses

SHARDS = 4
SUMMARY_NAME = "summary.json"
_BOOKS = {
    "philosophy": "论语 孟子 荀子 庄子 老子 墨子 韩非子 管子 论衡 淮南子 吕氏春秋 礼记 孔子家语 "
    "商君书 中庸 大学章句集注 孝经 "
    "易传 尚书 鬼谷子 公孙龙子 抱朴子 文心雕龙 孙子兵法 孙膑兵法 吴子 六韬 三略 尉缭子 司马法 将苑 素书 黄帝四经 "
    "菜根谭 围炉夜话 增广贤文 幼学琼林 三字经 弟子规 千字文 朱子家训 文昌孝经 冰鉴 心经",
    "tales": "太平广记 世说新语 搜神记 笑林广记 智囊(选录) 梦溪笔谈 战国策 山海经",
    "treatises": "徐霞客游记 水经注 黄帝内经 伤寒论 仪礼 周礼 天工开物 农桑辑要 棋经十三篇 睡虎地秦墓竹简",
}
_GENRES = {book: genre for genre, books in _BOOKS.items() for book in books.split()}


def genre_of(chapter: str) -> str:
    return _GENRES.get(chapter.split("/")[0], "history")


def _read(path: Path, split: str = "train") -> Iterator[Pair]:
    return ParallelData([path]).read(split)


def _by_book(pairs: Iterable[Pair]) -> Iterator[Pair]:
    return (pair._replace(genre=genre_of(pair.document)) for pair in pairs)


def _aligned_works(file: Path, folder: Path, held_out: list[Path]) -> Iterator[Pair]:
    """Literary prose counts with the tales."""
    verse = {(work.origin, work.document) for work in _read(file) if work.genre == VERSE}
    write_corpus([file], folder, exclude=held_out)
    for split in sorted(ParallelData([folder]).splits()):
        for pair in _read(folder, split):
            # The corpus numbers the works that share a name.
            is_verse = (pair.origin, pair.document.split(" #")[0]) in verse
            yield pair._replace(genre=VERSE if is_verse else "tales")


def _couplets(lines: Iterable[Pair]) -> Iterator[Pair]:
    """Readers bring couplets with their marks, so bare lines of one length are joined in twos."""
    waiting: dict[int, list[Pair]] = defaultdict(list)
    for line in lines:
        ancient, modern = line.source.rstrip("，。？！；"), line.target.rstrip("，；、")
        ending = modern[-1] if modern[-1] in "。？！" else "。"
        whole = Pair(ancient + ending, modern.rstrip("。？！") + ending, genre=VERSE)
        if ancient.isalpha():
            waiting[len(ancient)].append(whole)
        else:
            yield whole
    for alike in waiting.values():
        random.Random(0).shuffle(alike)
        for first, second in zip(alike[::2], alike[1::2], strict=False):
            joined = (one.replace("。", "，") + other for one, other in zip(first[:2], second[:2], strict=True))
            yield Pair(next(joined), next(joined), genre=VERSE)


def _write_shard(path: Path, pairs: list[Pair]) -> tuple[Counter[str], ...]:
    data = select_pairs(pairs, Recipe(), classical=True)
    with lzma.open(path, "wt", encoding="utf-8", preset=4) as file:
        for row in data.table.to_pylist():
            record = {"lzh": row["source"], "zh": row["target"], "genre": row["genre"], "terms": row["terms"].split()}
            print(json.dumps(record, ensure_ascii=False, separators=(",", ":")), file=file)
    return Counter(data.table["genre"].to_pylist()), Counter(data.dropped), Counter(data.mended)


def pack(data: Path, output: Path, corpus: Path) -> None:
    held_out = [data / "classical/dev.jsonl", data / "classical/test.jsonl"]
    if not corpus.exists():
        write_corpus([data / "classical/passages"], corpus, num_proc=os.cpu_count() or 1, exclude=held_out)
    chapters = {split: list(_by_book(_read(corpus, split))) for split in ("train", "validation", "test")}
    with tempfile.TemporaryDirectory() as scratch:
        works = list(_aligned_works(data / "literature/works.jsonl.xz", Path(scratch, "works"), held_out))
        poems = list(_aligned_works(data / "literature/dev.jsonl", Path(scratch, "poems"), []))
    # Anthologies quote the histories.
    unseen = {wording(pair.source) for split in ("validation", "test") for pair in chapters[split]}
    works = [pair for pair in works if wording(pair.source) not in unseen]

    output.mkdir(parents=True, exist_ok=True)
    shards: dict[Path, list[Pair]] = defaultdict(list)
    for pair in chain(chapters["train"], works, _couplets(_read(data / "literature/lines.jsonl.xz"))):
        shards[output / f"train-{zlib.crc32(pair.document.encode()) % SHARDS}.jsonl.xz"].append(pair)
    later = {clause for split in ("validation", "test") for pair in chapters[split] for clause in clauses(pair.source)}
    shards[output / CLASSICS_NAME] = list(classics_pairs(data, held_out_clauses(data) | later))
    # The dev sentences are scattered over their chapters, so each stands alone.
    sentences = [pair._replace(document="") for pair in _by_book(_read(held_out[0]))]
    _write_shard(output / "dev.jsonl.xz", [*sentences, *chapters["validation"], *poems])
    with ProcessPoolExecutor(min(SHARDS, os.cpu_count() or 1)) as pool:
        counts = [
            sum(kind, Counter[str]()) for kind in zip(*pool.map(_write_shard, shards, shards.values()), strict=True)
        ]
    write_json(output / SUMMARY_NAME, dict(zip(("genres", "left_out", "mended"), counts, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--corpus", type=Path, help="keep the aligned chapters here, or take them from here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        pack(arguments.data, arguments.output, arguments.corpus or Path(scratch, "corpus"))
    print((arguments.output / SUMMARY_NAME).read_text(encoding="utf-8"))


if __name__ == "__main__":
    main()
