"""What an editor adds in plain characters: numbering, note marks, and notes and glosses in modern Chinese."""

import re
from collections.abc import Iterator

from .markup import Role, Span
from .register import modern_odds
from .script import HAN, fold, has_han
from .sentences import NOTE_MARK

_NUMERALS = "一二三四五六七八九十"
_NUMBERING = re.compile(
    rf"(?:{NOTE_MARK}|[㈠-㈩㊀-㊉]|\d{{1,4}}(?:[.．]\d{{1,3}})*[.．、)）](?!\d)"
    rf"|\d{{1,4}}(?=[ \t\u3000]+[{HAN}](?<![年月日]))"
    rf"|[(（〔\[【][{_NUMERALS}〇○]{{1,3}}[)）〕\]】]|[{_NUMERALS}]{{1,3}}、(?![{_NUMERALS}]))[ \t\u3000]*"
)
# Classical text has no digits of its own, so they need no mark after them.
_BARE_NUMBER = re.compile(rf"\d{{1,3}}(?=[{HAN}](?<![年月日世人百千万萬]))")
# A line's indent, and the tags or list marker before its first word.
_LINE = re.compile(r"(?:^|(?<=[\r>]))[ \t\u3000]*(?:[-*] )?(?=[^\s<])", re.MULTILINE)
_REST_OF_LINE = re.compile(r"[^\r\n]{0,2000}?(?=[\r\n]|</p>|</li>|<br|\Z)")
_MARK = re.compile(rf"{NOTE_MARK}|[〔\[［][{_NUMERALS}〇○]{{1,3}}[〕\]］]")
_BRACKETS = re.compile(r"[(（]([^()（）\r\n]{1,200})[)）]")
# In 天福二年（937） and （丁酉，公元937年） the brackets are part of the date.
_PRINTED_YEAR = re.compile(r"(?<=[年载載岁歲子丑寅卯辰巳午未申酉戌亥])[ ，、]?[(（][^()（）\n]{2,24}[)）]")
# So is the （90） of 永元二年（90）, unless the text marks its notes in that way.
_ROUND_MARK = re.compile(r"[(（](?:\d|(?<![年载載].)\d\d)[)）]")
_OF_A_YEAR = re.compile(r"\d|[公西]元|[甲乙丙丁戊己庚辛壬癸][子丑寅卯辰巳午未申酉戌亥]|[〇○零一二三四五六七八九]{3}")
_HEADWORD = re.compile(
    rf"(?:[〔【\[](?P<enclosed>[^〕】\]]{{1,30}})[〕】\]]：?|(?P<word>[{HAN}…]{{1,12}})(?:[(（][^)）]{{1,40}}[)）])?[：:])"
    r"(?P<gloss>.+)"
)
_SPEAKS = tuple("曰云道问答言诏奏谓称说制敕")
# Verbs of speech that textbooks often explain.
_ALSO_HEADWORDS = set("云道言谓称说制")
_EXPLAINS = re.compile(
    "^(?:指|即|通|同|这里|此指)|的|比喻|形容|泛指|借指|意思|相当于|[气助代介连副动]词|[在即]今|[人地官山水]名|^节?选自"
)
# Log odds of being modern. A short gloss has few characters to show it by, and so gets the benefit of the doubt.
_MAY_BE_MODERN, _LIKELY_MODERN, _SURELY_MODERN = -2.0, 0.5, 4.0
_SHORT_GLOSS, _SHORT_HEADWORD = 8, 4
# Verse has many of the same characters as modern prose, but not these.
_MODERN_WORD = re.compile("[的这们]|了(?!却)|作者|[本此课全][文诗词句]|[一这]个|于是|因为|所以|就是|没有")
# How far back a note's headword is looked for.
_REACH = 5000


def _is_note(line: str, earlier: str) -> bool:
    """③落英：落花。 is one, and ③子曰：可也。 is not. `line` follows its mark."""
    if not (parts := _HEADWORD.match(line := fold(line))):
        return _is_modern_prose(line) or line.startswith(("选自", "节选自"))
    word, gloss = parts["enclosed"] or parts["word"], parts["gloss"]
    is_quoted, is_in_text = gloss.startswith(tuple("“「")), word in fold(earlier)
    if (parts["word"] or "").endswith(_SPEAKS) and not (word in _ALSO_HEADWORDS and is_in_text and not is_quoted):
        return _is_modern_prose(gloss)
    if is_in_text:
        return len(word) > 1 or modern_odds(gloss) > _MAY_BE_MODERN or _is_gloss(gloss)
    return not is_quoted and _is_gloss(gloss if len(word) <= _SHORT_HEADWORD else line)


def _is_modern_prose(text: str) -> bool:
    return modern_odds(text) > _SURELY_MODERN and bool(_MODERN_WORD.search(text) or _EXPLAINS.search(text))


def _is_gloss(content: str) -> bool:
    least = _MAY_BE_MODERN if len(content) <= _SHORT_GLOSS else _LIKELY_MODERN
    return not has_han(content) or modern_odds(content) > least or _EXPLAINS.search(fold(content)) is not None


def is_numbered(line: str) -> bool:
    return _NUMBERING.match(line.lstrip()) is not None


def find_apparatus(text: str, is_classical: bool) -> Iterator[Span]:
    """In no order, and some may lie inside others. In a modern text, modern notes are part of the text."""
    for line in _LINE.finditer(text):
        if numbering := _NUMBERING.match(text, line.end()) or (is_classical and _BARE_NUMBER.match(text, line.end())):
            start, end = numbering.span()
            rest = _REST_OF_LINE.match(text, end) if is_classical else None
            if rest and _is_note(rest[0], text[max(0, start - _REACH) : start]):
                yield Span(start, rest.end(), Role.BLOCK_CLOSING)
            else:
                yield Span(start, end, Role.OPENING)
    years = {year.end() for year in _PRINTED_YEAR.finditer(text) if _OF_A_YEAR.search(year[0])}
    if _ROUND_MARK.search(text):
        years -= {mark.end() for mark in re.finditer(r"[(（]\d\d[)）]", text)}
    glosses = (each for each in _BRACKETS.finditer(text) if is_classical and _is_gloss(each[1]))
    for found in (*_MARK.finditer(text), *glosses):
        if found.end() not in years:
            yield Span(*found.span(), Role.CLOSING)
