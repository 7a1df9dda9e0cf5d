"""What goes into a backend and what comes out, whatever kind of model it is."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from ..dates.tracking import Date


class Segment(NamedTuple):
    """A sentence, or a piece of a long one, with what its document knows of it.

    Attributes:
        terms: See `text/terms.py`.
        before: The last few sentences.
    """

    text: str
    terms: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    dates: tuple[Date, ...] = ()


class Hypothesis(NamedTuple):
    """
    Attributes:
        confidence: The geometric mean of the tokens' probabilities, if the backend knows it.
        failure: The flag that says why there is no text.
        others: The backend's next best candidates.
        surprises: Minus the log-probability of each token, if the search kept them.
    """

    text: str
    confidence: float | None = None
    failure: str | None = None
    others: tuple["Hypothesis", ...] = ()
    surprises: tuple[float, ...] = ()


@dataclass
class Job:
    """
    Attributes:
        target: The language to write; None for a model that doesn't say.
        scored: Find each confidence, even at a cost.
        on_progress: Told how many more segments are done.
        when_done: A backend may add what to do once the whole job has succeeded.
    """

    target: str | None
    beams: int | None = None
    scored: bool = False
    on_progress: Callable[[int], Any] = lambda count: None
    when_done: list[Callable[[], Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Traits:
    """How text must be prepared for a backend.

    Attributes:
        directions: The languages that it writes, the default first.
        vocabulary: Its tokens, if other characters should be hidden behind stand-ins.
        piece_scale: It takes pieces so many times as long as a small model does.
        chunk_lines: So many lines are gathered before it is called.
        punctuator: Gives what adds marks to bare text, on first need.
    """

    languages: Sequence[str]
    directions: Sequence[str]
    vocabulary: Collection[str] = ()
    reads_terms: bool = False
    piece_scale: int = 1
    chunk_lines: int = 5000
    punctuator: Callable[[], Any] | None = None


class Backend(Protocol):
    traits: Traits

    def translate(self, segments: Sequence[Segment], job: Job) -> list[Hypothesis]:
        """One hypothesis for each segment."""
        ...
