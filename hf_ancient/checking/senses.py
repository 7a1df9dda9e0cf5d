"""Words that are rendered in another of their senses, or left in their modern one."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ..library.senses import Place, Rendered
from ..words.headwords import senses_of
from ..words.lexicon import find_word
from ..words.senses import equivalents, gloss_letters
from ..words.uses import Use, uses_at, word_spans, words_in
from .comparing import Comparison
from .findings import Finding

# Fitted by `python -m benchmarks.senses --fit`, for the terms of `_evidence`. They rest on words/context.npz.
WEIGHTS = (-0.32, -1.15, -0.6, -1.45, -2.23, -2.11, -0.28, -0.11)
THRESHOLD = 1.56
# A sense with the first chance is never reported, nor a word left as it stood with the second.
_POSSIBLE, _POSSIBLY_CURRENT = 0.03, 0.2
_NEIGHBOURS, _HABITUALLY_LEFT = 3, 600


class Suspect(NamedTuple):
    """There is no `evidence` to weigh for a word that is left as it stood."""

    finding: Finding
    evidence: tuple[float, ...] = ()

    @property
    def is_wrong(self) -> bool:
        return not self.evidence or sum(map(math.prod, zip(WEIGHTS, self.evidence, strict=True))) > THRESHOLD


@cache
def _telling(word: str) -> tuple[tuple[str, ...], frozenset[tuple[str, ...]]]:
    """Its senses' equivalents, and how they open. Those of one character stand anywhere by chance, and are left out."""
    senses = senses_of(word)
    found = dict.fromkeys(each for sense in senses for each in equivalents(sense.gloss) if len(each) > 1)
    if len(word) > 1 and any(sense.kind == "古今异义" for sense in senses):
        found[word] = None
    elif len(senses) == 1:
        found.clear()
    return tuple(sorted(found, key=len, reverse=True)), frozenset(tuple(each[:2]) for each in found)


def suspects(pair: Comparison) -> Iterator[Suspect]:
    """Words at whose place stands the gloss of an unlikely sense. The cheapest tests come first."""
    text, openings = pair.ancient, set(pairwise(pair.modern))
    spans = [span for span in word_spans(text) if not _telling(text[slice(*span)])[1].isdisjoint(openings)]
    rendered, found = Rendered(text, pair.modern, pair.shared), {}
    for span in spans:
        place = rendered.place(*span)
        if rendering := next((each for each in _telling(text[slice(*span)])[0] if each in place.text), ""):
            found[span] = place, rendering
    unlikely = {use.span for use in uses_at(text, list(found)) if _is_unlikely(use, found[use.span][1])}
    words = words_in(text) if unlikely else []
    for number, use in enumerate(words):
        if use.span in unlikely:
            place, rendering = found[use.span]
            start = place.start + place.text.index(rendering)
            near = [each for each in words[max(0, number - _NEIGHBOURS) : number + _NEIGHBOURS + 1] if each is not use]
            finding = Finding("sense", use.span, (start, start + len(rendering)))
            # 春秋 as someone's age doesn't shade into the book of that name.
            if rendering == f"《{use.word}》" and use.ranked()[0][0].kind == "古今异义":
                yield Suspect(finding)
            elif rendering != use.word:
                yield Suspect(finding, _evidence(use, place, rendering, near))
            elif not _may_stand(use, place):
                yield Suspect(finding)


def _chance(use: Use, rendering: str) -> float:
    """That the word means `rendering` here. It may stand for itself in any sense that is still current."""
    if rendering == use.word:
        old = (
            each
            for sense, each in use.ranked()
            if sense.kind == "古今异义" and rendering not in equivalents(sense.gloss)
        )
        return max(0, 1 - sum(old))
    return sum(chance for sense, chance in use.ranked() if rendering in equivalents(sense.gloss))


def _is_unlikely(use: Use, rendering: str) -> bool:
    return _chance(use, rendering) < (_POSSIBLY_CURRENT if rendering == use.word else _POSSIBLE)


def _may_stand(use: Use, place: Place) -> bool:
    """Its old sense is spelt out beside it, as in 妻子儿女, or translators habitually leave it, like 河南."""
    if not (gloss_letters(use.ranked()[0][0].gloss) - set(use.word)).isdisjoint(place.text):
        return True
    word = find_word(use.word)
    return word is not None and dict(word.renderings).get(use.word, 0) >= _HABITUALLY_LEFT


def _evidence(use: Use, place: Place, rendering: str, near: list[Use]) -> tuple[float, ...]:
    """How unlikely the rendering is, and then what may excuse it: mostly, that senses shade into one another."""
    ranked, own = use.ranked(), set(use.word)
    others = [(sense, chance) for sense, chance in ranked if rendering not in equivalents(sense.gloss)]
    wrong = (gloss_letters(sense.gloss) for sense, _ in ranked if rendering in equivalents(sense.gloss))
    rest = Place(place.start, place.text.replace(rendering, ""), place.core.replace(rendering, ""))
    return (
        math.log(_chance(use, rendering) + 1e-4),
        use.word in rendering,
        any(letters & gloss_letters(ranked[0][0].gloss) - own for letters in wrong),
        sum(chance for sense, chance in others if not (gloss_letters(sense.gloss) - own).isdisjoint(place.text)),
        sum(chance for sense, chance in others if rest.match(sense)),
        any(rendering != each.word and _chance(each, rendering) >= _POSSIBLE for each in near),
        any(not set(rendering).isdisjoint(set(each.word) - own) for each in near),
        math.log(len(place.text)),
    )


def check_senses(pair: Comparison) -> Iterator[Finding]:
    return (suspect.finding for suspect in suspects(pair) if suspect.is_wrong)
