"""The senses that a model is told of before it translates a sentence."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..text.terms import RENDERED_AS, sense_term
from .context import context
from .headwords import senses_of
from .lexicon import find_word
from .senses import Sense, equivalents
from .uses import Span, Use, name_offsets

# A wrong hint does as much harm as a right one does good.
_LEAST_CHANCE, _MOST_DOUBT = 0.8, 0.3
# The chance that an edition would give a note.
_LEAST_DIFFICULTY = 0.06
# How often the pairs must render a sense, or use a character, for a model to know it better than a hint does.
_WELL_TAUGHT, _COMMON_CHARACTER = 250, 300
_MOST_HINTS, _LONGEST_RENDERING = 4, 7
_NEVER_RENDERED = ("专名", "助", "叹", "连", "介", "数", "量")


class Hint(NamedTuple):
    span: Span
    sense: Sense

    @property
    def rendering(self) -> str:
        return _renderings(self.sense)[0]

    @property
    def term(self) -> str:
        return sense_term(self.sense.word, self.rendering)


def _renderings(sense: Sense) -> list[str]:
    words = (word for word in equivalents(sense.gloss) if word != sense.word)
    return [word for word in words if word.isalpha() and len(word) <= _LONGEST_RENDERING]


@cache
def _is_well_taught(sense: Sense) -> bool:
    renderings = word.renderings if (word := find_word(sense.word)) else ()
    return sum(each.count for each in renderings if each.text in equivalents(sense.gloss)) >= _WELL_TAUGHT


def _is_certain(use: Use) -> bool:
    """Whether it is surely a word here. A common character needs a cue too, as little else tells its senses apart."""
    cues = use.cues().values()
    # Two characters also meet by chance: the cue 以弘 stands in 以弘为将, where 弘 is a name.
    if any(end - start > 2 for start, end in cues):
        return True
    if use.doubt > _MOST_DOUBT:
        return False
    if cues or len(use.word) > 1:
        return True
    word = find_word(use.word)
    return word is None or word.uses < _COMMON_CHARACTER


def _worth(use: Use) -> float:
    sense, chance = use.ranked()[0]
    if chance < _LEAST_CHANCE or sense.word_class in _NEVER_RENDERED or not _renderings(sense):
        return 0
    if _is_well_taught(sense) or not _is_certain(use):
        return 0
    is_unusual = len(use.word) > 1 or sense != senses_of(use.word)[0]
    return context().difficulty(sense) * chance * (2 if is_unusual else 1)


def sense_hints(text: str, words: Sequence[Use], terms: Sequence[str] = ()) -> list[Hint]:
    """For the hardest of a folded sentence's `words`, in order. Names get none, nor do those of glossary `terms`."""
    worths = {use: worth for use in words if (worth := _worth(use)) >= _LEAST_DIFFICULTY}
    if not worths:
        return []
    in_names = name_offsets(text, words, [term for term in terms if RENDERED_AS not in term])
    in_glossary = "".join(term.partition(RENDERED_AS)[0] for term in terms if RENDERED_AS in term)
    hints: dict[str, Hint] = {}
    for use in sorted(worths, key=lambda use: -worths[use]):
        is_free = in_names.isdisjoint(range(*use.span)) and set(use.word).isdisjoint(in_glossary)
        if is_free and len(hints) < _MOST_HINTS:
            hints.setdefault(use.word, Hint(use.span, use.ranked()[0][0]))
    return sorted(hints.values())
