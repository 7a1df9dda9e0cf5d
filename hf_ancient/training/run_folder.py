"""A run's output folder: its checkpoints, its final model, and the record of how that was trained."""

import json
import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open

from ..backends.exporting import write_graphs
from ..errors import InputError
from ..models import CopyTransformerForConditionalGeneration
from ..storage.outputs import LOCK_NAME, move_into
from ..storage.stored import opening, read_json, write_json
from .recipes import changed_settings

SETTINGS_NAME = "run.json"
HISTORY_NAME = "training_history.json"
_STATE_NAME = "trainer_state.json"
# What NumPy's random state is pickled with.
_NUMPY_STATE: list[Any] = [np.ndarray, np.dtype, np.dtypes.UInt32DType, np.empty(0).__reduce__()[0]]
logger = logging.getLogger(__name__)


def read_history(model_folder: Path) -> list[dict[str, Any]]:
    """One record for each run that these weights have been through."""
    path, remedy = model_folder / HISTORY_NAME, "restore it, or delete it to go on without the record"
    history = read_json(path, list, remedy) if path.is_file() else []
    with opening(path, remedy):
        return [run | {"steps": int(run["steps"]), "batches": int(run["batches"])} for run in history]


def last_recipe(model_folder: Path) -> dict[str, Any]:
    """The settings that a model or a run's checkpoint was last trained with, as far as they are recorded."""
    settings = model_folder.resolve().parent / SETTINGS_NAME
    if (model_folder / _STATE_NAME).is_file() and settings.is_file():
        return read_json(settings, dict, "restore it, or delete it to go on without the record")
    history = read_history(model_folder)
    return history[-1].get("recipe", {}) if history else {}


def saving_failed(folder: Path | str, error: Exception) -> InputError:
    """torch, safetensors and tokenizers each report a full disk by an exception of their own."""
    cause = str(error).split("\n")[0]
    return InputError(f"{folder}: saving failed ({cause}); free some space and run the same command again")


def _is_json(path: Path) -> bool:
    try:
        return bool(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, RecursionError):
        return False


class RunFolder:
    def __init__(self, path: Path, resume: bool) -> None:
        """Refuse at once a folder that training would damage."""
        self.path = path
        if path.is_file():
            raise InputError(f"{path}: this is a file, and a model is a folder; choose another -o")
        if (path / SETTINGS_NAME).is_file():
            if self.finished_at() and not resume:
                raise InputError(
                    f"{path}: this holds a finished model; choose another -o, or add --resume and a larger budget"
                )
        elif resume:
            raise InputError(f"{path}: there is no run to resume here; leave out --resume")
        elif any(entry.suffix != ".partial" and entry.name != LOCK_NAME for entry in path.glob("*")):
            raise InputError(f"{path}: this folder isn't empty and holds no run to carry on; choose another -o")

    def started_with(self) -> dict[str, Any] | None:
        """The settings of the run, if there is one to carry on."""
        return read_json(self.path / SETTINGS_NAME, dict, self._remedy()) if self.last_checkpoint() else None

    def check_same_run(self, settings: dict[str, Any], fits_traces: Callable[[Path], bool]) -> None:
        if (earlier := self.started_with()) is None:
            if self.finished_at():
                raise InputError(
                    f"{self.path}: its checkpoint is gone; train into another folder with --from {self.path}"
                )
            return
        changed = [name for name in changed_settings(earlier, settings) if name not in ("raw_data", "cleaning")]
        is_cleaned_anew = settings["cleaning"] and earlier.get("cleaning") != settings["cleaning"]
        if "data" in changed and is_cleaned_anew and (checkpoint := self.last_checkpoint()):
            is_same = earlier["raw_data"] == settings["raw_data"] if "raw_data" in earlier else fits_traces(checkpoint)
            if is_same:
                changed.remove("data")
            if not changed:
                logger.warning(
                    "%s: this release cleans pairs in another way than the one that started the run, so it goes on "
                    "with the pairs as they are cleaned now",
                    self.path,
                )
        if changed:
            raise InputError(
                f"{self.path}: the run here was started with different {' and '.join(changed)}; restore "
                f"that, or train into another folder with --from {self.last_checkpoint() or self.path}"
            )

    def _remedy(self) -> str:
        return f"restore it, or go on from the weights: train into another folder with --from {self.last_checkpoint()}"

    def check_checkpoint(self, checkpoint: Path) -> dict[str, Any]:
        """Open all that carrying on needs, as the trainer would not say which file failed, and return its state."""
        for path in {checkpoint / "optimizer.pt", checkpoint / "scheduler.pt", *checkpoint.glob("*.pt*")}:
            with opening(path, self._remedy()), torch.serialization.safe_globals(_NUMPY_STATE):
                torch.load(path, "cpu", weights_only=True, mmap=True)
        for path in checkpoint.glob("*.safetensors"):
            with opening(path, self._remedy()), safe_open(path, "pt"):
                pass
        path = checkpoint / _STATE_NAME
        state = read_json(path, dict, self._remedy())
        with opening(path, self._remedy()):
            return state | {"global_step": int(state["global_step"]), "budget": state["stateful_callbacks"]["Budget"]}

    def begin(self, settings: dict[str, Any]) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        write_json(self.path / SETTINGS_NAME, settings)
        for folder in self._checkpoints():
            if not _is_json(folder / _STATE_NAME):
                shutil.rmtree(folder)

    def _checkpoints(self) -> list[Path]:
        numbered = (folder for folder in self.path.glob("checkpoint-*") if folder.name.split("-", 1)[1].isdecimal())
        return sorted(numbered, key=lambda folder: int(folder.name.split("-")[1]))

    def last_checkpoint(self) -> Path | None:
        """The trainer writes its state last, so a checkpoint without a whole one was cut short.

        A lone checkpoint with a broken state is another matter. It is all the work there is, and is reported.
        """
        started = [folder for folder in self._checkpoints() if (folder / _STATE_NAME).is_file()]
        whole = [folder for folder in started if _is_json(folder / _STATE_NAME)]
        return next(reversed(whole or started), None)

    def finished_at(self) -> int | None:
        """The step of the final model, if there is one."""
        history = read_history(self.path)
        return history[-1]["steps"] if history else None

    def finish(self, model: Any, tokenizer: Any, history: list[dict[str, Any]], card: str) -> None:
        """The history moves in last, and so marks the model as whole."""
        staging = self.path / "final.partial"
        shutil.rmtree(staging, ignore_errors=True)
        try:
            model.save_pretrained(staging)
            model.generation_config.save_pretrained(staging)  # An adapter leaves it out.
            tokenizer.save_pretrained(staging)
            if isinstance(model, CopyTransformerForConditionalGeneration):
                write_graphs(model, staging)
        except Exception as error:
            raise saving_failed(self.path, error) from error
        write_json(staging / HISTORY_NAME, history)
        (staging / "README.md").write_text(card, encoding="utf-8")
        move_into(staging, self.path, last=HISTORY_NAME)
