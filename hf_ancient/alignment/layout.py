"""Telling a text from what editors put round it: labels, notes, second translations and headings."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, compress, groupby, pairwise

from ..text.sentences import LINE, NOTE_MARK, sentence_bounds

_TRANSLATION = "[参參]?考?[译譯]文(?:及[注註][释釋])?|[翻今直意语語韵韻散][译譯]|白[话話](?:文|[译譯]文|翻[译譯])?"
_NOTES = "[注註][释釋解]|[词詞字][语語句词詞][注註解][释釋]|校[注註记記]|校勘[记記]"
_ESSAY = "[赏賞评評解简簡][析读讀]|[鉴鑒][赏賞]|[题題]解|[创創写寫]作背景|作者[简簡]介|[点點][评評]"
_LABEL = re.compile(
    rf"\n[ \t\u3000\ufeff#*]*+[\[【〖〔［(（]?"
    rf"(?:(?P<original>[原正]文)|(?P<translation>{_TRANSLATION})|(?P<notes>{_NOTES})|(?P<essay>{_ESSAY}))"
    r"[ (（]?(?P<number>[一二三四五1-5])?(?:[\]】〗〕］)）][：:]?|[：:]|\*+|(?=\s)|$)"
)
_NUMBERED = rf"(?:{NOTE_MARK}|\d{{1,3}}[.、．])"
# A word, a colon and its meaning. A speaker and a colon look alike, and are not notes.
_GLOSS = r"[^。！？\r\n：:]{0,24}[^。！？\r\n：:曰云说說道问問答言想是为為下][：:](?!\s*[“「\"])"
_NOTE = re.compile(rf"\s*(?:{_NUMBERED}|{_GLOSS}|〔[^〕]{{1,20}}〕)")
_LONE_NOTE = re.compile(rf"\n[ \t\u3000]*+{_NUMBERED}(?=[^，：:]{{1,8}}[：:]){_GLOSS}[^\r\n]*")
PLACEHOLDER = re.compile(
    r"\W*(?:todo|tbd|n/?a|null|none|略|从略|從略|同上|[暂暫]?[无無缺][译譯]文|[暂暫][无無缺](?:翻[译譯])?"
    r"|待[译譯补補]|待翻[译譯]|未[译譯]|[译譯]文[暂暫]?[缺略])\W*",
    re.IGNORECASE,
)
_PUNCTUATED = re.compile("[，。！？；,!?;]")
_VISIBLE = re.compile(r"\S|\Z")
_MAX_HEADING = 30


@dataclass
class Layout:
    """
    Attributes:
        bounds: 0, then the offset at which each sentence ends.
        asides: The sentences that can have no partner.
        headings: The sentences that can pair only with one other, best of all another heading.
        presplit: The user made the sentences, so they are never cut.
    """

    text: str
    bounds: list[int]
    asides: list[int] = field(default_factory=list)
    headings: list[int] = field(default_factory=list)
    presplit: bool = False

    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in pairwise(self.bounds)]

    def part(self, start: int, stop: int) -> "Layout":
        """The sentences from `start` up to `stop`, as a text of their own."""
        origin = self.bounds[start]
        asides, headings = (
            [index - start for index in indices[bisect_left(indices, start) : bisect_left(indices, stop)]]
            for indices in (self.asides, self.headings)
        )
        bounds = [bound - origin for bound in self.bounds[start : stop + 1]]
        return Layout(self.text[origin : self.bounds[stop]], bounds, asides, headings, self.presplit)

    def cut(self, offsets: Sequence[int]) -> "Layout":
        """The same text with more sentence ends. The pieces of an aside stay asides."""
        if not offsets:
            return self
        bounds = sorted({*self.bounds, *offsets})
        spans = [(self.bounds[index], self.bounds[index + 1]) for index in self.asides]
        headings = [bisect_left(bounds, self.bounds[index]) for index in self.headings]
        return Layout(self.text, bounds, _inside(bounds, spans), headings)


def lay_out_text(text: str) -> Layout:
    spans = list(_aside_spans(text))
    bounds = sentence_bounds(text)
    if spans:
        bounds = _without_blank_pieces(text, sorted({*bounds, *(offset for span in spans for offset in span)}))
    layout = Layout(text, bounds, _inside(bounds, spans))
    ends_line = [True, *(ends_line_at(text, start, end) for start, end in pairwise(bounds))]
    _mark_short_lines(layout, [before and after for before, after in pairwise(ends_line)])
    return layout


def lay_out_sentences(sentences: Sequence[str]) -> Layout:
    """Keep the user's own splitting, and read each sentence as a line."""
    layout = Layout("".join(sentences), [0, *accumulate(map(len, sentences))], presplit=True)
    lines = "\n".join(sentences)
    if spans := list(_aside_spans(lines)):
        starts = [bound + index for index, bound in enumerate(layout.bounds)]
        # A label in front of a sentence doesn't make that sentence an aside.
        layout.asides = _inside(starts, [(start, end + (end == len(lines))) for start, end in spans])
    _mark_short_lines(layout, [True] * len(sentences))
    return layout


def ends_line_at(text: str, start: int, end: int) -> bool:
    return end == len(text) or text[max(start, end - 20) : end].rstrip(" \t\u3000")[-1:] in ("\n", "\r")


def _without_blank_pieces(text: str, bounds: list[int]) -> list[int]:
    inner = [start for start, end in pairwise(bounds[1:]) if not text[start:end].isspace()]
    return [0, *inner, len(text)]


def _inside(bounds: list[int], spans: Sequence[tuple[int, int]]) -> list[int]:
    """The sentences that lie wholly within one of `spans`."""
    found = {
        index for start, end in spans for index in range(bisect_left(bounds, start), bisect_left(bounds, end + 1) - 1)
    }
    return sorted(found)


def _mark_short_lines(layout: Layout, whole_lines: Sequence[bool]) -> None:
    text, bare = layout.text, []
    for index, (start, end) in compress(enumerate(pairwise(layout.bounds)), whole_lines):
        if end - start <= 8 or (end - start <= _MAX_HEADING + 10 and "。" not in text[start:end]):
            if PLACEHOLDER.fullmatch(text, start, end):
                layout.asides.append(index)
            elif not _PUNCTUATED.search(text, start, end) and len(text[start:end].strip()) <= _MAX_HEADING:
                bare.append(index)
    layout.asides = sorted(set(layout.asides))
    # In unpunctuated text every line is bare, and a last line may just lack its full stop.
    if not bare or len(_PUNCTUATED.findall(text, 0, 100_000)) < min(len(text), 100_000) / 40:
        return
    bare = sorted(set(bare) - {*layout.asides, len(whole_lines) - 1})
    for _, group in groupby(enumerate(bare), lambda item: item[1] - item[0]):
        run = [index for _, index in group]
        widths = {len(text[layout.bounds[index] : layout.bounds[index + 1]].strip()) for index in run}
        is_verse = len(run) > 3 or (len(run) > 1 and len(widths) == 1 and min(widths) >= 4)
        if not is_verse:
            layout.headings += run


def _aside_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each span takes in the white space after it."""
    # A pattern that starts with a line feed is found many times faster than one that starts with ^.
    lines = "\n" + text.replace("\r", "\n")
    for start, end in _editorial_spans(lines):
        yield start, _VISIBLE.search(lines, end).start() - 1  # type: ignore[union-attr]


def _editorial_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each span starts at the line feed before it."""
    yield from (note.span() for note in _LONE_NOTE.finditer(text))
    labels = list(_LABEL.finditer(text))
    first_translation, labelled = "", False
    for label, following in pairwise([*labels, None]):
        assert label is not None
        start, stop = label.end(), following.start() if following else len(text)
        end = start
        if label["notes"] or label["essay"]:
            # Where each piece opens with a label, everything up to the next one belongs to this section.
            end = stop if labelled else _end_of_notes(text, start, stop)
        elif label["translation"] and first_translation:
            numbered = label["number"] not in (None, "一", "1")
            end = stop if _repeats(text[start:stop], first_translation, 0.1 if numbered else 0.5) else start
        if label["translation"] and end == start:
            first_translation = text[start:stop]
        labelled = labelled or bool(label["translation"] or label["original"])
        yield label.start(), end


def _end_of_notes(text: str, start: int, stop: int) -> int:
    """The first line is a note or comment for certain, and later ones while they look like notes."""
    lines = (line for line in LINE.finditer(text, start, stop) if not line[0].isspace())
    next(lines, None)
    return next((line.start() for line in lines if not _NOTE.match(line[0])), stop)


def _repeats(section: str, first: str, share: float) -> bool:
    """Whether `section` translates again what `first` did, by the `share` of bigrams that it repeats."""
    bigrams = set(pairwise(_PUNCTUATED.sub("", section)))
    repeated = bigrams.intersection(pairwise(_PUNCTUATED.sub("", first)))
    return len(repeated) >= share * len(bigrams) and len(section) < 3 * len(first)
