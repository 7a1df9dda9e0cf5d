"""What a translation says about each sentence."""

from dataclasses import dataclass

from ..checking.findings import KINDS, Finding
from ..dates.tracking import Date
from ..library.memory import Published
from ..library.notes import Note
from ..library.quotations import Quotation
from ..text.overlap import with_marks

FLAGS = {
    "loop": "the model began to repeat itself and was stopped",
    "too_short": "the translation is far shorter than such a sentence's should be",
    "untranslated": "there is no translation, so the source stands",
    "cut_off": "the model's reply was cut off",
    "refused": "the model refused, or replied in another language",
    "date_kept": "a 干支 day had no single answer and was left alone",
    "date_corrected": "a miswritten 干支 was read as the day that it resembles",
    "wrapped": "a line break falls inside the sentence, which was read across it",
    "punctuated": "the source lacked punctuation, and the model's own was used",
    "not_chinese": "there is no Chinese to translate",
    "doubtful": "the model probably got this sentence wrong",
    "glossary": "a term did not come out as the glossary gives it",
    "from_classics": "this is our model-written translation of a classic",
    "differs": "the text differs from that of the classic in the package",
    "from_memory": "this is a published translation",
    **KINDS,
}
# The others only say what was done.
WARNINGS = FLAGS.keys() - {"date_kept", "wrapped", "punctuated", "not_chinese", "from_memory", "from_classics"}


@dataclass(frozen=True)
class TranslatedSentence:
    """
    Attributes:
        source: The user's own text. A sentence that runs over several lines has their breaks, as has its translation.
        confidence: The model's mean probability for the characters it wrote; None where it didn't run.
        flags: What to check; see `FLAGS`.
        dates: The 干支 days in the sentence, and its other days, such as 晦, where they were resolved.
        line: The line's number, from 1.
        findings: Where the checks' flags apply, as offsets into `source` and `translation`.
        published: The memory's passage, if the translation is that.
        near_matches: Otherwise, its passages that are most like the source.
        notes: On the source's hard words.
        classic: Where the classics have the sentence. Its `differences` are offsets into `source`.
    """

    source: str
    translation: str
    confidence: float | None
    flags: tuple[str, ...]
    dates: tuple[Date, ...]
    line: int
    findings: tuple[Finding, ...] = ()
    published: Published | None = None
    near_matches: tuple[Published, ...] = ()
    notes: tuple[Note, ...] = ()
    classic: Quotation | None = None

    @property
    def origin(self) -> tuple[str, str]:
        """Where the translation comes from, "memory", "classics" or "model", and the place there."""
        if self.published:
            return "memory", self.published.place
        return ("classics", self.classic.place) if self.classic and "from_classics" in self.flags else ("model", "")

    def difference(self) -> str:
        """What the flag `differs` means here."""
        assert self.classic
        marked = with_marks(self.source, self.classic.differences).strip()
        return f"line {self.line} differs from our text of {self.classic.place}: {marked}"
