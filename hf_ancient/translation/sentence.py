"""One sentence on its way through a model: what goes in, and what passes round it."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ..backends.base import Segment
from ..dates.tracking import Date
from ..engine.running import Hypothesis
from ..text.reading import PlainText
from ..text.script import HAN, PRIVATE_USE, fold, has_han
from ..text.sentences import clause_bounds, spaced_sentence_bounds
from ..words.said import Said
from .masking import Masker, tidy
from .passages import Passage

# Models saw few longer sentences, and drop clauses from them.
_LONGEST_PIECE = {"lzh": 64, "zh": 96}
_LONGEST_OTHER_PIECE = 250
_WORD = f"{HAN}{PRIVATE_USE}"
# Indents and Latin text round the Chinese never enter the model.
_CORE = re.compile(
    f"(?>[^{_WORD}“‘《(（\\[【〔]*)(.*[{_WORD}，。、；：？！”’》)）】〕](?:(?<=[{_WORD}])[,.;:?!])?)?",
    re.DOTALL,
)


@dataclass(frozen=True)
class Piece:
    """`before` and `after` pass round the model. `masked` goes through it, unless it is empty: it is
    `original` made ready, with stand-ins for what is `hidden`. `terms` maps the full names that it may be
    shortening, as the document writes them, to their masked forms. `glossary` has the user's renderings of its
    words, and `glossary_terms` the same for the model. With a `published` translation, no model is asked."""

    before: str
    masked: str = ""
    after: str = ""
    hidden: dict[str, str] = field(default_factory=dict)
    original: str = ""
    terms: dict[str, str] = field(default_factory=dict)
    glossary: dict[str, str] = field(default_factory=dict)
    glossary_terms: tuple[str, ...] = ()
    published: str | None = None


def plain_pieces(text: str, scale: int) -> list[Piece]:
    """For languages other than Chinese. A small model that is given several sentences leaves some out."""
    pieces, sentences = [], spaced_sentence_bounds(text) if scale == 1 else [0, len(text)]
    bounds = [
        start + bound
        for start, end in pairwise(sentences)
        for bound in clause_bounds(text[start:end], scale * _LONGEST_OTHER_PIECE)[:-1]
    ]
    for start, end in pairwise([*bounds, len(text)]):
        core = text[start:end].strip()
        before, _, after = text[start:end].partition(core) if core else (text[start:end], "", "")
        pieces.append(Piece(before, core, after))
    return pieces


def chinese_pieces(text: str, language: str, masker: Masker, scale: int) -> list[Piece]:
    match = _CORE.match(text)
    assert match is not None
    if not has_han(match[1] or ""):
        return [Piece(text)]
    cuts = masker.cuts(match[1], scale * _LONGEST_PIECE[language])
    if not cuts:
        masked, hidden = masker.mask(match[1])
        return [Piece(text[: match.start(1)], masked, text[match.end(1) :], hidden, match[1])]
    bounds = [0, *(match.start(1) + cut for cut in cuts), len(text)]
    return [
        piece for start, end in pairwise(bounds) for piece in chinese_pieces(text[start:end], language, masker, scale)
    ]


def published_piece(text: str, translation: str) -> Piece:
    match = _CORE.match(text)
    assert match is not None
    start, end = match.span(1) if match[1] else (0, len(text))
    return Piece(text[:start], fold(tidy(text[start:end])), text[end:], original=text[start:end], published=translation)


class Attempt(NamedTuple):
    """A piece, as it was last put to the backend, with what came back."""

    piece: Piece
    hypothesis: Hypothesis


@dataclass(frozen=True)
class Sentence:
    """
    Attributes:
        plain: How `source` was read, if it is Chinese.
        script: Whether the source is Traditional and whether the output should be; None if not Chinese.
        shortest: The least length of a credible translation, as a share of the source's.
        before: The document's last few sentences.
        said: All of a classical document up to this sentence's end.
        added_marks: Where the pieces, joined, have a mark that `plain` lacks.
        passage: Where the memory or the classics have it, as offsets into `prepared`.
        in_page: It stands among tags, so what is added to it must be escaped.
    """

    source: str
    line: int
    pieces: list[Piece]
    script: tuple[bool, bool] | None = None
    corner_quotes: bool = False
    shortest: float = 0.3
    dates: tuple[Date, ...] = ()
    before: tuple[str, ...] = ()
    added_marks: tuple[int, ...] = ()
    flags: tuple[str, ...] = ()
    plain: PlainText | None = None
    passage: Passage | None = None
    in_page: bool = False
    said: Said | None = None

    @property
    def prepared(self) -> str:
        return "".join(piece.before + piece.original + piece.after for piece in self.pieces)

    def source_span(self, span: tuple[int, int]) -> tuple[int, int]:
        """From offsets in `prepared` to offsets in the user's own text."""
        start, end = (offset - bisect_left(self.added_marks, offset) for offset in span)
        return self.plain.raw_span((start, end)) if self.plain else (start, end)

    def segment(self, index: int, piece: Piece) -> Segment:
        """What a backend is given for the piece at `index`."""
        before = (*self.before, *(earlier.masked for earlier in self.pieces[:index] if earlier.masked))
        return Segment(piece.masked, (*piece.terms.values(), *piece.glossary_terms), before)
