"""Libraries that only some users need."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .errors import InputError


def import_extra(module: str, extra: str) -> Any:
    if find_spec(module) is None:
        raise InputError(
            f'this needs {module}, from the extra hf_ancient[{extra}]; in a clone, run: pip install ".[{extra}]"'
        )
    return import_module(module)
