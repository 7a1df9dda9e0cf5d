"""How a text is to be translated. The options are listed and checked here, once."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral

from ..errors import InputError
from ..library.memory import MemoryName
from ..words.output_script import SCRIPTS
from .glossary import GlossaryName

DATE_STYLES = ("resolve", "western", "keep")


@dataclass(frozen=True)
class UserOptions:
    """Those that `translate` documents, which the command and the pipeline take too."""

    to: str | None = None
    year: int | str | None = None
    dates: str = "resolve"
    script: str = "auto"
    beams: int | None = None
    wrapped: bool = False
    glossary: GlossaryName = None
    memory: MemoryName = None
    notes: bool = False
    classics: bool = True

    def __post_init__(self) -> None:
        for name, value, choices in (("dates", self.dates, DATE_STYLES), ("script", self.script, SCRIPTS)):
            if value not in choices:
                raise InputError(f"{name} can't be {value!r}; choose from {', '.join(choices)}")
        if self.beams is not None and (not isinstance(self.beams, Integral) or int(self.beams) < 1):
            raise InputError(f"beams can't be {self.beams!r}; give a whole number of 1 or more")


@dataclass(frozen=True)
class Options(UserOptions):
    """
    Attributes:
        as_records: The sentences will be shown one by one, not put back into the document. They then get their
            confidence and the memory's near matches, and nothing in them is escaped.
        is_page: The document is HTML or Markdown, though it may show no tag.
        punctuate: Add the marks that a classical text seems to lack.
        interactive: Each line is answered before the next is read.
        step: Lines are yielded every so many sentences, at some cost in speed.
        on_progress: Told how many more sentences are done.
        source_stands: Where there is no translation, give the source.
        checked: Run the checks, and prefer a candidate that passes them.
        when_done: A caller whose job is larger runs what is added to this list, once all of it has succeeded.
    """

    as_records: bool = False
    is_page: bool = False
    punctuate: bool = True
    interactive: bool = False
    step: int | None = None
    on_progress: Callable[[int], object] = lambda count: None
    source_stands: bool = True
    checked: bool = True
    when_done: list[Callable[[], object]] | None = None


DEFAULTS = Options()
