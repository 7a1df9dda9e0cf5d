"""Variations on a pair's terms, so that a model reads them and doesn't need them."""

import random
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...text.overlap import shared_positions
from ...text.script import STAND_INS
from ...text.terms import glossary_term
from ...words.modern_words import is_ordinary_word
from ...words.surnames import COMMON, COMPOUND, given_name
from .noise import add_noise
from .sense_terms import RenderedWord, glosses, rendered_words

# Readers bring single sentences too, and then a short name must not borrow a surname from its neighbour.
WITHHELD_SHARE = 0.25
ONE_WITHHELD_SHARE = 0.3
RENAMED_SHARE = 0.3
STRANGER_SHARE = 0.4
GLOSSARY_SHARE = 0.09
DICTIONARY_SHARE = 0.7
_SURNAMES = [*COMMON, *COMMON, *COMPOUND]


class Example(NamedTuple):
    source: str
    target: str
    terms: tuple[str, ...] = ()


def _restored(example: Example) -> list[str]:
    """The terms that the translation uses as names, longest first."""
    names = (name for name in example.terms if name in example.target and not is_ordinary_word(name))
    return sorted(names, key=len, reverse=True)


def withhold_terms(example: Example, kept: tuple[str, ...] = ()) -> Example:
    """The pair as a model should translate it with only the terms that are `kept`: 玄谟 stays 玄谟."""
    gone = example._replace(terms=tuple(term for term in example.terms if term not in kept))
    target, seen = example.target, " ".join([example.source, *kept])
    for name in _restored(gone):
        target = target.replace(name, given_name(name))
    # A term also vouches for names that only begin like it: 徐知训 for his brother 徐知诰.
    for name in gone.terms:
        opening = name[:-1]
        if len(given_name(name)) == 2 and opening in target and opening not in seen and not is_ordinary_word(opening):
            target = target.replace(opening, opening[-1])
    return Example(example.source, target, kept)


def _withhold_one(example: Example, rng: random.Random) -> Example:
    """Someone whom the chapter hasn't named in full must not borrow the surname of someone whom it has."""
    givens = sorted(set(map(given_name, _restored(example))))
    if len(givens) < 2 or rng.random() >= ONE_WITHHELD_SHARE:
        return example
    given = rng.choice(givens)
    return withhold_terms(example, kept=tuple(term for term in example.terms if given_name(term) != given))


def _rename(example: Example, rng: random.Random) -> Example:
    """Make someone a stranger, whose name can only be copied."""
    source, target, terms = example
    if not (names := _restored(example)):
        return example
    name = rng.choice(names)
    given = given_name(name)
    if rng.random() < 0.92 or source.count(given[-1]) != 1 or target.count(given[-1]) != 1:
        other = rng.choice(_SURNAMES) + given
        return Example(source, target.replace(name, other), tuple(other if term == name else term for term in terms))
    hide = str.maketrans(given[-1], rng.choice(STAND_INS))
    return Example(source.translate(hide), target.translate(hide), tuple(term.translate(hide) for term in terms))


def _add_stranger(example: Example, pool: str, rng: random.Random) -> Example:
    """Someone whom the sentence doesn't mean, at any place: a model must match a term, not take the first."""
    given = "".join(rng.choices(pool, k=rng.choice((1, 2))))
    if not given.isalpha() or given[0] in example.source:
        return example
    place = rng.randint(0, len(example.terms))
    return example._replace(terms=(*example.terms[:place], rng.choice(_SURNAMES) + given, *example.terms[place:]))


def word_pairs(source: str, target: str) -> list[tuple[str, int, int]]:
    """Words of the source, each with its span in the target: between two shared characters, or shared themselves."""
    anchors = [(-1, -1), *shared_positions(source, target)]
    found = []
    for index, (left, right) in enumerate(pairwise(anchors)):
        spans = [(left[0] + 1, right[0], left[1] + 1, right[1])]
        for end in anchors[index + 2 : index + 4]:
            if end[0] - right[0] == end[1] - right[1]:
                spans.append((right[0], end[0] + 1, right[1], end[1] + 1))
        for first, last, start, stop in spans:
            word, rendering = source[first:last], target[start:stop]
            if word.isalpha() and rendering.isalpha() and len(word) <= 4 and len(rendering) <= 2 * len(word) + 1:
                found += [(word, start, stop)] * (source.count(word) == 1)
    return found


def _add_glossary(examples: Sequence[Example], to_modern: bool, rng: random.Random) -> list[Example]:
    """Most renderings are not the pair's own: one that the model would have chosen anyway teaches it nothing."""
    between = [
        [RenderedWord(word, [(start, stop)]) for word, start, stop in word_pairs(source, target)]
        for source, target, _ in examples
    ]
    pool = [each.target[slice(*word.spans[0])] for each, words in zip(examples, between, strict=True) for word in words]
    varied = []
    for example, words in zip(examples, between, strict=True):
        if to_modern and rng.random() < DICTIONARY_SHARE:
            words = list(rendered_words(example.source, example.target))
        words = [each for each in words if set(each.word).isdisjoint("".join(example.terms))]
        varied.append(_with_entry(example, rng.choice(words), pool, rng) if words and pool else example)
    return varied


def _with_entry(example: Example, found: RenderedWord, pool: Sequence[str], rng: random.Random) -> Example:
    target, draw = example.target, rng.random()
    if draw < 0.25:
        rendering = target[slice(*found.spans[0])]
    elif draw < 0.6 and (others := glosses(found.word)):
        rendering = rng.choice(others)
    else:
        rendering = "".join(rng.choices(pool, k=rng.choice((1, 1, 2))))
    for start, stop in reversed(found.spans):
        target = target[:start] + rendering + target[stop:]
    return Example(example.source, target, (*example.terms, glossary_term(found.word, rendering)))


def vary(examples: Sequence[Example], reads_terms: bool, rng: random.Random, to_modern: bool = True) -> list[Example]:
    """One batch, with every kind of noise."""
    examples = [_vary_names(example, rng) if example.terms else example for example in examples]
    if reads_terms and rng.random() < GLOSSARY_SHARE:
        examples = _add_glossary(examples, to_modern, rng)
        return _add_glossary(examples, to_modern, rng) if rng.random() < 0.25 else examples
    if reads_terms and rng.random() < STRANGER_SHARE:
        pool = "".join(given_name(name) for example in examples for name in example.terms) or examples[0].source
        examples = [_add_stranger(example, pool, rng) for example in examples]
    noisy = add_noise([(source, target) for source, target, _ in examples], rng)
    # Foreign text in the place of a given name would part it from its term.
    return [
        Example(source, target, old.terms) if all(target.count(n) == old.target.count(n) for n in old.terms) else old
        for old, (source, target) in zip(examples, noisy, strict=True)
    ]


def _vary_names(example: Example, rng: random.Random) -> Example:
    draw = rng.random()
    if draw < WITHHELD_SHARE:
        return withhold_terms(example)
    example = _withhold_one(example, rng)
    return _rename(example, rng) if draw < WITHHELD_SHARE + RENAMED_SHARE else example
