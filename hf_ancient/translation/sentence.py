"""One sentence on its way through a model: what goes in, and how what comes out is finished."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ..text.dates import Date
from ..text.output_script import write_in_script
from ..text.script import HAN, PRIVATE_USE, has_han
from ..text.sentences import NOTE_MARK, clause_bounds
from ..text.terms import with_terms
from . import repairs
from .decoding import Hypothesis
from .loops import stop_loops
from .masking import Masker, unmask
from .records import TranslatedSentence

# Models saw few longer sentences, and drop clauses from them.
_LONGEST_PIECE = {"lzh": 64, "zh": 96}
_LONGEST_OTHER_PIECE = 250
_WORD = f"{HAN}{PRIVATE_USE}"
# Indents, note marks and Latin text round the Chinese never enter the model.
_CORE = re.compile(
    f"(?:{NOTE_MARK}|[^{_WORD}“‘《(（\\[【〔])*+(.*[{_WORD}，。、；：？！”’》)）】〕](?:(?<=[{_WORD}])[,.;:?!])?)?",
    re.DOTALL,
)
_CORNER_QUOTES = str.maketrans("“”‘’", "「」『』")


@dataclass
class Piece:
    """`before` and `after` pass round the model. `masked` goes through it, unless it is empty: it is
    `original` made ready, with stand-ins for what is `hidden`. `terms` maps the full names that it may be
    shortening, as the document writes them, to their masked forms."""

    before: str
    masked: str = ""
    after: str = ""
    hidden: dict[str, str] = field(default_factory=dict)
    original: str = ""
    terms: dict[str, str] = field(default_factory=dict)

    @property
    def model_input(self) -> str:
        return with_terms(self.masked, self.terms.values())


def plain_pieces(text: str) -> list[Piece]:
    """For languages other than Chinese: the line as it is, cut only if it is very long."""
    pieces = []
    for start, end in pairwise(clause_bounds(text, _LONGEST_OTHER_PIECE)):
        core = text[start:end].strip()
        before, _, after = text[start:end].partition(core) if core else (text[start:end], "", "")
        pieces.append(Piece(before, core, after))
    return pieces


def chinese_pieces(text: str, language: str, masker: Masker) -> list[Piece]:
    match = _CORE.match(text)
    assert match is not None
    if not has_han(match[1] or ""):
        return [Piece(text)]
    cuts = masker.cuts(match[1], _LONGEST_PIECE[language])
    if not cuts:
        masked, hidden = masker.mask(match[1])
        return [Piece(text[: match.start(1)], masked, text[match.end(1) :], hidden, match[1])]
    bounds = [0, *(match.start(1) + cut for cut in cuts), len(text)]
    return [piece for start, end in pairwise(bounds) for piece in chinese_pieces(text[start:end], language, masker)]


@dataclass
class Sentence:
    """
    Attributes:
        script: Whether the source is Traditional and whether the output should be; None if not Chinese.
        shortest: The least length of a credible translation, as a share of the source's.
    """

    source: str
    line: int
    pieces: list[Piece]
    script: tuple[bool, bool] | None = None
    corner_quotes: bool = False
    shortest: float = 0.3
    dates: tuple[Date, ...] = ()
    flags: list[str] = field(default_factory=list)

    def finish(self, hypotheses: list[Hypothesis]) -> TranslatedSentence:
        """`hypotheses` has one entry for each piece that went through the model."""
        outputs = iter(hypotheses)
        text = "".join(
            piece.before + (self._finish_piece(piece, next(outputs).text) if piece.masked else "") + piece.after
            for piece in self.pieces
        )
        if self.corner_quotes:
            text = re.sub("[“”‘]|’(?![A-Za-z])", lambda quote: quote[0].translate(_CORNER_QUOTES), text)
        if any(date.day is None for date in self.dates):
            self.flags.append("date_kept")
        confidence = min((found.confidence for found in hypotheses if found.confidence is not None), default=None)
        flags = tuple(dict.fromkeys(self.flags))
        return TranslatedSentence(
            self.source, repairs.write_days(text, self.dates), confidence, flags, self.dates, self.line
        )

    def _finish_piece(self, piece: Piece, output: str) -> str:
        source = piece.masked
        # A line break would add a line, and U+FFFD is a byte token that the model wrote alone.
        output = re.sub("[\r\n]+", " ", output if "\ufffd" in source else output.replace("\ufffd", "")).strip()
        if (shortened := stop_loops(source, output)) != output:
            output = shortened
            self.flags.append("loop")
        if not any(map(str.isalnum, output)) and any(map(str.isalnum, source)):
            output = source
            self.flags.append("untranslated")
        elif len(output) < self.shortest * len(source) - 1:
            self.flags.append("too_short")
        if self.script is None:
            return output
        output = repairs.match_quotes(source, repairs.match_ending(source, repairs.keep_days(source, output)))
        return unmask(
            source, write_in_script(output, with_terms(piece.original, piece.terms), *self.script), piece.hidden
        )
