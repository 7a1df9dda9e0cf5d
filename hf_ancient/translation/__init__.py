"""Documents in and out. Importing this registers the `classical-translation` pipeline."""

from . import pipeline
from .loading import SHIPPED_MODEL

__all__ = ["SHIPPED_MODEL", "pipeline"]
