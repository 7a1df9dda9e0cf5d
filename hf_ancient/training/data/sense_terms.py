"""The dictionary's senses as terms: hints that a model weighs, and glossary entries that it must follow.

The senses are chosen the quick way, as reading a sentence closely takes a good part of the time that learning it does.
"""

import random
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...library.senses import Rendered
from ...text.terms import sense_term
from ...words.headwords import senses_of
from ...words.hints import sense_hints
from ...words.modern_words import word_starts
from ...words.senses import equivalents
from ...words.uses import Span, Use, words_in

# Translators often leave a hard word as it stands, and a model shown all of those would learn to do the same.
UNFOLLOWED_SHARE = 0.3


class RenderedWord(NamedTuple):
    """A word of the source, and where the translation renders each of its uses."""

    word: str
    spans: list[Span]


def given_hints(source: str, terms: tuple[str, ...]) -> tuple[str, ...]:
    """Whether or not the translation follows them."""
    return tuple(hint.term for hint in sense_hints(source, words_in(source), terms))


def taught_hints(source: str, target: str, terms: tuple[str, ...], rng: random.Random) -> tuple[str, ...]:
    """Those that the translation follows, in its own word for the sense, and some that it doesn't."""
    rendered, taught = Rendered(source, target), []
    for hint in sense_hints(source, words_in(source), terms):
        found = rendered.place(*hint.span).match(hint.sense)
        if found and found != hint.sense.word:
            taught.append(sense_term(hint.sense.word, found))
        elif rng.random() < UNFOLLOWED_SHARE:
            taught.append(hint.term)
    return tuple(taught)


def _rendering_span(use: Use, rendered: Rendered, modern_words: dict[int, str]) -> Span | None:
    """Where a gloss of the word stands, or else the modern word that has grown round it: 颜色 for 色."""
    place = rendered.place(*use.span)
    found = max((place.match(sense) for sense in senses_of(use.word)), key=len)
    if len(found) > 1 and place.text.count(found) == 1:
        start = place.start + place.text.index(found)
        return start, start + len(found)
    copies = [rendered.copies.get(at, -1) for at in range(*use.span)]
    for start, word in modern_words.items():
        inside = [at for at in rendered.copies.values() if start <= at < start + len(word)]
        if inside == copies and use.word in word:
            return start, start + len(word)
    return None


def rendered_words(source: str, target: str) -> Iterator[RenderedWord]:
    """The dictionary's words whose every use can be found in the translation."""
    rendered, modern_words = Rendered(source, target), word_starts(target)
    found: dict[str, list[Span]] = {}
    for use in words_in(source):
        if use.doubt < 0.5 and (span := _rendering_span(use, rendered, modern_words)):
            found.setdefault(use.word, []).append(span)
    for word, spans in found.items():
        is_apart = all(earlier[1] <= later[0] for earlier, later in pairwise(spans))
        if is_apart and len(spans) == source.count(word):
            yield RenderedWord(word, spans)


def glosses(word: str) -> list[str]:
    """What a user's glossary might give for the word."""
    found = (each for sense in senses_of(word) for each in equivalents(sense.gloss))
    return [each for each in found if each.isalpha() and each != word]
