"""Documents in and out. Importing this registers the `classical-translation` pipeline."""

from ..backends.loading import SHIPPED_MODEL
from . import pipeline

__all__ = ["SHIPPED_MODEL", "pipeline"]
