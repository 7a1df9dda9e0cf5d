"""Documents in and out."""

from importlib import import_module
from pathlib import Path

from ..engine import card


def __getattr__(name: str) -> Path | dict[str, Path]:
    """Importing a model's path registers the Auto classes and the pipeline. Only that needs torch."""
    if name not in ("SHIPPED_MODEL", "PRETRAINED"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import_module(".pipeline", __name__)
    return getattr(card, name)
