"""What an edition puts among the words: tags, entities, links, page marks and two-row notes."""

import html
import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from .script import HAN, PRIVATE_USE


class Role(Enum):
    OPENING = auto()  # Belongs to the words after it.
    CLOSING = auto()  # Belongs to the words before it.
    BETWEEN = auto()  # Belongs to neither.
    BLOCK_OPENING = auto()  # No sentence runs across these two.
    BLOCK_CLOSING = auto()
    WORD = auto()  # Has a word's place in the sentence.
    GAP = auto()  # White space that only the layout made. A translation leaves it out.
    BREAK = auto()  # A line break inside a sentence. A translation is broken at the corresponding place.


class Span(NamedTuple):
    start: int
    end: int
    role: Role


_BLOCK_TAG = re.compile(
    "(?i)p|div|br|hr|h[1-6]|li|[uod]l|d[dt]|t[rdh]|t(?:able|head|body|itle)|html|head|body|section|article|blockquote"
    f"|pre|nav|header|footer|main|aside|(?:fig)?caption|option|button|lg?|s|seg|tuv?|item|cell|[{HAN}]+"
)
_ATTRIBUTES = r"""(?>\s(?>"[^"<]{0,5000}"|'[^'<]{0,5000}'|[^<>]){0,2000})?"""
_ENTITY = r"&(?:[A-Za-z][A-Za-z0-9-]{0,30}|\#[0-9]{1,7}|\#[xX][0-9A-Fa-f]{1,6});"
_NOTE_ROW = f"(?:[{HAN}\u3000□○]|{_ENTITY}){{0,80}}"
_LINK_TARGET = r"\((?>[^()\n]|\([^()\n]{0,200}\)){0,2000}\)"
SELECTOR = "[\ufe00-\ufe0f\U000e0100-\U000e01ef]"


def _described(depth: int) -> str:
    """A character that is described by its parts, as ⿰亻卒 is."""
    part = f"(?:[{HAN}{PRIVATE_USE}\u2e80-\u2fdf\u31c0-\u31ef？?]" + (f"|{_described(depth - 1)})" if depth else ")")
    return f"(?:[⿲⿳]{part}{{3}}|[⿰⿱⿴-⿻]{part}{{2}})"


# Compiled on first use, as most texts have none.
_MARKUP = rf"""(?x)(?=[<&¶;(`*\[\]\#hfw{{}}+\-A-Z\u200b-\u200d\ufeff\xad⿰-⿻]|{SELECTOR})(?:
      (?P<block>
        (?<![^\n]) (?: ```[^`\n]*\n (?s:.*?) (?:\n```|\Z) | \#\+[^\r\n]* | \#\ (?:-\*-|[a-z_]+:)[^\r\n]* )
        | \A \ufeff? (?P<fence>---|\+\+\+) [ \t\r]*\n [\w-]+[ ]?[:=]
          (?s:.{{0,5000}}?) \n(?P=fence) (?=[ \t\r]*(?:\n|\Z))
        | <(?P<code>(?i:script|style|teiHeader))\b (?s:.*?) (?:</(?P=code)\s*>|\Z)
      )
    | (?P<word>
        <code\b[^<>]{{0,200}}>[^\n]{{0,2000}}?</code> | `[^`\n]{{1,500}}` | <https?://[^<>\s]{{1,2000}}>
        # Chinese belongs to an address only where a name in its path can start.
        | (?:https?://|ftp://|www\.) (?: [!\#-&(-;=?-Z_a-z~] | (?<=[/=\#_:(+&-])(?>[{HAN}]+) )+ (?<![.,;:!?(*])
        # CBETA composes a missing character, as in [口*爾].
        | \[[(]*[{HAN}][)]*(?:[*/@+-][(]*[{HAN}][)]*){{1,9}}\] | {_described(2)}
        | (?<=[{HAN}]) <(?:img|g|gap)\b{_ATTRIBUTES}/> (?=[{HAN}，。])
      )
    # Of a wiki template's arguments, the first is the text, as in {{{{另|闻|问}}}}, unless the template is a note.
    | (?P<template>
        \{{\{{ (?![*注註]\|) [^{{}}|\n]{{1,40}} \|
        (?= [{HAN}][^{{}}|=\n]{{0,500}} (?P<rest> (?:\|[^{{}}\n]{{0,500}})? \}}\}} ) )
      )
    | (?P<entity>{_ENTITY})
    | (?P<closing>
        <(?P<ruby>r[tp])>[^<>\n]{{0,100}}</(?P=ruby)> | \((?=/?[{HAN}&]){_NOTE_ROW}/{_NOTE_ROW}\)
        | \]{_LINK_TARGET} | \]\] | (?:;\ ?zh[a-z-]{{0,5}}:[^{{}}\n]{{0,200}})? \}}-
        | {SELECTOR} | \{{\{{ [^{{}}]{{1,5000}} \}}\}}
        | <sup\b[^<>]{{0,200}}> (?:<a\b[^<>]{{0,500}}>)? [\[(（]?\d{{1,4}}[\])）]? (?:</a>)? </sup>
        # TEI: other witnesses' readings, notes, and what the editor corrected or struck out. Then a wiki's footnote.
        | <(?P<aside>rdg|note|del|sic(?=>[^<>]{{0,200}}</sic>\s*<corr)|orig(?=>[^<>]{{0,200}}</orig>\s*<reg)
          |ref(?=>|\ name=|\ group=))\b
          {_ATTRIBUTES}(?<!/)> (?s:.{{0,5000}}?) </(?P=aside)>
      )
    | (?P<between>
        <!--(?s:.*?)(?:-->|\Z) | <[?!][A-Za-z][^<>]{{0,2000}}> | <pb:[^<>\n]{{0,100}}> | [¶\u200b-\u200d\ufeff\xad]
        | [A-Z]{{1,2}}\d+n\w{{4,5}}p\w{{4}}[a-z]\d\d(?:\(\d\d\))?║
      )
    | (?P<opening>
        \[(?=[^\[\]\n]{{0,500}}\]{_LINK_TARGET}) | \[\[(?:[^\[\]|\n]{{1,200}}\|)?
        | -\{{ (?:zh[a-z-]{{0,5}}:)?
      )
    | (?P<emphasis>\*\*)
    # <史记> is a title in poor type, unless something closes it.
    | <(?P<slash>/)?
      (?P<tag>[A-Za-z][A-Za-z0-9:._-]{{0,60}}|(?P<han>[{HAN}]{{1,8}})(?(slash)|(?=(?s:.){{0,2000}}?</(?P=han)>)))
      {_ATTRIBUTES}/?>
    )"""
# A far quicker search, as most texts have none.
_SIGN = re.compile(f"[<&¶/`*\\]#{{║\u200b-\u200d\ufeff\xad⿰-⿻]|{SELECTOR}|www\\.|\\A[-+]")
# Kanripo prints a short note in one row, without the slash.
_ONE_ROW_NOTE = re.compile(rf"\({_NOTE_ROW}\)")
_ROLES = {
    "block": Role.BLOCK_CLOSING,
    "word": Role.WORD,
    "closing": Role.CLOSING,
    "between": Role.BETWEEN,
    "opening": Role.OPENING,
    "template": Role.OPENING,
}
_WITHIN_A_LINE = re.compile(r"[^\r\n]+")


def find_markup(text: str) -> list[Span]:
    """In order. Markup of several lines comes as a span for each."""
    return in_order(_find_markup(text)) if _SIGN.search(text) else []


def in_order(spans: Iterable[Span]) -> list[Span]:
    """Without those that start inside another."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept


def has_tags(text: str, spans: Iterable[Span]) -> bool:
    return any(text[span.start] == "<" and not text.startswith("<pb:", span.start) for span in spans)


def _find_markup(text: str) -> Iterator[Span]:
    is_emphasised = False
    for match in re.finditer(_MARKUP, text):
        if match["tag"]:
            role = _role_of_tag(match["tag"], bool(match["slash"]), match[0].endswith("/>"))
        elif match["entity"]:
            character = html.unescape(match[0])
            role = Role.BETWEEN if character.isspace() or character in '“”‘’"' else Role.WORD
        elif match["emphasis"]:
            is_emphasised = not is_emphasised
            role = Role.OPENING if is_emphasised else Role.CLOSING
        else:
            role = _ROLES[match.lastgroup or ""]
        yield from (Span(*part.span(), role) for part in _WITHIN_A_LINE.finditer(text, *match.span()))
        if match["template"]:
            yield Span(*match.span("rest"), Role.CLOSING)
    if "¶" in text:
        yield from (Span(*note.span(), Role.CLOSING) for note in _ONE_ROW_NOTE.finditer(text))


def _role_of_tag(name: str, closes: bool, is_empty: bool) -> Role:
    if _BLOCK_TAG.fullmatch(name):
        return Role.BLOCK_CLOSING if closes or is_empty or name.lower() in ("br", "hr") else Role.BLOCK_OPENING
    return Role.CLOSING if closes else Role.BETWEEN if is_empty else Role.OPENING
