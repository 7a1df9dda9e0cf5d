"""Metrics as `evaluate` modules. Make one directly, or give its file to `evaluate.load`."""

from .alignment_f1 import AlignmentF1
from .bleu import Bleu
from .character import CharacTer
from .chrf import Chrf
from .ter import Ter

__all__ = ["AlignmentF1", "Bleu", "CharacTer", "Chrf", "Ter"]
