"""The senses that a model is told of before it translates a sentence."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ..text.terms import RENDERED_AS
from .context import context
from .headwords import senses_of
from .lexicon import find_word
from .senses import Sense, equivalents
from .uses import Span, Use, name_offsets, words_in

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


def _renderings(sense: Sense) -> list[str]:
    words = (word for word in equivalents(sense.gloss) if word != sense.word)
    return [word for word in words if word.isalpha() and len(word) <= _LONGEST_RENDERING]


@cache
def _is_well_taught(sense: Sense) -> bool:
    renderings = word.renderings if (word := find_word(sense.word)) else ()
    return sum(each.count for each in renderings if each.text in equivalents(sense.gloss)) >= _WELL_TAUGHT


def _is_plain(use: Use) -> bool:
    """Whether it is surely a word here, and no common character, whose senses only a cue tells apart."""
    is_common = len(use.word) == 1 and (word := find_word(use.word)) and word.uses >= _COMMON_CHARACTER
    # Two characters also meet by chance: the cue 以弘 stands in 以弘为将, where 弘 is a name.
    has_long_cue = any(end - start > 2 for start, end in use.cues().values())
    return has_long_cue or (use.doubt <= _MOST_DOUBT and (bool(use.cues()) or not is_common))


def _worth(use: Use) -> float:
    sense, chance = use.ranked()[0]
    if chance < _LEAST_CHANCE or sense.word_class in _NEVER_RENDERED or not _renderings(sense):
        return 0
    if _is_well_taught(sense) or not _is_plain(use):
        return 0
    is_unusual = len(use.word) > 1 or sense != senses_of(use.word)[0]
    return context().difficulty(sense) * chance * (2 if is_unusual else 1)


def sense_hints(text: str, terms: Iterable[str] = ()) -> list[Hint]:
    """For the hardest words of a folded sentence, in order. Names get none, nor do the words of glossary `terms`."""
    parts = [term.partition(RENDERED_AS) for term in terms]
    names, rendered = ([word for word, sign, _ in parts if bool(sign) == wanted] for wanted in (False, True))
    words = words_in(text)
    in_names, worths = name_offsets(text, words, names), {use: _worth(use) for use in words}
    hints: dict[str, Hint] = {}
    for use in sorted(words, key=lambda use: -worths[use]):
        is_free = in_names.isdisjoint(range(*use.span)) and set(use.word).isdisjoint("".join(rendered))
        if worths[use] >= _LEAST_DIFFICULTY and is_free and len(hints) < _MOST_HINTS:
            hints.setdefault(use.word, Hint(use.span, use.ranked()[0][0]))
    return sorted(hints.values())
