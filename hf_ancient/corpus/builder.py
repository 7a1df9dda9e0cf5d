"""The `datasets` builder that runs the aligner over passages."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import Any

import datasets

from ..alignment.aligner import MAX_CHARACTERS, check_method
from ..errors import InputError
from ..formats.passages import find_sources, read_passages
from ..formats.records import field_choices
from ..formats.tables import field_key
from .filters import Exclusions
from .shards import Settings, Tally, align_shard, read_aligned, write_shards

FEATURES = datasets.Features(
    {
        "translation": datasets.Translation(languages=["lzh", "zh"]),
        "origin": datasets.Value("string"),
        "document": datasets.Value("string"),
        "position": datasets.Value("int32"),
        "confidence": datasets.Value("float64"),
    }
)
PathLike = str | os.PathLike[str]


def _paths(given: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else [Path(path) for path in given]


class AlignedCorpus(datasets.GeneratorBasedBuilder):
    """Use it like any builder: `download_and_prepare(num_proc=...)`, then `as_dataset()`.

    Args:
        data_files: Files of passages, or folders of them or of source.txt and target.txt.
        source, target: The fields with the ancient and the modern text, if not `ancient` and `modern`.
        min_confidence: Drop pairs that the aligner is less sure of.
        exclude: Files whose sentences must not be in the corpus.
        cache_dir: Where `datasets` keeps the result.
        mend: Put back the rare characters that the translations lost, and drop the pairs where that can't be done.
        columns: Other fields of the records, such as author or notes, to keep with each of their pairs.
    """

    def __init__(
        self,
        data_files: PathLike | Sequence[PathLike],
        *,
        method: str = "default",
        source: str | None = None,
        target: str | None = None,
        min_confidence: float = 0.5,
        exclude: PathLike | Sequence[PathLike] = (),
        encoding: str = "utf-8",
        cache_dir: PathLike | None = None,
        mend: bool = False,
        columns: Sequence[str] = (),
    ) -> None:
        check_method(method)
        self._sources = find_sources(_paths(data_files))
        self._fields = field_choices(source, target)
        exclusions = Exclusions(_paths(exclude), self._fields, encoding)
        columns = list(dict.fromkeys([columns] if isinstance(columns, str) else columns))
        if taken := [name for name in columns if field_key(name) in FEATURES]:
            raise InputError(f"every corpus has a column {taken[0]!r} of its own; leave it out of --columns")
        self._settings, self._encoding = Settings(method, min_confidence, exclusions, mend, columns), encoding
        self._tally = Tally()
        self._pool: Executor | None = None
        self._jobs: dict[str, Future[None]] = {}
        super().__init__(cache_dir=cache_dir and os.fspath(cache_dir), config_name=self._fingerprint())
        self._shard_folder = Path(self._cache_dir_root, "aligned_corpus_shards", self.config.name)

    def _fingerprint(self) -> str:
        """`datasets` would notice neither a changed aligner nor, given plain paths, changed files."""
        chosen = vars(self._settings) | {"exclusions": sorted(self._settings.exclusions.wordings)}
        settings = [chosen, self._encoding, self._fields]
        digest = hashlib.sha256(json.dumps([settings, [source[1:] for source in self._sources]]).encode())
        package = Path(__file__).parents[1]
        code = [
            file for name in ("text", "alignment", "formats", "corpus") for file in sorted((package / name).glob("*.*"))
        ]
        for path in [*code, *(file for source in self._sources for file in source.files if file)]:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:20]

    def _info(self) -> datasets.DatasetInfo:
        others = {name: datasets.Value("string") for name in self._settings.columns}
        return datasets.DatasetInfo(features=datasets.Features(FEATURES | others))

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        self._shard_folder.mkdir(parents=True, exist_ok=True)
        self._tally = Tally()
        passages = (
            passage
            for source in self._sources
            for passage in read_passages(source, self._fields, self._encoding, MAX_CHARACTERS, self._settings.columns)
        )
        self._shards = write_shards(passages, self._shard_folder, self._tally)
        if not self._shards:
            first = next(filter(None, self._sources[0].files))
            raise InputError(f"{first}: no passage has both its sides; put a target.txt beside each source.txt")
        if pool := self._pool:
            every_shard = (shard for shards in self._shards.values() for shard in shards)
            self._jobs = {shard: pool.submit(align_shard, Path(shard), self._settings) for shard in every_shard}
        return [datasets.SplitGenerator(split, {"shards": shards}) for split, shards in self._shards.items()]

    def _generate_examples(self, shards: list[str]) -> Iterator[tuple[Any, dict[str, Any]]]:  # type: ignore[override]
        for number, shard in enumerate(shards):
            for index, row in enumerate(self._align(shard)["rows"]):
                yield datasets.builder.Key(number, index), row

    def _align(self, shard: str) -> dict[str, Any]:
        if shard in self._jobs:
            self._jobs[shard].result()
        align_shard(Path(shard), self._settings)
        return read_aligned(Path(shard))

    def _download_and_prepare(self, *arguments: Any, **keywords: Any) -> None:
        super()._download_and_prepare(*arguments, **keywords)
        for shard in (shard for shards in self._shards.values() for shard in shards):
            result = self._align(shard)
            self._tally.dropped.update(result["dropped"])
            self._tally.mended += result["mended"]
            self._tally.pairs.update(row["origin"] for row in result["rows"])
        splits: Any = self.info.splits
        # `datasets` can't open a split without rows.
        for name in [name for name, split in splits.items() if not split.num_examples]:
            del splits[name]
        if not splits:
            raise InputError(
                f"{', '.join(self._tally.documents)}: no pair is left (dropped: {dict(self._tally.dropped)}); "
                "check that each text is beside its own translation"
            )
        if self._shard_folder.is_relative_to(self._cache_dir_root):
            shutil.rmtree(self._shard_folder)
