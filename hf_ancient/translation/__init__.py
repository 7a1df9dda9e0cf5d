"""Documents in and out. Importing this registers the `classical-translation` pipeline."""

from . import pipeline  # noqa: F401
