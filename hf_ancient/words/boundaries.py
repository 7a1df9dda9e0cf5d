"""Whether a word stands at a place in a classical text, or only its characters do."""

from functools import cached_property

from ..text.script import has_han
from .headwords import headwords, senses_of
from .lexicon import find_word
from .names import NameTracker, likely_names
from .senses import Sense, gloss_letters
from .surnames import COMPOUND
from .uses import Span, Use, uses_at, words_in

# As `Use.doubt` has them: a character is more likely than not to be part of something longer, or surely is.
_BOUND, _SURELY_BOUND = 0.5, 0.8
# In log odds.
_PROBABLE_NAME, _SURE_NAME = -1, 0
_FIRM_COHESION, _POSSIBLE_SENSE = 0.8, 0.1
# These are words of their own after a state or a number, as in 赵王 and 三年.
_HEADS = "王公侯帝君军兵师人国年月日"
_VERBAL, _TAKING_OBJECTS = ("动", "短语"), ("动", "介")


class Boundaries:
    """`text` is folded."""

    def __init__(self, text: str) -> None:
        self._text = text

    def is_chance(self, start: int, end: int, rendering: str) -> bool:
        """Whether the word that is to have this rendering isn't there. Never so of one that the dictionary lacks."""
        if self._text[start:end] not in headwords():
            return False
        (use,) = uses_at(self._text, [(start, end)])
        meaning = gloss_letters(rendering if has_han(rendering) else _sense(use).gloss) - set(use.word)
        rivals = [each for each in self._longer_words if each.span != use.span and _overlap(each.span, use.span)]
        if self._is_in_name(use) or any(_displaces(rival, use, meaning) for rival in rivals):
            return True
        if len(use.word) > 1:
            return self._is_parted(use)
        # 仁 still means 仁爱 in 仁义, but 下 doesn't mean 攻克 in 天下.
        return not rivals and self._is_in_compound(use) and bool(meaning) and meaning.isdisjoint(_possible_glosses(use))

    @cached_property
    def _longer_words(self) -> list[Use]:
        return [use for use in words_in(self._text) if len(use.word) > 1]

    @cached_property
    def _names(self) -> list[tuple[Span, float]]:
        """With their log odds."""
        found = []
        for each in likely_names(self._text):
            name, odds = each.surname + each.given, NameTracker().odds(each.features)
            # 阴气 only looks like one.
            if each.given[0] not in _HEADS and (
                odds > _SURE_NAME or not _cohesion(name[:2]) or each.surname in COMPOUND
            ):
                found.append(((each.offset, each.offset + len(name)), odds))
        return found

    def _is_in_name(self, use: Use) -> bool:
        names = [odds for span, odds in self._names if _overlap(span, use.span) and not _holds(use.span, span)]
        if len(use.word) == 1:
            return any(use.doubt > (_BOUND if odds > _PROBABLE_NAME else _SURELY_BOUND) for odds in names)
        if use.word in COMPOUND:
            return any(span[0] == use.span[0] for span, _ in self._names)
        return _sense(use).word_class != "专名" and any(odds > _SURE_NAME for odds in names)

    def _is_in_compound(self, use: Use) -> bool:
        """The dictionary leaves out words that are still current, such as 天下, but the lexicon has them."""
        pairs = (self._text[at : at + 2] for at in (use.span[0] - 1, use.span[0]) if at >= 0)
        compounds = (pair for pair in pairs if len(pair) == 2 and pair[1] not in _HEADS)
        return use.doubt > _SURELY_BOUND and any(_cohesion(pair) >= _FIRM_COHESION for pair in compounds)

    def _is_parted(self, use: Use) -> bool:
        """A cue makes a verb of a noun's first or last character, and ties it to what is outside: 以女妻子贡."""
        if use.cues() or _sense(use).word_class in (*_VERBAL, "专名"):
            return False
        start, end = use.span
        for edge in uses_at(self._text, [(at, at + 1) for at in (start, end - 1) if self._text[at] in headwords()]):
            senses = senses_of(edge.word)
            # Two characters also meet by chance, so a short cue counts only for a preposition's object: 其行在此.
            is_preposition = any(sense.word_class == "介" for sense in senses)
            for index, cue in edge.cues().items():
                is_clear = cue[1] - cue[0] > 2 or (is_preposition and cue[1] > end)
                is_across = not _holds(cue, use.span) and not _holds(use.span, cue)
                if is_clear and is_across and senses[index].word_class in _TAKING_OBJECTS:
                    return True
        return False


def _sense(use: Use) -> Sense:
    return use.ranked()[0][0]


def _possible_glosses(use: Use) -> str:
    return "".join(sense.gloss for sense, chance in use.ranked() if chance > _POSSIBLE_SENSE)


def _cohesion(word: str) -> float:
    return entry.cohesion if (entry := find_word(word)) else 0


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _displaces(rival: Use, use: Use, meaning: frozenset[str]) -> bool:
    """`rival` is the word chosen where `use` overlaps it. `meaning` has the letters of the user's rendering."""
    own, whole = _sense(use), _sense(rival)
    if not _holds(rival.span, use.span):
        return own.word_class != "专名" and _cohesion(rival.word) >= _cohesion(use.word)
    # The parts of 入朝 and 不仁 are words too, and so are the 将军 of 大将军 and the 长沙 of 长沙王.
    is_head_or_name = len(use.word) > 1 and (rival.span[1] == use.span[1] or own.word_class == "专名")
    if whole.word_class in _VERBAL or rival.word == f"不{use.word}" or is_head_or_name:
        return False
    if whole.word_class == "专名":
        return True
    # So is the 师 of 王师 if it is to mean 军队, but not the 色 of 颜色 if it is to mean 物质现象.
    alike = (sense for sense in senses_of(rival.word) if sense.word_class == whole.word_class)
    glosses = "".join(sense.gloss for sense in alike).replace(rival.word, "")
    keeps_sense = use.word in glosses or not (gloss_letters(own.gloss) - set(rival.word)).isdisjoint(glosses)
    return bool(meaning) and meaning.isdisjoint(glosses + _possible_glosses(use) if keeps_sense else glosses)
