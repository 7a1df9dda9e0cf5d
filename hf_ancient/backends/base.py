"""What goes into a backend and what comes out, whatever kind of model it is."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ..engine.punctuator import Punctuator
from ..engine.running import Hypothesis


class Segment(NamedTuple):
    """A sentence, or a piece of a long one, with what its document knows of it.

    Attributes:
        terms: See `text/terms.py`.
        before: The last few sentences.
    """

    text: str
    terms: tuple[str, ...] = ()
    before: tuple[str, ...] = ()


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
    on_progress: Callable[[int], object] = lambda count: None
    when_done: list[Callable[[], object]] = field(default_factory=list)


@dataclass(frozen=True)
class Traits:
    """How text must be prepared for a backend.

    Attributes:
        directions: The languages that it writes, the default first.
        vocabulary: Its tokens, if other characters should be hidden behind stand-ins.
        piece_scale: It takes pieces so many times as long as a small model does.
        chunk_lines: So many lines are gathered before it is called.
        is_default: It is the shipped model, whose translations of the classics give way to the package's own.
        punctuator: Gives what adds marks to bare text, on first need.
    """

    languages: Sequence[str]
    directions: Sequence[str]
    vocabulary: Collection[str] = ()
    reads_terms: bool = False
    piece_scale: int = 1
    chunk_lines: int = 5000
    is_default: bool = False
    punctuator: Callable[[], Punctuator] | None = None


class Backend(Protocol):
    traits: Traits

    def translate(self, segments: Sequence[Segment], job: Job) -> list[Hypothesis]:
        """One hypothesis for each segment."""
        ...
