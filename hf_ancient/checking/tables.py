"""What the checks have learnt from aligned pairs. tools/fit_checks.py makes the file."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

FILE_NAME = "tables.npz"


@cache
def tables() -> Mapping[str, np.ndarray]:
    with files(__package__).joinpath(FILE_NAME).open("rb") as file:
        return dict(np.load(file))


@cache
def rates(name: str) -> dict[str, float]:
    return dict(zip(tables()[f"{name}_keys"].tolist(), tables()[f"{name}_rates"].tolist(), strict=True))
