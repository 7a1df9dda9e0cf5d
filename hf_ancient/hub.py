"""Publishing a model or a corpus."""

import os
import shutil
import tempfile
from pathlib import Path, PureWindowsPath

from huggingface_hub import HfApi

from .errors import InputError
from .storage.folders import ADAPTER_CONFIG, MODEL_PATTERNS, corpus_files, model_files
from .storage.stored import read_json, write_json

_BASE = "base_model_name_or_path"


def _repository(api: HfApi, repo_id: str, kind: str, private: bool | None) -> str:
    """`create_repo` leaves a repository that exists as public as it was."""
    repo_id = api.create_repo(repo_id, repo_type=kind, private=private, exist_ok=True).repo_id
    if private and not api.repo_info(repo_id, repo_type=kind).private:
        raise InputError(
            f"{repo_id}: this repository is public, so nothing was uploaded; make it private or name another"
        )
    return repo_id


def push_to_hub(
    folder: str | os.PathLike[str],
    repo_id: str,
    *,
    private: bool | None = None,
    token: str | None = None,
    base: str | None = None,
) -> str:
    """Upload, in one commit, a model with its tokenizer, code and card, or a corpus with its card, and nothing else.

    Args:
        folder: One that `train` or `corpus` wrote, or a model in the package: "default", "copy-lstm" or "char-lstm".
        private: For a new repository, the default is the Hub's or the organisation's.
        base: For an adapter of a local model, that model's name on the Hub.

    Returns the commit's URL.
    """
    api, path = HfApi(token=token), Path(folder)
    is_model = (path / "config.json").exists() or (path / ADAPTER_CONFIG).exists()
    if base and not (path / ADAPTER_CONFIG).exists():
        raise InputError(f"{folder}: this is no adapter; leave out base")
    if not is_model and (files := corpus_files(path)):
        # Files left by an earlier push would be read as part of their split.
        return api.upload_folder(
            folder_path=path,
            repo_id=_repository(api, repo_id, "dataset", private),
            repo_type="dataset",
            allow_patterns=[file.relative_to(path).as_posix() for file in files],
            delete_patterns="data/*",
        ).commit_url
    with tempfile.TemporaryDirectory() as staging:
        _stage_model(os.fspath(folder), Path(staging), base, api)
        # An earlier push's adapter, shards or tokenizer would load in place of the new ones.
        return api.upload_folder(
            folder_path=staging,
            repo_id=_repository(api, repo_id, "model", private),
            delete_patterns=list(MODEL_PATTERNS),
        ).commit_url


def _stage_model(folder: str, staging: Path, base: str | None, api: HfApi) -> None:
    from transformers.dynamic_module_utils import custom_object_save

    from .backends.loading import load_checkpoint
    from .engine.card import locate

    place = locate(folder)
    if not isinstance(place, Path):
        raise InputError(f"{folder}: there is no such folder; give one that `train` or `corpus` wrote")
    for file in model_files(place):
        shutil.copyfile(file, staging / file.name)
    if (staging / ADAPTER_CONFIG).exists():
        _name_base(folder, staging, base, api)
    model, _ = load_checkpoint(place)
    # The shipped model has no copy of its code, which `trust_remote_code` needs.
    if model._auto_class and (staging / "config.json").exists():
        custom_object_save(model, staging, config=model.config)
        model.config.save_pretrained(staging)
    for file in (*staging.glob("*config.json"), *staging.glob("training_history.json")):
        record = read_json(file, object, "copy or train the model again")
        if (public := _without_paths(record)) != record:
            write_json(file, public)


def _name_base(folder: str, staging: Path, base: str | None, api: HfApi) -> None:
    """An adapter must name a base that other people can load."""
    from .engine.card import locate, locate_base, packaged_name

    config = read_json(staging / ADAPTER_CONFIG, dict, "copy the adapter again")
    recorded = str(config.get(_BASE))
    if base is None:
        place = locate_base(recorded)
        if not isinstance(place, Path):
            return
        if not (base := packaged_name(place)):
            raise InputError(
                f"{folder}: this adapter's base is the local folder {recorded}, which nobody else can load; "
                'push that first, then give its name on the Hub as base="OWNER/NAME"'
            )
    elif isinstance(locate(base), Path) or not api.repo_exists(base):
        raise InputError(f"{base}: there is no such model on the Hub; push the adapter's base first, and give its name")
    write_json(staging / ADAPTER_CONFIG, config | {_BASE: base})
    # peft's own card names the base too.
    for card in staging.glob("README.md") if Path(recorded).is_absolute() else ():
        card.write_bytes(card.read_bytes().replace(os.fsencode(recorded), base.encode()))


def _without_paths(value: object, key: str = "") -> object:
    """Configs and histories record where their files came from. Only the last name of such a path is kept."""
    if isinstance(value, dict):
        return {name: _without_paths(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_without_paths(item) for item in value]
    if isinstance(value, str) and key.endswith(("_path", "_file", "_from")):
        path = PureWindowsPath(value)  # It knows both separators.
        if path.anchor or len(path.parts) > 2 or value.startswith((".", "~")):
            return path.name
    return value
