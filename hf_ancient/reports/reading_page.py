"""A page to read on: original and translation side by side. It needs no script, and users' text enters it only
through `markup_text`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import groupby
from typing import TextIO

from ..library.memory import Published, Span
from ..library.notes import Note
from ..storage.escaping import markup_text
from ..text.languages import ANCIENT
from ..translation.results import FLAGS, WARNINGS, TranslatedSentence
from ..words.readings import is_hard

STYLE = files(__package__).joinpath("reading_page.css").read_text(encoding="utf-8")
_FLAG_NAMES = {
    "loop": ("重复已截断", "loop stopped"),
    "too_short": ("译文过短", "too short"),
    "untranslated": ("未译出", "untranslated"),
    "cut_off": ("回复被截断", "cut off"),
    "refused": ("模型拒答", "refused"),
    "date_kept": ("干支未换算", "date left alone"),
    "date_corrected": ("干支讹字已校", "date corrected"),
    "punctuated": ("已补标点", "punctuation added"),
    "not_chinese": ("非中文", "not Chinese"),
    "doubtful": ("可能译错", "doubtful"),
    "omission": ("疑有漏译", "omission"),
    "addition": ("疑有添译", "addition"),
    "name": ("核对人名", "name"),
    "number": ("核对数字", "number"),
    "negation": ("核对否定", "negation"),
    "glossary": ("未用指定译法", "glossary missed"),
}
_WRITTEN_DAY = re.compile("(?:初.|[二三]?十.?日)（..(?:，公元[^）]+)?）")
_HEAD = """<!doctype html>
<html lang="zh"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark }
body { font-family: system-ui, sans-serif; max-width: 64rem; margin: auto; padding: 1rem 1rem 6rem }
h1 { font-size: 1.3rem; overflow-wrap: anywhere }
.in-english::before { content: " " }
"""


def both(chinese: str, english: str) -> str:
    """A file shows both, and the demo the one in its visitor's language."""
    return f'<span class="in-chinese">{chinese}</span><span class="in-english" lang="en">{english}</span>'


_CAVEAT = "".join(
    f'<p class="caveat">{text}</p>'
    for text in (
        both(
            "机器翻译常有错误，没有标记的句子也可能译错。引用前请核对原文。",
            "Machine translation is often wrong, even where nothing is marked. Check it before you quote it.",
        ),
        f'<span class="published">{both("已有译本", "published")}</span> · '
        f'<span class="warned">{both("请核对", "to check")}</span> · '
        f'<span class="word">{both("点按看注释", "tap for a note")}</span>',
    )
)


def _marked(text: str, marks: Sequence[Span], start: int, end: int) -> str:
    """A part of `text`. An empty span shows a place."""
    parts = []
    inside = {at for low, high in marks for at in range(max(low, start), min(high, end))}
    places = {min(low, len(text) - 1): low for low, high in marks if low == high}
    for is_marked, run in groupby(range(start, end), inside.__contains__):
        letters = "".join(
            "<mark></mark>" * (places.get(at) == at)
            + markup_text(text[at])
            + "<mark></mark>" * (places.get(at) == at + 1)
            for at in run
        )
        parts.append(f"<mark>{letters}</mark>" if is_marked else letters)
    return "".join(parts)


def _word(text: str, marks: Sequence[Span], note: Note) -> str:
    start, end = note.span
    syllables = note.reading.split() if len(note.reading.split()) == end - start else [""] * (end - start)
    letters = "".join(
        f"<ruby>{_marked(text, marks, at, at + 1)}<rt>{markup_text(syllable)}</rt></ruby>"
        if syllable and is_hard(note.word[at - start], syllable)
        else _marked(text, marks, at, at + 1)
        for at, syllable in enumerate(syllables, start)
    )
    origin = (
        both("原书注释", "The edition's note") if note.from_edition else both("机器所注，可能有误", "A machine's note")
    )
    shown = f'<span class="note">{markup_text(str(note))}<small>{origin}</small></span>'
    return f'<span class="word" tabindex="0">{letters}{shown}</span>'


def _decorated(text: str, marks: Sequence[Span], parts: Iterable[tuple[Span, str]]) -> str:
    """`parts` are spans, in order, with the markup that stands for each."""
    result, position = [], 0
    for (start, end), markup in parts:
        result += [_marked(text, marks, position, start), markup]
        position = end
    return "".join(result) + _marked(text, marks, position, len(text))


def _sides(sentence: TranslatedSentence, from_ancient: bool) -> tuple[str, str]:
    marks = [[each.ancient_span for each in sentence.findings], [each.modern_span for each in sentence.findings]]
    source_marks, output_marks = marks if from_ancient else marks[::-1]
    words = ((note.span, _word(sentence.source, source_marks, note)) for note in sentence.notes)
    output = sentence.translation
    days = [day.span() for day in _WRITTEN_DAY.finditer(output) if any(date.day for date in sentence.dates)]
    written = ((day, f'<span class="day">{_marked(output, output_marks, *day)}</span>') for day in days)
    kind = ("published" if sentence.published else "machine") + " warned" * (not WARNINGS.isdisjoint(sentence.flags))
    flags = "".join(
        f'<span class="flag{" plain" * (flag not in WARNINGS)}" title="{FLAGS[flag]}">{both(*_FLAG_NAMES[flag])}</span>'
        for flag in sentence.flags
        # A check that fired says more than that the sentence is doubtful.
        if flag in _FLAG_NAMES and not (flag == "doubtful" and sentence.findings)
    )
    return (
        _decorated(sentence.source, source_marks, words),
        f'<span class="{kind}">{_decorated(output, output_marks, written)}</span>{flags}',
    )


def _near_match(sentence: TranslatedSentence, number: int, near: Published) -> str:
    ours, theirs = ([spans[side] for spans in near.differences] for side in (0, 1))
    return (
        f"<details><summary>{number} · {both('相近的已有译文', 'A near match')} · {markup_text(near.place)}</summary>"
        f"<p>{_decorated(sentence.source, ours, ())}<br>{_decorated(near.source, theirs, ())}<br>"
        f'<span class="published">{markup_text(near.translation)}</span></p></details>'
    )


def _paragraph(sentences: Sequence[TranslatedSentence], first_number: int, languages: Sequence[str]) -> str:
    numbered = list(enumerate(sentences, first_number))
    sides = [
        [f'<span class="number" data-number="{number}"></span>{side}' for side in _sides(each, languages[1] != ANCIENT)]
        for number, each in numbered
    ]
    origins = dict.fromkeys(
        f"{both('译文出自', 'From')} {markup_text(each.published.place)}"
        if each.published
        else both("机器翻译", "Machine translation")
        for each in sentences
    )
    near = "".join(_near_match(each, number, match) for number, each in numbered for match in each.near_matches[:1])
    columns = (
        f'<div class="{kind}" lang="{markup_text(language)}">{"".join(side)}</div>'
        for kind, language, side in zip(("original", "translation"), languages, zip(*sides, strict=True), strict=True)
    )
    remarks = f'<div class="remarks"><div class="origin">{" · ".join(origins)}</div>{near}</div>'
    return f'<div class="paragraph">{"".join(columns)}{remarks}</div>\n'


def reading_parts(lines: Iterable[Sequence[TranslatedSentence]], languages: Sequence[str]) -> Iterator[str]:
    """What goes inside an element of the class `reading`: the caveat, then each paragraph as it comes."""
    yield _CAVEAT
    number = 1
    for line in filter(None, lines):
        yield _paragraph(line, number, languages)
        number += len(line)


def write_reading_page(
    lines: Iterable[Sequence[TranslatedSentence]], file: TextIO, title: str, languages: Sequence[str]
) -> None:
    title = markup_text(title)
    file.write(f'{_HEAD}{STYLE}</style><title>{title}</title></head>\n<body class="reading"><h1>{title}</h1>\n')
    file.writelines(reading_parts(lines, languages))
    file.write("</body></html>\n")
