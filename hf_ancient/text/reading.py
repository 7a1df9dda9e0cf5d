"""The one reading of raw text: its words in ordinary forms, with the way back to the user's own."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from operator import attrgetter

from .apparatus import find_apparatus, is_numbered
from .line_breaks import Pauses, guess_pauses, running_columns, running_lines
from .markup import SELECTOR, Role, Span, find_markup, in_order
from .overlap import corresponding_offset, corresponding_pause, proportional_offset, shared_positions
from .script import HAN
from .sentences import NOTE_MARK
from .typography import ordinary_forms

# Markup that has a word's place is read as one private-use character, another for each.
_PLACEHOLDERS = range(0x100000, 0x10FFFE)
_PLACEHOLDER = re.compile("[\U00100000-\U0010fffd]")
_LINE_END = re.compile(r"\r\n?|\n")
_SPACED_OUT = re.compile(f" (?<=[{HAN}] )(?:[{HAN}，。、；：？！] ){{3,}}")
_BLOCKS = (Role.BLOCK_OPENING, Role.BLOCK_CLOSING)
_UNREAD = (Role.CLOSING, Role.BETWEEN, Role.GAP, Role.BREAK)
_SELECTOR, _NOTE_MARK = re.compile(SELECTOR), re.compile(NOTE_MARK)
_READING_TAG = re.compile(r"</?(?:app|lem|rdg|choice|sic|corr|orig|reg)\b[^<>]*>")
_REST_OF_A_WORD = re.compile("(?<=[A-Za-z0-9&])[A-Za-z0-9]+;?")
_start = attrgetter("start")


class PlainText:
    """`text` is `raw` without `spans`. A block's tag is read as a line break, and a word of markup as a placeholder."""

    def __init__(self, raw: str, spans: Iterable[Span] = (), first_number: int = 0) -> None:
        self.raw, self.spans, self._first_number = raw, list(spans), first_number
        # For each span, what it is read as, and where that stands in `text`.
        self._readings = [
            chr(_PLACEHOLDERS[index % len(_PLACEHOLDERS)]) if span.role is Role.WORD else "\n" * (span.role in _BLOCKS)
            for index, span in enumerate(self.spans, first_number)
        ]
        kept = _between(ordinary_forms(raw), self.spans)
        parts = [part for pair in zip(kept, [*self._readings, ""], strict=True) for part in pair]
        self._places = list(accumulate(map(len, parts)))[:-2:2]
        self.text = "".join(parts)

    def part(self, start: int, end: int) -> "PlainText":
        """Between two offsets in `raw`, with the same placeholders."""
        first, last = (bisect_left(self.spans, offset, key=_start) for offset in (start, end))
        moved = (Span(span.start - start, span.end - start, span.role) for span in self.spans[first:last])
        return PlainText(self.raw[start:end], moved, self._first_number + first)

    def _raw_offset(self, offset: int, passing: Sequence[Role]) -> int:
        index = bisect_left(self._places, offset)
        position = offset
        if index:
            position += self.spans[index - 1].end - self._places[index - 1] - len(self._readings[index - 1])
        while index < len(self.spans) and self.spans[index].start == position and self.spans[index].role in passing:
            position, index = self.spans[index].end, index + 1
        return position

    def raw_start(self, offset: int) -> int:
        """Where the character at `offset` stands."""
        return self._raw_offset(offset, (Role.OPENING, *_UNREAD))

    def raw_end(self, offset: int) -> int:
        """Where the character before `offset` ends."""
        return self._raw_offset(offset, ())

    def raw_span(self, span: tuple[int, int]) -> tuple[int, int]:
        end = self.raw_end(span[1])
        return min(self.raw_start(span[0]), end), end

    def raw_mark(self, offset: int) -> int:
        """Where a punctuation mark at `offset` goes: after the tags and notes of the word before it."""
        return self._raw_offset(offset, (Role.CLOSING,))

    def raw_bounds(self, bounds: Sequence[int]) -> list[int]:
        """Sentences' bounds, from 0 to the end. Each sentence gets the tags that open before it."""
        if not self.spans:
            return list(bounds)
        inner = []
        for bound in bounds[1:-1]:
            position = self._raw_offset(bound, _UNREAD)
            index = bisect_right(self.spans, position - 1, key=_start) - 1
            while index >= 0 and self.spans[index].end == position and self._opens(self.spans[index]):
                position, index = self.spans[index].start, index - 1
            inner.append(position)
        return [0, *inner, len(self.raw)]

    @staticmethod
    def _opens(span: Span) -> bool:
        return span.role in (Role.OPENING, Role.BLOCK_OPENING)

    def with_markup(self, output: str) -> "PlainText":
        """`output`, a translation of `text`, with all the markup at its corresponding places."""
        found: list[tuple[int, int, Span]] = []
        earliest, is_latin = 0, re.search("[A-Za-z0-9]", self.text)
        # What ends or opens a line stays beside its break.
        breaks = {place: span for span, place in zip(self.spans, self._places, strict=True) if span.role is Role.BREAK}
        for span, reading, place in zip(self.spans, self._readings, self._places, strict=True):
            if span.role is Role.WORD and reading in output:
                found.append((output.index(reading), 1, span))
            elif _SELECTOR.match(self.raw, span.start):
                # It chooses the shape of one character, and means nothing on another.
                copied = dict(shared_positions(self.text, output)).get(place - 1)
                found += [] if copied is None else [(copied + 1, -1, span)]
            elif span.role is not Role.GAP:
                # Never before the last one, so that tags nest as they did.
                earliest = max(earliest, self._corresponding(place, breaks.get(place, span), output))
                if not is_latin:  # Then no word of an English translation has markup inside it.
                    earliest = rest.end() if (rest := _REST_OF_A_WORD.match(output, earliest)) else earliest
                found.append((earliest, 0, span))
        parts, spans, position, size = [], [], 0, 0
        for offset, width, span in sorted(found, key=lambda item: item[:2]):
            words = _PLACEHOLDER.sub("", output[position:offset]).replace("\n", "")
            parts += [words, self.raw[span.start : span.end]]
            spans.append(Span(size + len(words), size := size + len(words) + len(parts[-1]), span.role))
            position = offset + max(width, 0)
        return PlainText("".join(parts) + _PLACEHOLDER.sub("", output[position:]).replace("\n", ""), spans)

    def _corresponding(self, place: int, span: Span, output: str) -> int:
        before, after = self.text[:place], self.text[place:]
        if not before.strip():
            return min(place, len(output) - len(output.lstrip()))
        if not any(map(_is_word, after)):
            # Among the same closing marks, or before the translation's own.
            words_end = next((end for end in range(len(output), 0, -1) if _is_word(output[end - 1])), 0)
            return max(words_end, len(output) - len(after))
        if (pause := corresponding_pause(self.text, place, output)) is not None:
            return pause
        if span.role is Role.CLOSING and _NOTE_MARK.fullmatch(self.raw, span.start, span.end):
            # It follows the whole of its word's rendering, and stays at the end of its clause.
            pause = corresponding_pause(self.text, place + 1, output) if after[0] in "，；：、" else None
            return proportional_offset(self.text, place, output) if pause is None else len(output[:pause].rstrip()) - 1
        if span.role is Role.BREAK:
            return _line_start(output, proportional_offset(self.text, place, output))
        if self._encloses_no_shared_character(span, output):
            # Leaning inwards from both sides would leave the pair empty.
            cut = proportional_offset(self.text, place, output)
            return min(cut, proportional_offset(self.text, place + 1, output) - 1) if self._opens(span) else cut
        return corresponding_offset(self.text, place, output, leaning=1 if self._opens(span) else -1)

    def _encloses_no_shared_character(self, span: Span, output: str) -> bool:
        index = bisect_left(self.spans, span.start, key=_start) - (span.role is Role.CLOSING)
        roles = [each.role for each in self.spans[max(index, 0) : index + 2]]
        if roles != [Role.OPENING, Role.CLOSING]:
            return False
        start, end = self._places[index : index + 2]
        return start < end and not any(start <= old < end for old, _ in shared_positions(self.text, output))


def _line_start(text: str, offset: int) -> int:
    """The nearest place after `offset` that is not inside an English word or before a closing mark."""
    offset = max(1, min(offset, len(text.rstrip("，。、；：？！”’」』.?!")) - 1))
    while offset < len(text) and text[offset - 1 : offset + 1].isascii() and text[offset - 1 : offset + 1].isalnum():
        offset += 1
    return min(len(text), offset + len(text[offset:]) - len(text[offset:].lstrip("，。、；：？！”’」』》）,.;:?! ")))


class BlankedText(PlainText):
    """For sentences whose bounds the user has set: markup is read as spaces, so that every offset holds."""

    def __init__(self, sentences: Iterable[str]) -> None:
        super().__init__("".join(sentences))
        spans = find_markup(self.raw)
        blanks = [" " * (span.end - span.start) for span in spans]
        self.text = "".join(kept + blank for kept, blank in zip(_between(self.text, spans), [*blanks, ""], strict=True))


def _is_word(character: str) -> bool:
    return character.isalnum() or bool(_PLACEHOLDER.match(character))


def _between(text: str, spans: Sequence[Span]) -> list[str]:
    edges = [0, *(edge for span in spans for edge in span[:2]), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _typeset_spans(raw: str) -> list[Span]:
    """The markup, and the spaces of text that was set with one after each character."""
    gaps = (Span(at, at + 1, Role.GAP) for run in _SPACED_OUT.finditer(raw) for at in range(*run.span(), 2))
    own = (Span(*character.span(), Role.WORD) for character in _PLACEHOLDER.finditer(raw))
    return in_order([*find_markup(raw), *gaps, *own])


def find_spans(raw: str, is_classical: bool = True) -> list[Span]:
    """All that is not the text itself, apart from line breaks."""
    return in_order([*_typeset_spans(raw), *find_apparatus(raw, is_classical)])


def find_soft_breaks(
    raw: str, spans: Sequence[Span], is_known: bool = False, pauses: Pauses = guess_pauses
) -> Iterator[Span]:
    """The line ends inside sentences, with the indents round them. See `running_lines` for the last two."""
    ends = [end.span() for end in _LINE_END.finditer(raw)]
    bounds = list(zip([0, *(end for _, end in ends)], [*(start for start, _ in ends), len(raw)], strict=True))
    whole, lines = PlainText(raw, spans), [raw[start:end] for start, end in bounds]
    texts = [whole.part(*each).text for each in bounds] if spans else _LINE_END.split(whole.text)
    if printed := [index for index, line in enumerate(lines) if line.rstrip().endswith("¶")]:
        widths = [_printed_width(whole.part(*bounds[index])) for index in printed]
        soft = [printed[index] for index in running_columns([texts[index] for index in printed], widths)]
    else:
        # A block's tag is read as a line break, so only what is inside the same block can run on.
        parts = [(index, part) for index, text in enumerate(texts) for part in text.split("\n")]
        running = running_lines([part for _, part in parts], is_known, pauses)
        ending = {parts[at][0] for at in running if parts[at + 1][0] != parts[at][0]}
        marked = {index for index in range(len(ends)) if _is_printed_break(*lines[index : index + 2])}
        soft = sorted(index for index in ending | marked if not is_numbered(lines[index + 1]))
    for index in soft:
        if index < len(ends) and lines[index + 1].strip():
            line, after = lines[index], lines[index + 1]
            start, end = bounds[index][0] + len(line.rstrip()), bounds[index + 1][1] - len(after.lstrip())
            yield Span(start, end, Role.BREAK)


def _is_printed_break(line: str, after: str) -> bool:
    """TEI marks where the printed edition's lines begin, and its own lines follow those, or its readings."""
    is_marked = (
        after.lstrip().startswith(("<lb", "<pb ")) or "<lb" in line.rstrip().rpartition(">")[0].rpartition(">")[2]
    )
    is_among_readings = _READING_TAG.match(after.lstrip()) or _READING_TAG.fullmatch(line[line.rfind("<") :].rstrip())
    return bool((is_marked or is_among_readings) and line.strip())


def _printed_width(line: PlainText) -> float:
    """A note is printed in two rows."""
    notes = sum(span.end - span.start - 3 for span in line.spans if line.raw[span.start] == "(")
    return len(line.text.rstrip()) + notes / 2


def read_plain(raw: str, pauses: Pauses = guess_pauses) -> PlainText:
    """A classical text's own words, in whole sentences."""
    spans = find_spans(raw)
    return PlainText(raw, in_order([*find_soft_breaks(raw, spans, pauses=pauses), *spans]))


def read_layout(raw: str) -> PlainText:
    """For the aligner, which finds notes by their marks, and whose sentence splitter reads across wrapped lines."""
    spans = _typeset_spans(raw)
    has_printed_lines = "¶" in raw or "<lb" in raw
    return PlainText(raw, in_order([*find_soft_breaks(raw, spans), *spans]) if has_printed_lines else spans)


def read_sentence(raw: str, is_classical: bool = True) -> PlainText:
    """For what is known to be running text: all its line breaks are passed over."""
    breaks = (Span(*end.span(), Role.GAP) for end in _LINE_END.finditer(raw))
    return PlainText(raw, in_order([*breaks, *find_spans(raw, is_classical)]))
