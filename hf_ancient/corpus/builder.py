"""The `datasets` builder that runs the aligner over passages."""

import hashlib
import json
import os
import shutil
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from pathlib import Path
from typing import Any

import datasets

from ..alignment.aligner import MAX_CHARACTERS, check_method
from ..documents.leaving_out import LeftOut
from ..errors import InputError
from ..pairs.pairing import PassageSource, find_sources
from ..pairs.passages import Passage, PassageReader
from ..pairs.records import field_choices
from ..pairs.tables import field_key
from ..storage.files import two_encodings
from .filters import SHARES, SPLITS, Exclusions, check_shares
from .repeats import Repeats
from .shards import DocumentYield, Settings, Tally, align_shard, read_aligned, write_shards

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
        data_files: Files of passages, documents that pair by name, or folders of either.
        source, target: The fields with the ancient and the modern text, if not `ancient` and `modern`.
        min_confidence: Drop pairs that the aligner is less sure of.
        exclude: Files whose sentences must not be in the corpus.
        cache_dir: Where `datasets` keeps the result.
        mend: Put back the rare characters that the translations lost, and drop the pairs where that can't be done.
        columns: Other fields of the records, such as author or notes, to keep with each of their pairs.
        interleaved: In each document, every paragraph is followed by its translation.
        leave_out: "marks", "brackets", pairs of brackets, or CSS selectors.
        dedupe: Keep only the first of the pairs that have the same wording.
        splits: The shares of the documents that go to train, validation and test.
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
        interleaved: bool = False,
        leave_out: str | Sequence[str] = (),
        dedupe: bool = False,
        splits: Sequence[float] = SHARES,
        _use_model: bool = True,
    ) -> None:
        check_method(method)
        check_shares(splits)
        self._shares = list(splits)
        self._sources, self._skipped = find_sources(_paths(data_files), interleaved)
        fields = field_choices(source, target)
        exclusions = Exclusions(_paths(exclude), fields, two_encodings(encoding)[0])
        columns = list(dict.fromkeys([columns] if isinstance(columns, str) else columns))
        if taken := [name for name in columns if field_key(name) in (*FEATURES, "reviewed")]:
            raise InputError(f"a corpus has a column {taken[0]!r} of its own; leave it out of --columns")
        self._reader = PassageReader(fields, encoding, MAX_CHARACTERS, columns, LeftOut.parse(leave_out))
        self._settings, self._dedupe = Settings(method, min_confidence, exclusions, mend, columns, _use_model), dedupe
        self._tally = Tally()
        self._pool: Executor | None = None
        self._jobs: dict[str, Future[None]] = {}
        super().__init__(cache_dir=cache_dir and os.fspath(cache_dir), config_name=self._fingerprint())
        self._shard_folder = Path(self._cache_dir_root, "aligned_corpus_shards", self.config.name)

    def _fingerprint(self) -> str:
        """`datasets` would notice neither a changed aligner nor, given plain paths, changed files."""
        chosen = vars(self._settings) | {"exclusions": sorted(self._settings.exclusions.wordings)}
        settings = [chosen, repr(self._reader), self._dedupe, self._shares]
        digest = hashlib.sha256(json.dumps([settings, [source[1:] for source in self._sources]]).encode())
        package = Path(__file__).parents[1]
        # All of the code, so that no list of folders can go out of date.
        code = [
            *sorted(package.rglob("*.py")),
            *sorted(package.glob("text/*.txt")),
            *sorted(package.glob("words/*.json")),
        ]
        for path in [*code, *(file for source in self._sources for file in source.files)]:
            # A file that can't be opened is reported when it is read.
            with suppress(OSError), path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:20]

    def _info(self) -> datasets.DatasetInfo:
        others = {name: datasets.Value("string") for name in self._settings.columns}
        return datasets.DatasetInfo(features=datasets.Features(FEATURES | others))

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        self._shard_folder.mkdir(parents=True, exist_ok=True)
        self._tally = tally = Tally(skipped=dict(self._skipped))
        passages = (passage for source in self._sources for passage in self._read(source))
        self._shards = write_shards(passages, self._shard_folder, tally, self._shares)
        if not self._shards:
            causes = (f"{path}: {cause}" for path, cause in tally.skipped.items() if path not in self._skipped)
            raise InputError(next(causes, f"{self._sources[0].files[0]}: no passage has both its sides; check it"))
        if tally.has_alignments:
            self.info.features = datasets.Features(self._info().features | {"reviewed": datasets.Value("bool")})
        if pool := self._pool:
            # The held-out ones first, as the others wait for them.
            every_shard = (shard for shards in reversed(self._shards.values()) for shard in shards)
            self._jobs = {shard: pool.submit(align_shard, Path(shard), self._settings) for shard in every_shard}
        self._repeats = Repeats(self._shards, lambda shard: self._align(shard)["keys"], self._dedupe)
        return [datasets.SplitGenerator(split, {"shards": shards}) for split, shards in self._shards.items()]

    def _read(self, source: PassageSource) -> Iterator[Passage]:
        """A file in a folder is passed over if nothing of it can be read. One that breaks halfway stops the build."""
        has_given = False
        try:
            for passage in self._reader.read(source):
                has_given |= bool(passage.whole.source and passage.whole.target)
                yield passage
        except InputError as error:
            if has_given or source.is_named:
                raise
            for file in source.files:
                self._tally.skipped[file] = str(error).removeprefix(str(file)).lstrip(":, ")

    def _generate_examples(self, shards: list[str]) -> Iterator[tuple[Any, dict[str, Any]]]:  # type: ignore[override]
        names = list(self.info.features or ())
        for number, shard in enumerate(shards):
            for index, row in enumerate(self._kept_rows(shard, self._align(shard), Counter())):
                yield datasets.builder.Key(number, index), {name: row[name] for name in names}

    def _kept_rows(self, shard: str, result: dict[str, Any], dropped: Counter[str]) -> Iterator[dict[str, Any]]:
        for index, (row, key) in enumerate(zip(result["rows"], result["keys"], strict=True)):
            if reason := self._repeats.reason_to_drop(shard, index, key):
                dropped[reason] += 1
            else:
                yield row

    def _count(self, shard: str) -> None:
        result, tally = self._align(shard), self._tally
        tally.dropped.update(result["dropped"])
        tally.mended += result["mended"]
        pairs, lengths = Counter[str](), Counter[str]()
        for row in self._kept_rows(shard, result, tally.dropped):
            tally.pairs[row["origin"]] += 1
            tally.reviewed += row["reviewed"]
            pairs[row["document"]] += 1
            lengths[row["document"]] += len(row["translation"]["lzh"])
        aligned = Counter(row["document"] for row in result["rows"])
        for name, origin, length, cause in result["documents"]:
            cause = cause or "repeats another document" * (2 * pairs[name] < aligned[name])
            tally.yields.append(DocumentYield(name, origin, lengths[name] / max(1, length), pairs[name], cause))

    def _align(self, shard: str) -> dict[str, Any]:
        if shard in self._jobs:
            self._jobs[shard].result()
        align_shard(Path(shard), self._settings)
        return read_aligned(Path(shard))

    def _download_and_prepare(self, *arguments: Any, **keywords: Any) -> None:
        super()._download_and_prepare(*arguments, **keywords)
        for shard in (shard for shards in self._shards.values() for shard in shards):
            self._count(shard)
        splits: Any = self.info.splits
        # `datasets` can't open a split without rows.
        for name in [name for name, split in splits.items() if not split.num_examples]:
            del splits[name]
        if self._shares != list(SHARES):
            for name in (
                name for name, share in zip(SPLITS, self._shares, strict=True) if share and name not in splits
            ):
                warnings.warn(f"no document fell to {name}; give it a larger share, or more documents", stacklevel=2)
        if not splits:
            raise InputError(
                f"{', '.join(self._tally.documents)}: no pair is left (dropped: {dict(self._tally.dropped)}); "
                "check that each text is beside its own translation"
            )
        if self._shard_folder.is_relative_to(self._cache_dir_root):
            shutil.rmtree(self._shard_folder)
