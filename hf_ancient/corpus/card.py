"""The dataset card, whose front matter also tells `load_dataset` where the splits are."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from huggingface_hub import DatasetCardData

from .. import __version__
from ..text.plurals import counted
from .shards import Tally

UNKNOWN_TERMS = (
    "No terms were given for the sources. Classical texts are out of copyright, but the rights in modern "
    "translations are often unclear: check them before you share this corpus."
)
_METHODS = {
    "default": "Sentences were aligned by shared characters, lengths and punctuation. `confidence` is the "
    "aligner's estimate of the chance that a pair is right.",
    "lcs": "Sentences were aligned by longest common subsequence (`lcs`), which gives no `confidence`.",
}


def _table(header: tuple[str, ...], rows: Iterable[tuple[Any, ...]]) -> str:
    def cell(value: Any) -> str:
        return f"{value:,}" if isinstance(value, int) else re.sub(r"([\\|<>&`*\[\]])", r"\\\1", " ".join(value.split()))

    lines = [header, ("---",) * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def dataset_card(tag: str, method: str, terms: str | None, split_sizes: Mapping[str, int], tally: Tally) -> str:
    files = [{"split": split, "path": f"data/{split}-{tag}-*"} for split in split_sizes]
    metadata = DatasetCardData(
        language=["lzh", "zh"],
        task_categories=["translation"],
        configs=[{"config_name": "default", "data_files": files}],
    )
    origins = [(origin, documents, tally.pairs[origin]) for origin, documents in tally.documents.items()]
    checked = "No person checked the pairs."
    if tally.reviewed:
        checked = f"What came marked as `reviewed` was kept as it was: {counted(tally.reviewed, 'pair')}."
    mended = f"In {counted(tally.mended, 'translation')}, rare characters were put back from the source."
    sections = [
        f"---\n{metadata.to_yaml()}\n---",
        "# Classical and modern Chinese sentence pairs",
        "## Method",
        f"Built by hf_ancient {__version__} with the {method} method. {_METHODS[method]} "
        f"{checked} `position` counts a document's pairs from 0, before any were dropped.",
        *([mended] if tally.mended else []),
        "## Splits",
        "A document lies in one split, chosen by a hash of its ancient text.",
        _table(("Split", "Pairs"), split_sizes.items()),
        "## Origins",
        _table(("Origin", "Documents", "Pairs"), origins),
        "## Dropped",
        _table(("What", "Count"), sorted(tally.dropped.items())) if tally.dropped else "Nothing.",
        "## Terms",
        terms or UNKNOWN_TERMS,
    ]
    return "\n\n".join(sections) + "\n"
