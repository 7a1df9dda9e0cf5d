"""The review panel: its toolbar, which is drawn once, and the rows round a reviewer's place."""

from ..alignment.review import kinds
from ..reports.pages import templates
from ..text.overlap import shared_runs
from .saved_reviews import SavedReview

_BEFORE, _AFTER = 2, 6
PAGE = _BEFORE + 1 + _AFTER


def review_panel() -> str:
    return templates().get_template("review_panel.html").render()


def review_view(saved: SavedReview) -> str:
    review = saved.review
    first = max(0, min(review.row - _BEFORE, len(review.beads) - PAGE))
    rows = enumerate(review.beads[first : first + PAGE], first)
    view = templates().get_template("review_rows.html")
    return view.render(review=review, fault=saved.fault, rows=rows, kinds=kinds, shared_runs=shared_runs)
