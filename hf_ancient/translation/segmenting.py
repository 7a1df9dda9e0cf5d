"""From the lines of one document to sentences that are ready for a model."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ..backends.base import Traits
from ..dates.tracking import Date, DateTracker
from ..engine.punctuator import insert_marks
from ..text.languages import ANCIENT, ENGLISH, language_code
from ..text.line_breaks import guess_pauses
from ..text.markup import Role, has_tags, in_order
from ..text.numerals import ordinary_numerals
from ..text.reading import PlainText, find_soft_breaks, find_spans
from ..text.script import HAN, has_han
from ..text.sentences import sentence_bounds
from ..words.names import NameTracker
from ..words.output_script import traditional_lead
from ..words.said import SaidTracker
from .aids import Aids
from .masking import Masker, tidy
from .options import Options
from .passages import CURLY_QUOTES, Passage, in_sentences, quotes_in, with_passages
from .sentence import Piece, Sentence, chinese_pieces, plain_pieces, published_piece

# A bare line that is shorter is a heading or a single clause.
_SHORTEST_TO_PUNCTUATE = 7
# A translation needs no mark in a shorter stretch of a punctuated line, and looking for one takes time.
_SHORTEST_STRETCH = 14
_CLEAR_SCRIPT_LEAD = 3
_CONTEXT_SENTENCES, _LONGEST_CONTEXT = 3, 200
_STRAIGHT_QUOTE = re.compile(f'(?<=[{HAN}，。：；？！’])"|(?<=[{HAN}][,.;:?!])"|"(?=[{HAN}‘《])')


def _curl_quotes(line: str) -> str:
    """Straight quotes in Chinese text, as the curly ones that models know."""
    is_open = False

    def curl(quote: re.Match[str]) -> str:
        nonlocal is_open
        before, after = line[quote.start() - 1 : quote.start()], line[quote.end() : quote.end() + 1]
        is_open = before in ("：", ":") or (not is_open and bool(after.strip()))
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
    def __init__(self, language: str, traits: Traits, masker: Masker, options: Options, aids: Aids) -> None:
        """`language` is the source's. Only classical text is punctuated, dated and searched for names."""
        super().__init__(traits.piece_scale)
        self._language, self._masker, self._options, self._aids = language, masker, options, aids
        is_classical, tracker = language == ANCIENT, DateTracker(options.year)
        self._punctuator = traits.punctuator() if is_classical and traits.punctuator else None
        self._tracker = tracker if is_classical and options.dates != "keep" else None
        self._names = NameTracker() if is_classical and traits.reads_terms else None
        self._said = SaidTracker() if is_classical else None
        self._to_english = language_code(options.to or traits.directions[0]) == ENGLISH
        self._in_page, self._traditional_lead = options.is_page, 0

    def read(self, lines: list[str]) -> Iterator[list[Sentence]]:
        plains = self._read_lines("\n".join(lines))
        self._traditional_lead += traditional_lead("".join(plain.text for plain in plains))
        texts = [_curl_quotes(ordinary_numerals(plain.text)) for plain in plains]
        if self._to_english:  # The model sees the quotation marks, and writes its own.
            texts = [text.translate(CURLY_QUOTES) for text in texts]
        marks: list[dict[int, str]] = [{}] * len(texts)
        if self._punctuator and self._options.punctuate:
            marks = self._punctuator.find_marks(texts, _SHORTEST_TO_PUNCTUATE, _SHORTEST_STRETCH)
        texts = list(map(insert_marks, texts, marks))
        passages = self._aids.passages(texts)
        for index, (plain, text, added, days) in enumerate(zip(plains, texts, marks, self._days(texts), strict=True)):
            self.number += 1
            if has_han(text):
                yield list(self._sentences(plain, text, sorted(added), days, passages[index]))
            else:
                line = plain.raw
                yield ([Sentence(line, self.number, [Piece(line)], flags=("not_chinese",))] if line.strip() else [])
                self.number += line.count("\n")

    def _read_lines(self, raw: str) -> list[PlainText]:
        """Lines that a sentence runs across come as one."""
        spans = find_spans(raw, self._language == ANCIENT)
        self._in_page = self._in_page or has_tags(raw, spans)
        pauses = self._punctuator.pause_chances if self._punctuator else guess_pauses
        soft = list(find_soft_breaks(raw, spans, self._options.wrapped, pauses))
        if self._options.wrapped:
            soft = [span._replace(role=Role.GAP) for span in soft]
        whole = PlainText(raw, in_order([*soft, *spans]))
        inside = {offset for span in whole.spans for offset in range(span.start, span.end)}
        ends = [end.start() for end in re.finditer("\n", raw) if end.start() not in inside]
        return [whole.part(start + 1, end) for start, end in pairwise([-1, *ends, len(raw)])]

    def _days(self, texts: list[str]) -> list[list[tuple[int, Date]]]:
        """For each text, by offset. They are dated together, as later days settle earlier ones."""
        days = self._tracker.read_parts([text + "\n" for text in texts]) if self._tracker else [[] for _ in texts]
        return [[(offset, date) for offset, date in each if date.ganzhi] for each in days]

    def _sentences(
        self, line: PlainText, prepared: str, marked: list[int], days: list[tuple[int, Date]], passages: list[Passage]
    ) -> Iterator[Sentence]:
        """`prepared` is the line's text with a mark added at each offset in `marked`."""
        added = [offset + count for count, offset in enumerate(marked)]
        for offset, date in days:
            if date.is_miswritten:
                prepared = prepared[:offset] + date.ganzhi + prepared[offset + 2 :]
        day_offsets = [offset for offset, _ in days]
        # A line that shows little of its script takes the document's.
        lead = traditional_lead(line.text)
        is_traditional = (lead if abs(lead) >= _CLEAR_SCRIPT_LEAD else self._traditional_lead) > 0
        script = is_traditional, {"auto": is_traditional, "traditional": True}.get(self._options.script, False)
        corner_quotes = any(quote in line.text for quote in "「」『』")
        passages = in_sentences(prepared, bounds := sentence_bounds(prepared), passages)
        bounds = with_passages(prepared, bounds, passages)
        bounds = line.raw_bounds([bound - bisect_left(added, bound) for bound in bounds])
        waiting = deque(passages)
        start = read = 0
        for span in pairwise(sorted(set(bounds))):
            plain = line.part(*span)
            read += len(plain.text)
            first, last = bisect_left(added, start), bisect_right(marked, read)
            end = read + last
            dates = days[bisect_left(day_offsets, start) : bisect_left(day_offsets, end)]
            passage = waiting.popleft() if waiting and waiting[0].start < end else None
            passage = passage and passage.part(passage.start, passage.end, start)
            classic = passage.classic if passage else None
            flags = {
                "from_memory": passage and passage.published,
                "from_classics": classic and passage and passage.translation,
                "differs": classic and classic.differences,
                "punctuated": last > first,
                "date_corrected": any(day.is_miswritten for _, day in dates),
                "wrapped": not self._options.wrapped and "\n" in plain.raw.strip(),
            }
            lines = (
                plain.raw.count("\n", 0, plain.raw_start(at - start - bisect_left(added, at) + first))
                for at, _ in dates
            )
            yield Sentence(
                plain.raw,
                self.number,
                self._pieces(prepared[start:end], passage),
                plain=plain,
                passage=passage,
                script=script,
                corner_quotes=corner_quotes,
                shortest=0.8 if self._language == ANCIENT else 0.3,
                dates=tuple(
                    replace(date, line=self.number + below) for (_, date), below in zip(dates, lines, strict=True)
                ),
                before=self._context(prepared[start:end]),
                said=self._said.read(prepared[start:end]) if self._said else None,
                added_marks=tuple(offset - start for offset in added[first:last]),
                flags=tuple(flag for flag, holds in flags.items() if holds),
                in_page=self._in_page and not self._options.as_records,
            )
            self.number += plain.raw.count("\n")
            start = end

    def _pieces(self, sentence: str, passage: Passage | None) -> list[Piece]:
        if passage and passage.translation:
            piece = published_piece(sentence, passage.translation)
            if passage.classic:
                # Corner brackets at either end already pass round the piece.
                opening = quotes_in(sentence[len(piece.before) : passage.start])
                closing = quotes_in(sentence[passage.end : len(sentence) - len(piece.after)])
                piece = replace(piece, published=opening + passage.translation + closing)
            pieces = [piece]
        else:
            pieces = chinese_pieces(sentence, self._language, self._masker, self._piece_scale)
        return [replace(piece, terms=self._terms(piece)) for piece in pieces]

    def _terms(self, piece: Piece) -> dict[str, str]:
        names = self._names.read(tidy(piece.original)) if self._names else ()
        return {name: masked for name in names if (masked := self._masker.mask_term(name, piece.hidden))}
