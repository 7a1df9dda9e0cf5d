"""Opening the files that a run or a model has stored, any of which may be damaged."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError
from .outputs import open_output


@contextmanager
def opening(path: Path, remedy: str) -> Iterator[None]:
    """torch, safetensors and tokenizers each have exceptions of their own for a damaged file, some a bare one."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error).strip().split("\n")[0].split(". ")[0][:120] or type(error).__name__
        raise InputError(f"{path}: the file is damaged or unreadable ({cause}); {remedy}") from error


def read_json(path: Path, kind: type, remedy: str) -> Any:
    with opening(path, remedy):
        value = json.loads(path.read_bytes())
        if not isinstance(value, kind):
            raise TypeError(f"it holds no JSON {'array' if kind is list else 'object'}")
        # Half of a surrogate pair would otherwise fail much later, wherever it is written or tokenised.
        json.dumps(value, ensure_ascii=False).encode()
        return value


def write_json(path: Path, value: Any) -> None:
    with open_output(path) as file:
        print(json.dumps(value, ensure_ascii=False, indent=1), file=file)
