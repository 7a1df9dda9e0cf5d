"""Where `fetch` keeps corpora, and the names by which later commands find them."""

from pathlib import Path

from ..errors import InputError

CLASSICAL_MODERN, POETRY_SOURCE = "classical-modern", "poetry-source"
_OTHER_NAMES = {"niutrans": CLASSICAL_MODERN}


def home(kind: str) -> Path:
    """Under the Hugging Face libraries' own folder, which HF_HOME moves."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "hf_ancient", kind)


def published_name(name: str) -> str | None:
    name = name.lower().replace("_", "-")
    return name if name in (CLASSICAL_MODERN, POETRY_SOURCE) else _OTHER_NAMES.get(name)


def locate_data(path: Path) -> Path:
    """A file or folder of the user's own comes before a fetched corpus of the same name."""
    if path.exists() or not (name := published_name(path.as_posix())):
        return path
    if not (home("corpora") / name / "README.md").exists():
        raise InputError(f"{path}: this corpus isn't here yet; run: hf-ancient fetch {name}")
    return home("corpora") / name
