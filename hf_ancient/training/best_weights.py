"""The weights that have scored best on the dev pairs, kept beside a run's checkpoint so that they outlive a stop."""

from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from ..storage.stored import opening
from .run_folder import saving_failed

FILE_NAME = "best.safetensors"


class BestWeights:
    def __init__(self, model: torch.nn.Module, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._weights: dict[str, torch.Tensor] = {
            name: weight for name, weight in model.named_parameters() if weight.requires_grad
        }

    def _record(self) -> dict[str, str] | None:
        if not self._path.is_file():
            return None
        with opening(self._path, "delete it, and the best is chosen anew"), safe_open(self._path, "pt") as file:
            return file.metadata()

    def offer(self, step: int, bleu: float) -> None:
        """Of equals, the later is kept: BLEU is 0 for some time while the loss falls."""
        if (record := self._record()) and bleu < float(record["bleu"]):
            return
        staging = self._path.with_suffix(".partial")
        try:
            save_file(self._weights, staging, {"step": str(step), "bleu": str(bleu)})
        except SafetensorError as error:
            raise saving_failed(self._path.parent, error) from error
        staging.replace(self._path)

    @torch.no_grad()
    def restore(self) -> int | None:
        """Put them into the model and return their step, if any were scored."""
        if not (record := self._record()):
            return None
        for name, saved in load_file(self._path).items():
            self._weights[name].copy_(saved)
        return int(record["step"])

    def forget(self) -> None:
        self._path.unlink(missing_ok=True)
