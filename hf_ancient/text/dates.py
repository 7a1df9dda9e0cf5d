"""Where release 0.1.0 had these."""

from ..dates.tracking import Date, DateTracker

__all__ = ["Date", "DateTracker"]
