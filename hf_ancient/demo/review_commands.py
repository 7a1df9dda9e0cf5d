"""What the review panel asks of the server. A request names the review, revision and row that its page shows."""

from typing import NamedTuple

from ..alignment import editing
from ..alignment.review import Review
from ..errors import InputError
from ..reports.pages import both
from .review_view import PAGE, review_view
from .saved_reviews import SavedReview, SavedReviews

_MOVES = {"up": -1, "down": 1, "page-up": -PAGE, "page-down": PAGE}
_EDITS = {"accept": editing.accept, "merge": editing.merge_with_next, "unpair": editing.unpair}
_SHIFTS = {
    "ancient-up": (editing.ANCIENT_SIDE, False),
    "ancient-down": (editing.ANCIENT_SIDE, True),
    "modern-up": (editing.MODERN_SIDE, False),
    "modern-down": (editing.MODERN_SIDE, True),
}
_MOST_COMMANDS = 500
_GONE = both("那份校对已被删除，此操作未执行。", "That review has been deleted, so nothing was done.")
_CHANGED = both(
    "此校对已在别处修改，此操作未执行。下面是最新内容。",
    "This review was changed elsewhere, so nothing was done. Here it is as it now stands.",
)


class Request(NamedTuple):
    """Without commands it only opens a review: the latest, if it names none."""

    key: str
    revision: int
    row: int | None
    commands: list[str]
    worst_first: bool
    by_clause: bool


class Reply(NamedTuple):
    """`message` and `view` are markup. After a refusal, the page drops the keys that were typed ahead."""

    titles: list[tuple[str, str]]
    key: str = ""
    revision: int = 0
    row: int = 0
    view: str = ""
    message: str = ""
    is_refused: bool = False


def answer(reviews: SavedReviews, request: Request) -> Reply:
    if len(request.commands) > _MOST_COMMANDS:
        raise InputError(f"a request can hold {_MOST_COMMANDS} commands; send fewer")
    if request.key not in reviews.titles():
        return _latest(reviews, _GONE if request.commands else "")
    with reviews.open(request.key) as saved:
        if request.row is not None:
            saved.review.go_to(request.row)
        if request.commands and request.revision != saved.revision:
            return _reply(reviews, saved, _CHANGED)._replace(is_refused=True)
        if "delete" not in request.commands:
            messages = [_obey(command, saved, request) for command in request.commands]
            return _reply(reviews, saved, next(filter(None, reversed(messages)), ""))
        reviews.delete(saved.key)
    return _latest(reviews, both("已删除：{}", "Deleted: {}", saved.title))


def _latest(reviews: SavedReviews, message: str) -> Reply:
    if not (titles := reviews.titles()):
        return Reply([], message=message, is_refused=True)
    with reviews.open(next(iter(titles))) as saved:
        return _reply(reviews, saved, message)._replace(is_refused=True)


def _reply(reviews: SavedReviews, saved: SavedReview, message: str) -> Reply:
    return Reply(
        list(reviews.titles().items()), saved.key, saved.revision, saved.review.row, review_view(saved), message
    )


def _obey(command: str, saved: SavedReview, request: Request) -> str:
    """Gives what the reviewer should be told, if anything."""
    review = saved.review
    if command.startswith("row ") and command[4:].isdecimal():
        row, rows = int(command[4:20]), len(review.beads)
        review.go_to(row - 1)
        if not 1 <= row <= rows:
            return both(f"行号应在 1 到 {rows} 之间。", f"Give a row from 1 to {rows}.")
    elif command in _MOVES:
        review.go_to(review.row + _MOVES[command])
    elif command in ("next", "previous"):
        return _to_doubt(review, 1 if command == "next" else -1, request.worst_first)
    elif command in ("undo", "redo"):
        if not (review.undoable if command == "undo" else review.redoable):
            return both("没有可撤销或重做的修改了。", f"There is nothing to {command}.")
        saved.take(command)
    elif command == "restart":
        saved.take(command)
        review.begin(request.worst_first)
        return both("已从头开始。撤销可找回之前的修改。", "Started again. Undo brings your edits back.")
    elif edit := _edit_for(command, review, request.by_clause):
        saved.take(edit)
    elif command != "accept":
        return both(f"第 {review.row + 1} 行无法这样修改。", f"That can't be done to row {review.row + 1}.")
    return ""


def _to_doubt(review: Review, step: int, worst_first: bool) -> str:
    if review.go_to_doubt(step, worst_first):
        return ""
    if step < 0:
        return both("前面没有存疑的行了。", "No doubt comes before this one.")
    if any(row != review.row for row in review.doubts()):
        return both(
            "后面没有存疑的行了。跳过的行可用“上一存疑”找回。",
            "That was the last doubt. “Previous doubt” goes back to those that you skipped.",
        )
    if review.doubts():
        return both("只剩此行存疑。", "This is the only doubt left.")
    return both("没有存疑的行了。", "No doubtful row is left.")


def _edit_for(command: str, review: Review, by_clause: bool) -> editing.Edit | None:
    if command in _EDITS:
        return _EDITS[command](review.beads, review.row)
    if command in _SHIFTS:
        return editing.move(review.beads, review.row, *_SHIFTS[command], by_clause)
    return editing.split(review.beads, review.row, by_clause) if command == "split" else None
