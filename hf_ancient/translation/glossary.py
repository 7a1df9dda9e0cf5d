"""Making a model render the user's terms as the user says.

A model that reads terms is asked first, so that it can build the sentence round them. Where that fails, the
rendering takes the word's place in the source.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..pairs.glossaries import read_glossary
from ..text.script import STAND_INS, fold, has_han
from ..text.terms import glossary_term
from ..text.typography import ordinary_forms
from ..words.boundaries import Boundaries
from .masking import Masker
from .sentence import Piece

# Counting down from the last private-use character, as markup's placeholders count up from far below.
_FIRST_PLACEHOLDER = 0x10FFFD


def _plain(text: str) -> str:
    """Offsets hold."""
    return re.sub("[A-ZÀ-ĮΑ-ΩА-Я]", lambda capital: capital[0].lower(), fold(ordinary_forms(text)))


class Use(NamedTuple):
    start: int
    end: int
    rendering: str


class Glossary:
    def __init__(self, entries: Mapping[str, str]) -> None:
        self._renderings: dict[str, str] = {}
        for word, rendering in entries.items():
            if not (isinstance(word, str) and isinstance(rendering, str) and word.strip() and rendering.strip()):
                raise InputError(f"the glossary has {word!r}: {rendering!r}; give each word a rendering, both as text")
            rendering = " ".join(rendering.split())
            if fold(known := self._renderings.setdefault(_plain(word.strip()), rendering)) != fold(rendering):
                raise InputError(f"the glossary renders {word!r} as {known!r} and as {rendering!r}; keep one")
        self._lengths = sorted(set(map(len, self._renderings)), reverse=True)
        self._is_classical = False

    def for_classical(self) -> "Glossary":
        """The same entries, passed over where the dictionary shows that a word's characters only happen to stand."""
        glossary = copy(self)
        glossary._is_classical = True
        return glossary

    def uses(self, text: str) -> Iterator[Use]:
        """From the left, longest first, whatever the script and letter case."""
        text, start = _plain(text), 0
        boundaries = Boundaries(text)

        def is_used(end: int) -> bool:
            rendering = self._renderings.get(text[start:end])
            if not rendering or not _is_whole(text, start, end):
                return False
            return not (self._is_classical and boundaries.is_chance(start, end, fold(rendering)))

        while start < len(text):
            ends = (start + length for length in self._lengths if start + length <= len(text))
            end = next(filter(is_used, ends), 0)
            if end:
                yield Use(start, end, self._renderings[text[start:end]])
            start = end or start + 1

    def is_followed(self, source: str, translation: str) -> bool:
        return all(_plain(use.rendering) in _plain(translation) for use in self.uses(source))

    def faults(self, piece: Piece, output: str) -> tuple[int, int, int]:
        """The worse kind first."""
        text, shown = piece.original or piece.masked, output.translate(str.maketrans(piece.hidden))
        uses = list(self.uses(text))
        crowded_out = _crowded_out(text, uses, shown) if self._is_classical else 0
        return missed(piece, output), _miscounted(text, uses, shown), crowded_out

    def attached(self, piece: Piece, masker: Masker) -> Piece:
        text = piece.original or piece.masked
        piece = replace(piece, glossary={text[start:end]: rendering for start, end, rendering in self.uses(text)})
        pairs = [[masker.mask_term(side, {}) for side in entry] for entry in piece.glossary.items()]
        if all(map(all, pairs)):
            return replace(piece, glossary_terms=tuple(glossary_term(*map(str, pair)) for pair in pairs))
        # The model has no token for some character.
        return self.substituted(piece, masker) if piece.published is None else piece

    def substituted(self, piece: Piece, masker: Masker) -> Piece:
        """With each rendering in its word's place, behind a stand-in if the model has those."""
        text, renderings = piece.original or piece.masked, {}
        for number, (start, end, rendering) in enumerate(reversed(list(self.uses(text)))):
            renderings[_FIRST_PLACEHOLDER - number] = rendering
            text = text[:start] + chr(_FIRST_PLACEHOLDER - number) + text[end:]
        masked, hidden = masker.mask(text) if piece.original else (text, {})
        return replace(
            piece,
            masked=masked.translate(renderings),
            hidden={stand_in: run.translate(renderings) for stand_in, run in hidden.items()},
            terms={name: term for name, term in piece.terms.items() if set(term).isdisjoint(STAND_INS)},
            glossary_terms=(),
        )


def _is_whole(text: str, start: int, end: int) -> bool:
    """In a script with spaces, a term is not part of a longer word."""
    edges = (text[max(0, at - 1) : at + 1] for at in (start, end))
    return not any(len(pair) == 2 and pair.isalnum() and not has_han(pair) for pair in edges)


def missed(piece: Piece, output: str) -> int:
    """A stand-in that the model dropped is a miss, as its place can only be guessed."""
    output = _plain(output.translate(str.maketrans(piece.hidden)))
    renderings = sorted(map(_plain, piece.glossary.values()), key=len, reverse=True)
    rest = re.sub("|".join(map(re.escape, renderings)), " ", output)
    # So is a word that still stands beside its rendering. A lone character may be part of any modern word.
    return sum(
        _plain(rendering) not in output or (len(word) > 1 and has_han(word) and _plain(word) in rest)
        for word, rendering in piece.glossary.items()
    )


def _miscounted(text: str, uses: Sequence[Use], output: str) -> int:
    """Renderings that stand more or less often than their words. A lone character may be part of any word."""
    text, output = _plain(text), _plain(output)
    due = Counter(_plain(use.rendering) for use in uses if len(use.rendering) > 1)
    within = {rendering: "|".join(due.elements()).count(rendering) for rendering in due}
    return sum(
        not count <= output.count(rendering) <= within[rendering] + text.count(rendering)
        for rendering, count in due.items()
    )


def _crowded_out(text: str, uses: Sequence[Use], output: str) -> int:
    """How much shorter the rest of a classical sentence came out. A model may take 皇帝驻地 for all of 帝至行在."""
    growth = sum(_letters(use.rendering) - _letters(text[use.start : use.end]) for use in uses)
    return max(0, _letters(text) + growth - _letters(output))


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def as_given(piece: Piece, output: str) -> str:
    """In the glossary's own script, whatever the rest is in."""
    for rendering in filter(has_han, piece.glossary.values()):
        for found in re.finditer(re.escape(fold(rendering)), fold(output)):
            output = output[: found.start()] + rendering + output[found.end() :]
    return output


GlossaryName = str | os.PathLike[str] | Mapping[str, str] | Glossary | None


def open_glossary(glossary: GlossaryName, encoding: str = "utf-8") -> Glossary | None:
    if glossary is None or isinstance(glossary, Glossary):
        return glossary
    if not isinstance(glossary, str | os.PathLike | Mapping):
        raise TypeError(f"a glossary is a dict or a path, not {type(glossary).__name__}")
    return Glossary(glossary if isinstance(glossary, Mapping) else read_glossary(Path(glossary), encoding))
