"""A sentence splitter that loses nothing: the pieces join to the input."""

import re
from itertools import pairwise
from typing import NamedTuple

from .script import HAN
from .wrapping import wrapped_lines

NOTE_MARK = r"(?:[\[［〔【(（]\s?(?:\d{1,4}|[注註]\d{0,3})\s?[\]］〕】)）]|[①-⒛㉑-㉟㊱-㊿❶-➓¹²³⁰-⁹])"
BRACKETED = (
    r"(?:[(（][^()（）\r\n]{0,200}[)）]|[\[［][^\[\]［］\r\n]{0,200}[\]］]"
    r"|【[^【】\r\n]{0,200}】|〔[^〔〕\r\n]{0,200}〕)"
)
LINE = re.compile(r"[^\r\n]+")
_CLOSERS = "”’」』）)】〕》"
_STOP = f"[。！？!?｡]|(?<=[{HAN}])[.．](?![.．0-9A-Za-z])|…(?=[”」])"
# Atomic groups, as Python before 3.11.5 can loop for ever on a possessive quantifier after a group.
_SENTENCE = re.compile(
    rf"""(?>\s*)(?:
        # A remark in brackets that stands between sentences
        (?!{NOTE_MARK}) (?=.[^)）\]］】〕]{{0,200}}?[。！？：]) {BRACKETED}
    |
        (?>(?: (?>[^。！？!?｡.．…(（\[［【〔《\r\n]+) | {BRACKETED} | 《[^《》\r\n]{{0,40}}》 | (?!{_STOP})[^\r\n] )*)
        (?: (?:{_STOP}) (?>(?: [。！？!?｡…] | (?>\s*)[{_CLOSERS}] | {NOTE_MARK} )*) )?
    )(?>\s*)""",
    re.VERBOSE,
)
_CONTINUED_LINE = re.compile(r"(?:[，、；,;]|[曰云说說道问問答言][：:])[ \t]*(\r\n?|\n)(?=[ \t\u3000]*\S)")
_BREAK = re.compile(r"\r\n?|\n")
# A full stop after a number or a short word is mostly an ordinal's or an abbreviation's: 5., Mr., mm.
_SPACED_END = re.compile(
    r"(?:[?!]|(?<=[^\W\d]{3})(?<!\bMrs)(?<!\b(?i:esim|prof))\.)[\"”’»)]?\s+(?=[\"“”‘«(]?(?P<next>\w))"
)
_CLAUSE_END = re.compile(rf"[，；：、,;:\s][{_CLOSERS}]*\s*")


class Sentence(NamedTuple):
    text: str
    start: int
    end: int


def split_sentences(text: str) -> list[Sentence]:
    """Closing quotes, note marks and white space stay with the sentence before them."""
    return [Sentence(text[start:end], start, end) for start, end in pairwise(sentence_bounds(text))]


def sentence_bounds(text: str) -> list[int]:
    """0, then the offset at which each sentence ends."""
    masked = _join_continued_lines(text) if "\n" in text or "\r" in text else text
    bounds = [0, *(match.end() for match in _SENTENCE.finditer(masked) if match.end() > match.start())]
    return _keep_straight_quotes(text, bounds) if '"' in text or "'" in text else bounds


def _keep_straight_quotes(text: str, bounds: list[int]) -> list[int]:
    """A straight quote after a full stop closes that sentence if one of its kind is open."""
    moved = [0]
    open_quotes = {'"': False, "'": False}
    for end in bounds[1:]:
        if end <= moved[-1]:
            continue
        for quote in open_quotes:
            open_quotes[quote] ^= text.count(quote, moved[-1], end) % 2 == 1
        if text[end - 1] in "\r\n":
            # A speech of several paragraphs opens each with a quote and closes only the last.
            open_quotes = dict.fromkeys(open_quotes, False)
        while end < len(text) and (open_quotes.get(text[end]) or text[end].isspace()):
            if text[end] in open_quotes:
                open_quotes[text[end]] = False
            end += 1
        moved.append(end)
    return moved


def _join_continued_lines(text: str) -> str:
    """Turn into spaces the line breaks that end no sentence: after a comma, or where a program wrapped."""
    spans = {match.span(1) for match in _CONTINUED_LINE.finditer(text)} | set(_wrapping_breaks(text))
    parts, position = [], 0
    for start, end in sorted(spans):
        parts += [text[position:start], " " * (end - start)]
        position = end
    return "".join(parts) + text[position:]


def _wrapping_breaks(text: str) -> list[tuple[int, int]]:
    breaks = [match.span() for match in _BREAK.finditer(text)]
    return [breaks[index] for index in wrapped_lines(_BREAK.split(text))]


def every_clause_bound(text: str) -> list[int]:
    """Like `sentence_bounds`, for clauses."""
    ends = (end.end() for end in _CLAUSE_END.finditer(text) if end.start())
    return sorted({*sentence_bounds(text), *ends})


def spaced_sentence_bounds(text: str) -> list[int]:
    """Like `sentence_bounds`, for a script with spaces and capitals."""
    ends = (end.end() for end in _SPACED_END.finditer(text) if end["next"].isupper())
    return [0, *ends, len(text)]


def clause_bounds(text: str, limit: int) -> list[int]:
    """Like `sentence_bounds`, for even pieces of at most `limit` characters that end at clauses if they can."""
    bounds = [0]
    while (rest := len(text) - bounds[-1]) > limit:
        start = bounds[-1]
        ideal = start + rest // -(-rest // limit)
        ends = _CLAUSE_END.finditer(text, start + limit // 8, start + limit)
        best = min(ends, key=lambda end: abs(end.end() - ideal) + _weakness(end[0]) * limit, default=None)
        bounds.append(best.end() if best else ideal)
    return [*bounds, len(text)]


def _weakness(mark: str) -> float:
    return 0 if mark[0] in "；;" else 0.25 if mark[0] in "，," else 0.6
