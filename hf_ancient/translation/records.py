"""Where release 0.1.0 had these."""

from .results import FLAGS, TranslatedSentence

__all__ = ["FLAGS", "TranslatedSentence"]
