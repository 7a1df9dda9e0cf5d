"""Classical Chinese: alignment, corpora, translation and punctuation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .alignment.aligner import align
    from .checking.documents import check
    from .dates.finding import find_dates
    from .hub import push_to_hub
    from .library.entries import lookup
    from .library.quotations import find_quotation
    from .translation.api import punctuate, translate, translate_document

__version__ = "0.3.0"
__all__ = [
    "InputError",
    "align",
    "check",
    "find_dates",
    "find_quotation",
    "lookup",
    "punctuate",
    "push_to_hub",
    "translate",
    "translate_document",
]
_HOMES = {
    "align": ".alignment.aligner",
    "check": ".checking.documents",
    "find_dates": ".dates.finding",
    "find_quotation": ".library.quotations",
    "lookup": ".library.entries",
    "push_to_hub": ".hub",
}


def __getattr__(name: str) -> Any:
    """Import on first use: torch takes seconds to load, and aligning doesn't need it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, ".translation.api"), __name__), name)
