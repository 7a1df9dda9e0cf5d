"""Sentence pairs, from a corpus, from the Hub, from files of records, or from two files with a sentence a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ..errors import InputError
from ..storage.fetched import locate_data
from ..storage.files import format_suffix, read_lines, two_encodings
from ..text.languages import ANCIENT, MODERN, language_code
from .hub_data import HubDataset, is_hub_name
from .pair import Pair
from .records import RECORD_SUFFIXES, field_choices, pairs_of_records, read_records
from .sgml import SGML_SUFFIXES, read_sgml

_LANGUAGE = re.compile(f"[a-z]{{2}}|{ANCIENT}")
_SPLIT_NAMES = {"dev": "validation", "valid": "validation"}


@dataclass
class ParallelData:
    """
    Attributes:
        source, target: Field names, where they aren't the languages' own.
        given_languages: Those of the first and second side, if the user or a model has said.
        config: Which part of a dataset on the Hub.
        columns: Other fields to read.
    """

    paths: Sequence[Path]
    source: str | None = None
    target: str | None = None
    given_languages: Sequence[str] | None = None
    encoding: str = "utf-8"
    config: str | None = None
    columns: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.paths = list(map(locate_data, self.paths))
        is_remote = len(self.paths) == 1 and is_hub_name(self.paths[0])
        self._hub = HubDataset(self.paths[0].as_posix(), self.config) if is_remote else None
        if self.config and not is_remote:
            raise InputError(f"{self}: only a dataset on the Hub, given as OWNER/NAME, has configs; leave out --config")
        for path in [] if is_remote else self.paths:
            if not path.exists():
                raise InputError(f"{path}: there is no such file or folder; check the path")

    def __str__(self) -> str:
        return ", ".join(map(str, self.paths))

    @property
    def _is_line_files(self) -> bool:
        return not self._hub and not any(path.is_dir() or format_suffix(path) in RECORD_SUFFIXES for path in self.paths)

    @property
    def languages(self) -> tuple[str, str]:
        """Fields or extensions that are language codes speak for themselves; otherwise the data is Chinese."""
        names = [self.source or "", self.target or ""]
        if self._is_line_files and len(self.paths) == 2:
            names = [path.name.lower().removesuffix(".sgm").removesuffix(".txt").split(".")[-1] for path in self.paths]
            names = names if all("." in path.stem or path.suffix != ".txt" for path in self.paths) else ["", ""]
        if self._hub and not any(names) and len(own := self._hub.languages()) == 2:
            # The order of a `translation` column says nothing, so Chinese is ancient first, as everywhere.
            names = list(given if set(given := self.given_languages or ()) == set(own) else own)
            names = [ANCIENT, MODERN] if set(own) == {ANCIENT, MODERN} else names
        codes = [language_code(name) for name in names]
        are_codes = all(map(_LANGUAGE.fullmatch, codes)) and codes[0] != codes[1]
        if are_codes and set(codes) == set(self.given_languages or codes):
            return codes[0], codes[1]
        first, second = self.given_languages or (ANCIENT, MODERN)
        return first, second

    def splits(self) -> set[str]:
        if self._hub:
            return self._hub.splits()
        return {file.name.split("-")[0] for path in self.paths for file in path.glob("data/*-*.parquet")}

    def read(self, split: str, languages: Sequence[str] | None = None) -> Iterator[Pair]:
        """Complete pairs, turned if need be so that their sides are in `languages`. Files have no splits."""
        turn = languages is not None and tuple(languages) == self.languages[::-1]
        for pair in self.read_all(split):
            source, target = pair.source.strip(), pair.target.strip()
            if source and target:
                yield pair._replace(source=target if turn else source, target=source if turn else target)

    def read_all(self, split: str) -> Iterator[Pair]:
        """Every row as it stands, with "" for a missing side."""
        if self._is_line_files:
            yield from self._line_pairs()
            return
        fields = field_choices(self.source, self.target, self.languages)
        if self._hub:
            yield from pairs_of_records(self._hub.rows(split), fields, self.paths[0], self.columns)
            return
        encodings = two_encodings(self.encoding)
        for index, path in enumerate(self.paths):
            for file in _split_files(path, _SPLIT_NAMES.get(split, split)) if path.is_dir() else [path]:
                yield from read_records(file, fields, encodings[min(index, 1)], self.columns)

    def _line_pairs(self) -> Iterator[Pair]:
        if len(self.paths) != 2:
            raise InputError(
                f"{self}: plain text must come as two files, source then target; "
                f"or give a file ending in one of {', '.join(RECORD_SUFFIXES)}"
            )
        sides = list(map(read_segments, self.paths, two_encodings(self.encoding)))
        for (source, document), (target, _) in zip_longest(*sides, fillvalue=(None, "")):
            if source is None or target is None:
                shorter, longer = self.paths if source is None else self.paths[::-1]
                raise InputError(f"{shorter}: it has fewer lines than {longer}; make them pair line for line")
            yield Pair(source, target, document)


def read_segments(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    """Each line or SGML segment, with its document's id. Blank lines at the end don't count."""
    if format_suffix(path) in SGML_SUFFIXES:
        sgml = read_sgml(path, encoding)
        yield from zip(sgml.segments, sgml.documents, strict=True)
        return
    blanks, empty = 0, True
    for line in read_lines(path, encoding):
        if not line.strip():
            blanks += 1
            continue
        yield from [("", "")] * blanks
        yield line, ""
        blanks, empty = 0, False
    if empty:
        raise InputError(f"{path}: the file is empty; give one with text in it")


def _split_files(corpus: Path, split: str) -> list[Path]:
    if files := sorted(corpus.glob(f"data/{split}-*.parquet")):
        return files
    present = sorted({file.name.split("-")[0] for file in corpus.glob("data/*-*.parquet")})
    if present:
        raise InputError(f"{corpus}: there is no {split} split, only {', '.join(present)}; give other data or --split")
    raise InputError(f"{corpus}: this folder is no corpus; give one that `corpus` wrote, or files of pairs")
