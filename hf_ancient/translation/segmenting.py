"""From the lines of one document to sentences that are ready for a model."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from itertools import pairwise

from ..backends.punctuator import Punctuator, insert_marks
from ..dates.tracking import DateTracker
from ..text.languages import ANCIENT
from ..text.names import NameTracker
from ..text.output_script import traditional_lead
from ..text.script import HAN, has_han
from ..text.sentences import sentence_bounds
from .masking import Masker, tidy
from .sentence import Piece, Sentence, chinese_pieces, plain_pieces

# A bare line that is shorter is a heading or a single clause.
_SHORTEST_TO_PUNCTUATE = 7
_CLEAR_SCRIPT_LEAD = 3
_CONTEXT_SENTENCES, _LONGEST_CONTEXT = 3, 200
_STRAIGHT_QUOTE = re.compile(f'(?<=[{HAN}，。：；？！’])"|"(?=[{HAN}‘《])')


def _curl_quotes(line: str) -> str:
    """Straight quotes in Chinese text, as the curly ones that models know."""
    is_open = False

    def curl(quote: re.Match[str]) -> str:
        nonlocal is_open
        before, after = line[quote.start() - 1 : quote.start()], line[quote.end() : quote.end() + 1]
        is_open = before == "：" or (not is_open and bool(after.strip()))
        return "“" if is_open else "”"

    # Quotes round Latin text are not Chinese punctuation, and a line with any keeps all of its own.
    return _STRAIGHT_QUOTE.sub(curl, line) if line.count('"') == len(_STRAIGHT_QUOTE.findall(line)) else line


class LineSegmenter:
    """For any language: a line is a sentence."""

    def __init__(self, piece_scale: int) -> None:
        self.number, self._piece_scale = 0, piece_scale
        self._recent: deque[str] = deque(maxlen=_CONTEXT_SENTENCES)

    def _context(self, sentence: str) -> tuple[str, ...]:
        before = tuple(self._recent)
        self._recent.append(sentence.strip()[-_LONGEST_CONTEXT:])
        return before

    def read(self, lines: list[str]) -> Iterator[list[Sentence]]:
        """The sentences of each of the document's next lines."""
        for line in lines:
            self.number += 1
            pieces = plain_pieces(line, self._piece_scale)
            yield [Sentence(line, self.number, pieces, before=self._context(line))] if line.strip() else []


class ChineseSegmenter(LineSegmenter):
    def __init__(
        self,
        language: str,
        masker: Masker,
        script: str,
        piece_scale: int,
        punctuator: Punctuator | None = None,
        tracker: DateTracker | None = None,
        names: NameTracker | None = None,
    ) -> None:
        super().__init__(piece_scale)
        self._language, self._masker, self._script = language, masker, script
        self._punctuator, self._tracker, self._names = punctuator, tracker, names
        self._traditional_lead = 0

    def read(self, lines: list[str]) -> Iterator[list[Sentence]]:
        self._traditional_lead += traditional_lead("".join(lines))
        curled = list(map(_curl_quotes, lines))
        marks = self._punctuator.find_marks(curled, _SHORTEST_TO_PUNCTUATE) if self._punctuator else [{}] * len(lines)
        for line, prepared, added in zip(lines, curled, marks, strict=True):
            self.number += 1
            if has_han(line):
                yield list(self._sentences(line, prepared, added))
            else:
                yield ([Sentence(line, self.number, [Piece(line)], flags=["not_chinese"])] if line.strip() else [])

    def _sentences(self, line: str, prepared: str, marks: dict[int, str]) -> Iterator[Sentence]:
        prepared = insert_marks(prepared, marks)
        # Where the added marks stand in `prepared`, to find the user's own text again.
        added = [offset + count for count, offset in enumerate(sorted(marks))]
        days = self._tracker.read(prepared) if self._tracker else []
        day_offsets = [offset for offset, _ in days]
        # A line that shows little of its script takes the document's.
        lead = traditional_lead(line)
        is_traditional = (lead if abs(lead) >= _CLEAR_SCRIPT_LEAD else self._traditional_lead) > 0
        script = is_traditional, is_traditional if self._script == "auto" else self._script == "traditional"
        corner_quotes = any(quote in line for quote in "「」『』")
        for start, end in pairwise(sentence_bounds(prepared)):
            first, last = bisect_left(added, start), bisect_left(added, end)
            dates = days[bisect_left(day_offsets, start) : bisect_left(day_offsets, end)]
            yield Sentence(
                line[start - first : end - last],
                self.number,
                self._pieces(prepared[start:end]),
                script=script,
                corner_quotes=corner_quotes,
                shortest=0.8 if self._language == ANCIENT else 0.3,
                dates=tuple(date for _, date in dates),
                before=self._context(prepared[start:end]),
                added_marks=tuple(offset - start for offset in added[first:last]),
                flags=["punctuated"] * (last > first),
            )

    def _pieces(self, sentence: str) -> list[Piece]:
        pieces = chinese_pieces(sentence, self._language, self._masker, self._piece_scale)
        for piece in pieces:
            for name in self._names.read(tidy(piece.original)) if self._names else ():
                if masked := self._masker.mask_term(name, piece.hidden):
                    piece.terms[name] = masked
        return pieces
