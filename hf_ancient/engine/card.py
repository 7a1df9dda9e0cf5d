"""What a checkpoint's JSON files say, read without transformers."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..storage.folders import ADAPTER_CONFIG
from .search import Search

SHIPPED_MODEL = Path(__file__).parents[1] / "translation" / "shipped"
PRETRAINED = {
    "default": SHIPPED_MODEL,
    "copy-lstm": SHIPPED_MODEL.with_name("papers") / "copy-lstm",
    "char-lstm": SHIPPED_MODEL.with_name("papers") / "char-lstm",
}
_FIRST_LANGUAGE_ID = 2
_SEARCH_SETTINGS = {field.name for field in fields(Search)}
# Settings of `generate()` that change nothing here. Each sentence's length has a limit of its own.
_NO_BEARING = {"by_direction", "eos_token_id", "pad_token_id", "use_cache", "max_length", "transformers_version"}


def locate(name: str | Path | None) -> Path | str:
    """A folder, or else a name on the Hub. A user's folder comes before a packaged model of the same name."""
    if name is None:
        return SHIPPED_MODEL
    if isinstance(name, str) and name in PRETRAINED and not Path(name).is_dir():
        return PRETRAINED[name]
    path = Path(name)
    if path.exists() or isinstance(name, Path) or len(path.parts) > 2 or name.startswith((".", "/", "~")):
        if not any((path / file).is_file() for file in ("config.json", ADAPTER_CONFIG)):
            raise InputError(f"{name}: no model is here (no config.json); give the folder that `train` wrote")
        return path
    return name


def locate_base(recorded: str) -> Path | str:
    """An adapter records a user's folder by its whole path, so a packaged model's name means only that model."""
    return PRETRAINED.get(recorded) or locate(recorded)


def packaged_name(place: Path | str | None) -> str | None:
    return next((name for name, folder in PRETRAINED.items() if folder == place), None)


def last_change(folder: Path) -> int:
    """For caches: a folder that has been trained further holds another model."""
    return max((file.stat().st_mtime_ns for file in folder.glob("*.*")), default=0)


@dataclass(frozen=True)
class ModelCard:
    """`generation` is generation_config.json, and the others are as in `TranslatorConfig`."""

    languages: list[str]
    directions: list[str]
    punctuation_marks: str
    term_token_ids: list[int]
    truecasing: dict[str, str] | None
    generation: Mapping[str, Any]
    reads_senses: bool

    @classmethod
    def of(cls, config: Mapping[str, Any], generation: Mapping[str, Any]) -> "ModelCard":
        marks, signs = config.get("punctuation_marks") or "", config.get("term_token_ids") or []
        truecasing, senses = config.get("truecasing"), bool(config.get("reads_senses"))
        return cls(config["languages"], config["directions"], marks, signs, truecasing, generation, senses)

    def start_token_id(self, language: str) -> int:
        return _FIRST_LANGUAGE_ID + self.languages.index(language)

    def direction_options(self, language: str) -> dict[str, Any]:
        """The start token that asks for `language`, and any search settings tuned for it."""
        tuned = self.generation.get("by_direction", {}).get(language, {})
        return {"decoder_start_token_id": self.start_token_id(language), **tuned}

    def search(self, options: Mapping[str, Any]) -> Search | None:
        """The checkpoint's search, changed by `options`. None if a setting, such as sampling, needs `generate()`."""
        given = {name: value for name, value in {**self.generation, **options}.items() if value is not None}
        unknown = (name for name in given.keys() - _SEARCH_SETTINGS - _NO_BEARING if not name.startswith("_"))
        if any(given[name] for name in unknown) or given.get("early_stopping") == "never":
            return None
        return Search(**{name: given[name] for name in given.keys() & _SEARCH_SETTINGS})
