"""Words that are rendered in another of their senses, or left in their modern one."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ..library.senses import Place, Rendered
from ..words.headwords import senses_of
from ..words.senses import equivalents, gloss_letters
from ..words.uses import Use, uses_at, word_spans, words_in
from .comparing import Comparison
from .findings import Finding

# Fitted by `python -m benchmarks.senses --fit`, for the terms of `_evidence`. They rest on words/context.npz.
WEIGHTS = (-0.54, -0.8, -0.49, -1.43, -1.88, -1.6, -0.54, -0.21)
THRESHOLD = 2.39
# A sense with this chance is never reported.
_POSSIBLE = 0.1
_NEIGHBOURS = 3


class Suspect(NamedTuple):
    finding: Finding
    evidence: tuple[float, ...]

    @property
    def score(self) -> float:
        return sum(map(math.prod, zip(WEIGHTS, self.evidence, strict=True)))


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
    unlikely = {use.span for use in uses_at(text, list(found)) if _chance(use, found[use.span][1]) < _POSSIBLE}
    words = words_in(text) if unlikely else []
    for number, use in enumerate(words):
        if use.span in unlikely:
            place, rendering = found[use.span]
            start = place.start + place.text.index(rendering)
            near = [each for each in words[max(0, number - _NEIGHBOURS) : number + _NEIGHBOURS + 1] if each is not use]
            finding = Finding("sense", use.span, (start, start + len(rendering)))
            yield Suspect(finding, _evidence(use, place, rendering, near))


def _chance(use: Use, rendering: str) -> float:
    """That the word means `rendering` here. It may stand for itself in any sense that is still current."""
    if rendering == use.word:
        return sum(chance for sense, chance in use.ranked() if sense.kind != "古今异义" or rendering in sense.gloss)
    return sum(chance for sense, chance in use.ranked() if rendering in equivalents(sense.gloss))


def _evidence(use: Use, place: Place, rendering: str, near: list[Use]) -> tuple[float, ...]:
    """How unlikely the rendering is, and then what may excuse it: mostly, that senses shade into one another."""
    ranked, own = use.ranked(), set(use.word)
    others = [(sense, chance) for sense, chance in ranked if rendering not in equivalents(sense.gloss)]
    wrong = (gloss_letters(sense.gloss) for sense, _ in ranked if rendering in equivalents(sense.gloss))
    rest = Place(place.start, place.text.replace(rendering, ""), place.core.replace(rendering, ""))
    return (
        math.log(_chance(use, rendering) + 1e-3),
        use.word in rendering and use.word != rendering,
        any(letters & gloss_letters(ranked[0][0].gloss) - own for letters in wrong),
        sum(chance for sense, chance in others if not (gloss_letters(sense.gloss) - own).isdisjoint(place.text)),
        sum(chance for sense, chance in others if rest.match(sense)),
        any(rendering != each.word and _chance(each, rendering) >= _POSSIBLE / 2 for each in near),
        any(not set(rendering).isdisjoint(set(each.word) - own) for each in near),
        math.log(len(place.text)),
    )


def check_senses(pair: Comparison) -> Iterator[Finding]:
    return (suspect.finding for suspect in suspects(pair) if suspect.score > THRESHOLD)
