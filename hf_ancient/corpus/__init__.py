"""Building a sentence-aligned dataset from passages."""

from .builder import AlignedCorpus

__all__ = ["AlignedCorpus"]
