"""Pairs from a dataset on the Hugging Face Hub."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..storage.files import format_suffix
from .records import RECORD_SUFFIXES
from .sgml import SGML_SUFFIXES


def is_hub_name(path: Path) -> bool:
    """OWNER/NAME. What looks like a mistyped path is not sent anywhere."""
    is_local = Path(path.parts[0] if path.parts else ".").exists()
    is_file = format_suffix(path) in (*RECORD_SUFFIXES, *SGML_SUFFIXES, ".txt")
    return bool(re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", path.as_posix(), re.ASCII)) and not is_local and not is_file


@dataclass
class HubDataset:
    name: str
    config: str | None

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """`datasets` has many exceptions for a name, config or split that it can't find, and no base for them."""
        try:
            yield
        except Exception as error:
            cause = " ".join(str(error).split())[:300] or type(error).__name__
            raise InputError(
                f"{self.name}: this is no folder, and it can't be loaded from the Hub ({cause}); "
                "check the name, --config, --split and the network"
            ) from error

    @cached_property
    def _builder(self) -> Any:
        import datasets

        with self._loading():
            builder = datasets.load_dataset_builder(self.name, self.config)
            builder.download_and_prepare()
        return builder

    def splits(self) -> set[str]:
        return set(map(str, self._builder.info.splits))

    def languages(self) -> tuple[str, ...]:
        """Those of a `translation` column."""
        feature = self._builder.info.features.get("translation")
        return tuple(feature if isinstance(feature, dict) else getattr(feature, "languages", None) or ())

    def rows(self, split: str) -> Iterator[dict[str, Any]]:
        """`split` is as for `load_dataset`: `train`, `train[:1000]` or `train+validation`."""
        builder = self._builder
        with self._loading():
            dataset = builder.as_dataset(split)
        return iter(dataset)
