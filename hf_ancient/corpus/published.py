"""The published corpora that `fetch` knows: where they are, their terms and their layouts."""

import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..storage.escaping import json_line
from ..storage.fetched import CLASSICAL_MODERN, POETRY_SOURCE
from ..storage.outputs import check_new_folder
from ..storage.stored import read_json
from .download import download_tree
from .export import write_corpus
from .shards import Tally


def _chapter_tree(folder: Path) -> Path | None:
    tree = next(folder.glob("*/双语数据"), None)
    # The folder's name becomes the pairs' origin.
    return tree and tree.rename(tree.with_name("NiuTrans-Classical-Modern"))


def _translated_poems(folder: Path) -> Iterator[dict[str, Any]]:
    for file in sorted(folder.glob("*/source/[诗词曲]/*/*.[0-9][0-9][0-9][0-9].json")):
        for poem in read_json(file, list, "download the archive again"):
            if isinstance(poem, dict) and poem.get("translation") and poem.get("content"):
                author = poem.get("authorName") or "佚名"
                yield {
                    "document": f"{author}/{poem.get('title') or ''}",
                    "ancient": poem["content"],
                    "modern": poem["translation"],
                    "author": author,
                    "dynasty": file.parent.name,
                    "genre": "verse",
                    "notes": poem.get("annotation"),
                }


def _poem_records(folder: Path) -> Path | None:
    records = folder / f"{POETRY_SOURCE}.jsonl"
    records.write_text("".join(map(json_line, _translated_poems(folder))), encoding="utf-8")
    return records if records.stat().st_size else None


class PublishedCorpus(NamedTuple):
    """`wanted` matches the archive's files that are needed, and `passages` makes `corpus`'s input of them."""

    content: str
    repository: str
    commit: str
    rights: str
    wanted: str
    passages: Callable[[Path], Path | None]
    columns: tuple[str, ...] = ()
    lost_rare_characters: bool = False

    @property
    def terms(self) -> str:
        return f"From github.com/{self.repository} at commit {self.commit}: {self.rights}"


PUBLISHED = {
    CLASSICAL_MODERN: PublishedCorpus(
        "about 900,000 sentences of histories, philosophers and tales",
        "NiuTrans/Classical-Modern",
        # Later commits replace the quotation marks with spaces.
        "9287b4378f2a730306c04948322f9cfdb99cc7f4",
        "MIT licence, copyright 2022 NiuTrans Open Source, compiled by 谈修泽 and 罗应峰. Its authors crawled the "
        "translations from the web and leave the final say over them with the original sites, so the rights in the "
        "translations are unclear.",
        "/双语数据/.*/(source|target).txt$",
        _chapter_tree,
        lost_rare_characters=True,
    ),
    POETRY_SOURCE: PublishedCorpus(
        "a few thousand poems with translations and word notes",
        "snowtraces/poetry-source",
        "17c276bc0247a9f31dd23f8d0ecdd97ae4aa73ab",
        "MIT licence. Its README says that the texts come from public sites and are for study and research only, so "
        "the rights in the translations and notes are unclear.",
        "/source/[诗词曲]/",
        _poem_records,
        ("author", "dynasty", "genre", "notes"),
    ),
}


def fetch_corpus(name: str, output: Path, url: str | None = None, mend: bool | None = None, **options: Any) -> Tally:
    corpus = PUBLISHED[name]
    url = url or f"https://github.com/{corpus.repository}/archive/{corpus.commit}.tar.gz"
    mend = corpus.lost_rare_characters if mend is None else mend
    check_new_folder(output)
    with tempfile.TemporaryDirectory() as folder:
        download_tree(url, Path(folder), re.compile(corpus.wanted))
        if not (passages := corpus.passages(Path(folder))):
            raise InputError(f"{url}: the archive isn't laid out as {corpus.repository} is; check --url")
        return write_corpus([passages], output, terms=corpus.terms, columns=corpus.columns, mend=mend, **options)
