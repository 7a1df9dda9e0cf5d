"""A run's output folder: its checkpoints, its final model, and the record of how that was trained."""

import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError

SETTINGS_NAME = "run.json"
HISTORY_NAME = "training_history.json"
logger = logging.getLogger(__name__)


def read_history(model_folder: Path) -> list[dict[str, Any]]:
    """One record for each run that these weights have been through."""
    path = model_folder / HISTORY_NAME
    return json.loads(path.read_text(encoding="utf-8")) if path.is_file() else []


def write_json(path: Path, value: Any) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    partial.replace(path)


@contextmanager
def saving(folder: Path | str) -> Iterator[None]:
    """torch, safetensors and tokenizers each report a full disk by an exception of their own."""
    try:
        yield
    except Exception as error:
        cause = str(error).split("\n")[0]
        raise InputError(
            f"{folder}: saving failed ({cause}); free some space and run the same command again"
        ) from error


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
        elif any(entry.suffix != ".partial" for entry in path.glob("*")):
            raise InputError(f"{path}: this folder isn't empty and holds no run to carry on; choose another -o")

    def check_same_run(self, settings: dict[str, Any]) -> None:
        if not self.last_checkpoint():
            if self.finished_at():
                raise InputError(
                    f"{self.path}: its checkpoint is gone; train into another folder with --from {self.path}"
                )
            return
        earlier = json.loads((self.path / SETTINGS_NAME).read_text(encoding="utf-8"))
        # A setting that the run's release didn't have can't have changed.
        changed = [name for name, value in settings.items() if earlier.get(name, value) != value]
        if settings["cleaning"] and earlier.get("cleaning") != settings["cleaning"]:
            changed = [name for name in changed if name not in ("data", "cleaning")]
            if earlier["data"] != settings["data"] and not changed:
                logger.warning(
                    "%s: this release cleans pairs in another way than the one that started the run, so it goes on "
                    "with the pairs as they are cleaned now, and can't check that the data is the same",
                    self.path,
                )
        if changed:
            raise InputError(
                f"{self.path}: the run here was started with different {' and '.join(changed)}; restore "
                f"that, or train into another folder with --from {self.last_checkpoint() or self.path}"
            )

    def begin(self, settings: dict[str, Any]) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        write_json(self.path / SETTINGS_NAME, settings)
        for folder in self._checkpoints():
            if self.trainer_state(folder) is None:
                shutil.rmtree(folder)

    def _checkpoints(self) -> list[Path]:
        return sorted(self.path.glob("checkpoint-[0-9]*"), key=lambda folder: int(folder.name.split("-")[1]))

    @staticmethod
    def trainer_state(checkpoint: Path) -> dict[str, Any] | None:
        """The trainer writes its state last, so a checkpoint without a readable one was cut short."""
        try:
            return json.loads((checkpoint / "trainer_state.json").read_text(encoding="utf-8"))
        except (FileNotFoundError, json.JSONDecodeError):
            return None

    def last_checkpoint(self) -> Path | None:
        return next((folder for folder in reversed(self._checkpoints()) if self.trainer_state(folder)), None)

    def finished_at(self) -> int | None:
        """The step of the final model, if there is one."""
        history = read_history(self.path)
        return history[-1]["steps"] if history else None

    def finish(self, model: Any, tokenizer: Any, history: list[dict[str, Any]], card: str) -> None:
        """The history moves in last, and so marks the model as whole."""
        staging = self.path / "final.partial"
        with saving(self.path):
            model.save_pretrained(staging)
            tokenizer.save_pretrained(staging)
        write_json(staging / HISTORY_NAME, history)
        (staging / "README.md").write_text(card, encoding="utf-8")
        for file in sorted(staging.iterdir(), key=lambda file: (file.name == HISTORY_NAME, file.name == "config.json")):
            file.replace(self.path / file.name)
        staging.rmdir()
