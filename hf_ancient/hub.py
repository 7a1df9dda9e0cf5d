"""Publishing a model or a corpus."""

import os
import shutil
import tempfile
from pathlib import Path

from huggingface_hub import HfApi

from .corpus.report import REPORT_NAME
from .errors import InputError

_TRAINING_STATE = ["checkpoint-*", "*.partial", "run.json", "training_log.jsonl", "__pycache__", "runs", ".*"]


def _repository(api: HfApi, repo_id: str, kind: str, private: bool) -> str:
    """`create_repo` leaves a repository that exists as public as it was."""
    repo_id = api.create_repo(repo_id, repo_type=kind, private=private, exist_ok=True).repo_id
    if private and not api.repo_info(repo_id, repo_type=kind).private:
        raise InputError(
            f"{repo_id}: this repository is public, so nothing was uploaded; make it private or name another"
        )
    return repo_id


def push_to_hub(
    folder: str | os.PathLike[str], repo_id: str, *, private: bool = False, token: str | None = None
) -> str:
    """Upload, in one commit, a model with its tokenizer, code and card, or a corpus with its card.

    `folder` is one that `train` or `corpus` wrote, or "default" for the shipped model. Returns the commit's URL.
    """
    api = HfApi(token=token)
    if any(Path(folder).glob("data/*.parquet")):
        repo_id = _repository(api, repo_id, "dataset", private)
        # Files left by an earlier push would be read as part of their split. The report names private files.
        return api.upload_folder(
            folder_path=Path(folder),
            repo_id=repo_id,
            repo_type="dataset",
            delete_patterns="data/*",
            ignore_patterns=REPORT_NAME,
        ).commit_url

    from transformers.dynamic_module_utils import custom_object_save

    from .backends.loading import load_checkpoint, locate

    place = locate(os.fspath(folder))
    if not isinstance(place, Path):
        raise InputError(f"{folder}: there is no such folder; give one that `train` or `corpus` wrote")
    model, _ = load_checkpoint(place)
    with tempfile.TemporaryDirectory() as staging:
        shutil.copytree(place, staging, ignore=shutil.ignore_patterns(*_TRAINING_STATE), dirs_exist_ok=True)
        # The shipped model has no copy of its code, which `trust_remote_code` needs.
        if model._auto_class and (place / "config.json").exists():
            custom_object_save(model, staging, config=model.config)
            model.config.save_pretrained(staging)
        repo_id = _repository(api, repo_id, "model", private)
        return api.upload_folder(folder_path=staging, repo_id=repo_id, delete_patterns="model*.safetensors*").commit_url
