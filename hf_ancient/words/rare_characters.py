"""Putting back the rare characters that a translation lost.

Most translations on the web have been through GB2312. A character outside it was dropped (万 for 万彧), split
(陈王禹 for 陈瑀) or swapped for another (孙鰑 for 孙皓), and in the same way throughout a chapter.
"""

import json
import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from ..text.overlap import shared_positions
from ..text.script import HAN, PRIVATE_USE, fold
from .surnames import COMMON, COMPOUND, SINGLE

# The basic block is in the order of the radicals, and Unicode has those in a block of their own.
_RADICALS = sorted(unicodedata.normalize("NFKC", "".join(map(chr, range(0x2F00, 0x2FD6)))))
# How each radical is typed when a character is split, on the left or above, and on the right or below.
_FIRST_PARTS = dict(
    zip(
        "玉水心手人阜示衣犬艸金糸言食辵肉日山火石木巾土女口目虫禾米車馬魚革足",
        "王氵忄扌亻阝礻衤犭艹钅纟讠饣辶月日山火石木巾土女口目虫禾米车马鱼革足",
        strict=True,
    )
)
_SECOND_PARTS = dict(zip("邑刀力頁鳥貝羽欠", "阝刂力页鸟贝羽欠", strict=True))
_NEVER_ALONE = "氵忄扌亻阝礻衤犭艹钅纟讠饣辶刂"
_PLACE_ENDINGS = tuple("州县郡水山阳陵城")
# What translators put between two words, so that finding one there shows no swap.
_FILLERS = "的了是在为任和与及等又就也都便却将把被对向于从到以来去说人军氏县，、。；：“”‘’"


@cache
def rare_pattern() -> re.Pattern[str]:
    common = "".join(chr(code) for code in range(0x4E00, 0xA000) if chr(code).encode("gb2312", errors="ignore"))
    return re.compile(f"(?![{common}〇])[{HAN}{PRIVATE_USE}]")


@cache
def _usage() -> dict[str, frozenset[str]]:
    """The `names`, which translators keep, and the `words`, which they translate. From tools/fit_names.py."""
    table = json.loads(files(__package__).joinpath("rare_characters.json").read_bytes())
    return {kind: frozenset(characters) for kind, characters in table.items()}


def _is_split(character: str, parts: str) -> bool:
    if len(parts) != 2 or not parts.isalpha() or any(part in _FILLERS for part in parts):
        return False
    if not "\u4e00" <= character <= "\u9fa5":
        return parts[0] in _FIRST_PARTS.values() or parts[1] in _SECOND_PARTS.values()
    radical = _RADICALS[bisect_right(_RADICALS, character) - 1]
    return parts[0] == _FIRST_PARTS.get(radical) or parts[1] == _SECOND_PARTS.get(radical)


def is_garbled(modern: str, known: str) -> bool:
    """Whether a translation has a rare character or a bare radical that comes from nowhere in `known`."""
    return any(part in modern for part in _NEVER_ALONE) or any(
        character not in known for character in rare_pattern().findall(modern)
    )


class Trace(NamedTuple):
    """What stands in a translation where a rare character should: `form`, from `start`.

    It is `plain` if no translator can have meant it. A common character may be a variant, as 强 is for 彊.
    """

    start: int
    form: str
    plain: bool


class _Pair:
    def __init__(self, ancient: str, modern: str) -> None:
        self.ancient, self.modern = fold(ancient), fold(modern)
        rare = rare_pattern().finditer(self.ancient)
        self.lost = [match.start() for match in rare if match[0] not in self.modern]
        self.places = dict(shared_positions(ancient, modern)) if self.lost else {}

    def trace(self, offset: int) -> Trace | None:
        """Judge by the neighbours that the translation kept."""
        character, modern = self.ancient[offset], self.modern
        left, right = self.places.get(offset - 1), self.places.get(offset + 1)
        if left is not None and right == left + 1 and (modern[left].isalpha() or modern[right].isalpha()):
            return Trace(right, "", True)
        for size in (2, 1):
            starts = [left + 1] if left is not None else []
            starts += [right - size] if right is not None and right >= size else []
            for start in starts:
                form = modern[start : start + size]
                is_foreign = not any(place in self.places.values() for place in range(start, start + size))
                is_tight = left is not None and right == left + 1 + size
                if is_foreign and size == 2 and _is_split(character, form):
                    return Trace(start, form, is_tight or bool(set(form) & set(_NEVER_ALONE)))
                if is_foreign and size == 1 and rare_pattern().match(form) and form not in self.ancient:
                    return Trace(start, form, True)
                if is_tight and size == 1 and form.isalpha() and form not in _FILLERS:
                    return Trace(start, form, False)
        return None

    def is_in_name(self, offset: int) -> bool:
        return self.follows_surname(offset) or self.opens_place(offset)

    def follows_surname(self, offset: int) -> bool:
        """As either character of a given name."""
        if not self.ancient[offset - 1 : offset].isalpha():
            return False
        return bool(_surname_before(self.ancient, offset) or _surname_before(self.ancient, offset - 1))

    def opens_place(self, offset: int) -> bool:
        return self.ancient.startswith(_PLACE_ENDINGS, offset + 1)

    def added(self, text: str) -> list[int]:
        """Where the translation has `text` of its own."""
        copied = set(self.places.values())
        return [match.start() for match in re.finditer(re.escape(text), self.modern) if match.start() not in copied]


def traces(ancient: str, modern: str) -> Iterator[tuple[str, Trace | None]]:
    """Each rare character that the translation lacks, with what the pair shows of its fate."""
    pair = _Pair(ancient, modern)
    return ((pair.ancient[offset], pair.trace(offset)) for offset in pair.lost)


def lost_name_characters(ancient: str, modern: str) -> Iterator[tuple[int, int, int]]:
    """Where a name's rare character is, and the span of what plainly stands in its place in the translation."""
    pair = _Pair(ancient, modern)
    for offset in pair.lost:
        trace = (
            pair.trace(offset) if pair.is_in_name(offset) and pair.ancient[offset] not in _usage()["words"] else None
        )
        if trace and trace.plain:
            yield offset, trace.start, trace.start + len(trace.form)


class _Chapter:
    """What each character became in one translation, and the surnames that stand before it."""

    def __init__(self, pairs: Sequence[_Pair]) -> None:
        self.forms: dict[str, Counter[str]] = defaultdict(Counter)
        self.surnames: dict[str, Counter[str]] = defaultdict(Counter)
        self.uses: Counter[str] = Counter()
        lost = [(pair, offset, pair.ancient[offset]) for pair in pairs for offset in pair.lost]
        for pair, offset, character in lost:
            self.uses[character] += 1 + pair.is_in_name(offset)
            if surname := _surname_before(pair.ancient, offset):
                self.surnames[character][surname] += 1
        for pair, offset, character in lost:
            if trace := self.trace(pair, offset):
                self.forms[character][trace.form] += 1 + trace.plain
        every_form = [form for forms in self.forms.values() for form in forms.elements()]
        self.drops = every_form.count("") >= max(2, 0.75 * len(every_form))

    def trace(self, pair: _Pair, offset: int) -> Trace | None:
        """A surname that the translator restored is no part of the damage."""
        trace = pair.trace(offset)
        if not trace or not trace.form or pair.follows_surname(offset):
            return trace
        is_surname = trace.form in COMMON or trace.form[0] in self.surnames[pair.ancient[offset]]
        return None if is_surname else trace

    def form(self, character: str) -> str | None:
        if forms := self.forms.get(character):
            form, votes = forms.most_common(1)[0]
            return form if votes >= 2 and votes > forms.total() / 2 else None
        return "" if self.drops else None

    def repairs(self, pair: _Pair, offset: int) -> list[tuple[int, int]] | None:
        """The spans of the translation that the character belongs in; None if that can't be told."""
        character, trace = pair.ancient[offset], self.trace(pair, offset)
        if character in _usage()["words"]:
            return []
        # Some characters of names are words too, as 濬 is "to dredge".
        if character not in _usage()["names"] or self.uses[character] < 2:
            is_sure = trace and trace.plain and (trace.form or pair.is_in_name(offset))
            return [(trace.start, trace.start + len(trace.form))] if trace and is_sure else None
        form = self.form(character)
        if trace and (trace.plain or len(trace.form) == 2 or (form is None and pair.is_in_name(offset))):
            form = trace.form
        if form:
            starts = pair.added(form)
            # A common character may also be there in its own right.
            if len(form) == 1 and not rare_pattern().match(form) and len(starts) > pair.ancient.count(character):
                return None
            return [(start, start + len(form)) for start in starts] or None
        if form is None or (trace and trace.form):
            return None
        return [(place, place) for place in ([trace.start] if trace else self._gaps(pair, offset))] or None

    def _gaps(self, pair: _Pair, offset: int) -> list[int]:
        """Where a dropped character was, when at most one of its neighbours shows it."""
        left, right = pair.places.get(offset - 1), pair.places.get(offset + 1)
        if right is not None and pair.opens_place(offset):
            return [right]
        if right is not None and pair.modern[:right].endswith(tuple(self.surnames[pair.ancient[offset]])):
            return [right]
        if left is not None and pair.follows_surname(offset):
            return [left + 1]
        for surname, _ in self.surnames[pair.ancient[offset]].most_common(2):
            if len(starts := pair.added(surname)) == pair.ancient.count(pair.ancient[offset]):
                return [start + len(surname) for start in starts]
        return []


def _surname_before(text: str, offset: int) -> str:
    before = text[max(0, offset - 3) : max(0, offset)]
    compound = next((surname for surname in COMPOUND if before.endswith(surname)), "")
    return compound or (before[-1] if before and before[-1] in SINGLE else "")


def mend_rare_characters(pairs: Sequence[tuple[str, str]]) -> list[str | None]:
    """The translation of each pair of one document, mended; None where a character's place can't be told."""
    read = [_Pair(*pair) for pair in pairs]
    chapter = _Chapter(read)
    results: list[str | None] = []
    for (_, modern), pair in zip(pairs, read, strict=True):
        found = [(pair.ancient[offset], chapter.repairs(pair, offset)) for offset in pair.lost]
        edits = sorted({(*span, character) for character, spans in found for span in spans or ()})
        clash = any(first[1] > second[0] or first[:2] == second[:2] for first, second in pairwise(edits))
        if clash or any(spans is None for _, spans in found):
            results.append(None)
            continue
        for start, end, character in reversed(edits):
            modern = modern[:start] + character + modern[end:]
        results.append(modern)
    return results
