"""One text in which ancient paragraphs and their translations alternate, with exceptions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import log

from rapidfuzz.distance import LCSseq

from ..text.reading import read_layout
from ..text.register import modern_odds
from ..text.wrapping import wrapped_lines
from .aligner import align_layouts, check_method, check_size, in_raw_texts
from .beads import Bead
from .layout import PLACEHOLDER, Layout, ends_line_at, lay_out_text
from .side import BREAK, comparison_codes

_LINE_WITH_ITS_END = re.compile(r"[^\r\n]+\s*")
_OPENING = 300
# In nats. Two paragraphs in a row in one language are the exception.
_SAME_AGAIN = -3.0


def align_interleaved(text: str, method: str = "default") -> list[Bead]:
    """Both sides' spans are offsets into `text`; each side numbers its own sentences."""
    check_method(method)
    check_size("interleaved", text)
    plain = read_layout(text)
    layout = _cut_at_paragraphs(lay_out_text(plain.text))
    beads: list[Bead] = []
    rows = columns = 0
    for start, middle, stop in _sections(layout):
        found = align_layouts(layout.part(start, middle), layout.part(middle, stop), method)
        beads += [_moved(bead, rows, columns, layout.bounds[start], layout.bounds[middle]) for bead in found]
        rows += sum(len(bead.ancient_ids) for bead in found)
        columns += sum(len(bead.modern_ids) for bead in found)
    return in_raw_texts(beads, plain, plain)


def _cut_at_paragraphs(layout: Layout) -> Layout:
    """A sentence may run on after 曰： or a comma, but here the next line may be in the other language."""
    lines = list(_LINE_WITH_ITS_END.finditer(layout.text))
    wrapped = set(wrapped_lines([line[0].rstrip() for line in lines]))
    ends = {line.end() for index, line in enumerate(lines) if index not in wrapped}
    return layout.cut(sorted(ends - set(layout.bounds)))


def _moved(bead: Bead, rows: int, columns: int, ancient_start: int, modern_start: int) -> Bead:
    return replace(
        bead,
        ancient_ids=tuple(rows + index for index in bead.ancient_ids),
        modern_ids=tuple(columns + index for index in bead.modern_ids),
        ancient_span=(ancient_start + bead.ancient_span[0], ancient_start + bead.ancient_span[1]),
        modern_span=(modern_start + bead.modern_span[0], modern_start + bead.modern_span[1]),
    )


def _sections(layout: Layout) -> Iterator[tuple[int, int, int]]:
    """Sentence indices: where a run of ancient paragraphs starts, where its translation does, and the end."""
    starts, texts = _paragraphs(layout)
    start, middle = 0, None
    for index, is_modern in zip(starts, _label(texts), strict=True):
        if is_modern and middle is None:
            middle = index
        elif not is_modern and middle is not None:
            yield start, middle, index
            start, middle = index, None
    end = len(layout.bounds) - 1
    yield start, end if middle is None else middle, end


def _paragraphs(layout: Layout) -> tuple[list[int], list[str]]:
    """The first sentence and the text of each line that is more than notes and labels."""
    asides = set(layout.asides)
    sentences = layout.sentences()
    spans = enumerate(pairwise(layout.bounds), 1)
    stops = [index for index, (start, end) in spans if ends_line_at(layout.text, start, end)]
    starts, texts = [], []
    for start, stop in pairwise([0, *stops]):
        kept = [index for index in range(start, stop) if index not in asides or PLACEHOLDER.fullmatch(sentences[index])]
        if kept:
            starts.append(start)
            texts.append("".join(sentences[index] for index in kept))
    return starts, texts


def _label(paragraphs: list[str]) -> list[bool]:
    """The likeliest labelling, true for modern, by each paragraph's style and its overlap with the one before."""
    best = (0.0, _SAME_AGAIN)
    came_from_modern: list[tuple[bool, bool]] = []
    for index, paragraph in enumerate(paragraphs):
        style = _style(paragraph)
        follows = _translates(paragraphs[index - 1], paragraph) if index else _SAME_AGAIN
        as_ancient = best[0] + (_SAME_AGAIN if index else 0), best[1]
        as_modern = best[0] + follows + style, best[1] + _SAME_AGAIN + style
        came_from_modern.append((as_ancient[1] > as_ancient[0], as_modern[1] > as_modern[0]))
        best = max(as_ancient), max(as_modern)
    labels, label = [], best[1] > best[0] + _SAME_AGAIN
    for choices in reversed(came_from_modern):
        labels.append(label)
        label = choices[label]
    return labels[::-1]


def _style(paragraph: str) -> float:
    """The log odds that a paragraph is modern."""
    if PLACEHOLDER.fullmatch(paragraph):
        return 20.0
    return max(-12.0, min(12.0, modern_odds(paragraph[:_OPENING])))


def _translates(first: str, second: str) -> float:
    """The log odds that `second` translates `first`: it shares characters, and is the longer and more modern."""
    old, new = (
        codes[codes > BREAK].tolist() for codes in (comparison_codes(text[:_OPENING]) for text in (first, second))
    )
    overlap = 1.2 * (LCSseq.similarity(old, new) - 0.25 * min(len(old), len(new)))
    growth = log(len(second) / len(first))
    # Classical paragraphs repeat each other's phrases too, but what one adds to them is classical.
    if (gain := modern_odds(second[:_OPENING]) - modern_odds(first[:_OPENING])) < -1:
        overlap = min(overlap, gain)
    return max(-3.0, min(7.0, overlap)) + max(-4.0, 2 - 4 * abs(growth - 0.45))
