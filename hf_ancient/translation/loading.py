"""Where release 0.1.0 had these."""

from ..backends.loading import SHIPPED_MODEL, load_checkpoint

__all__ = ["SHIPPED_MODEL", "load_checkpoint"]
