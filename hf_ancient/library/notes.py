"""The words of a sentence that would mislead a modern reader, each with its sense there and its reading.

No translation is consulted, as that is what the reader checks with them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..text.script import fold, has_han
from ..words.context import context
from ..words.headwords import senses_of
from ..words.readings import is_hard, is_uncommon, is_unexpected, readings
from ..words.senses import Sense, equivalents
from ..words.uses import Use, leading, name_offsets, words_in
from .close_reading import read_closely
from .keys import one_form
from .senses import in_gloss

# The chance that an edition would give a note: to any sense, to one still current, to a name. Set on the dev poems.
LEAST_DIFFICULTY, _STILL_NOTED, _ALLUSION = 0.07, 0.2, 0.3
_SURELY_KEPT = 0.6
# Of a word's many rare senses, one often comes first by accident.
_COMMON_SENSES, _SURE = 3, 0.9


@dataclass(frozen=True)
class Note:
    """
    Attributes:
        span: Where `word` stands in the source.
        reading: Pinyin, a syllable for each character.
        sense: "" where only the reading is hard, as in a name.
        from_edition: `sense` is the note of the memory's edition.
    """

    word: str
    span: tuple[int, int]
    reading: str
    sense: str
    from_edition: bool = False

    def __str__(self) -> str:
        head = " ".join(filter(None, (self.word, self.reading)))
        return f"{head}：{self.sense}" if self.sense else head


def find_notes(source: str, glosses: Mapping[str, str] = {}, names: Sequence[str] = ()) -> list[Note]:
    """In order. `glosses` are an edition's, by the words' keys, and `names` are those that the source may shorten."""
    text, taken, notes = fold(source), set[int](), dict[str, Note]()
    words = read_closely(text, words_in(text))
    ours = _from_dictionary(source, words, name_offsets(text, words, names))
    for note in [*_from_edition(source, glosses, words), *ours, *_readings_only(source, words)]:
        if taken.isdisjoint(range(*note.span)):
            taken.update(range(*note.span))
            notes.setdefault(str(note), note)
    return sorted(notes.values(), key=lambda note: note.span)


def _from_edition(source: str, glosses: Mapping[str, str], words: Sequence[Use]) -> Iterator[Note]:
    text = one_form(source)
    for word in sorted(glosses, key=len):
        if (start := text.find(word)) >= 0:
            end = start + len(word)
            reading = _glossed_reading(fold(source[start:end]), glosses[word]) or _reading(source, start, end, words)
            yield Note(source[start:end], (start, end), reading, glosses[word], from_edition=True)


def _glossed_reading(word: str, gloss: str) -> str:
    """That of the sense which an edition's gloss gives, or ""."""
    fits = [(len(in_gloss(fold(gloss)).match(sense)), sense.reading) for sense in senses_of(word)]
    size, reading = max(fits, key=lambda fit: fit[0], default=(0, ""))
    return reading if size else ""


def _reading(source: str, start: int, end: int, words: Sequence[Use]) -> str:
    """By the senses that its words have here; "" if a character has no reading."""
    if not (usual := readings(source[start:end])):
        return ""
    syllables = dict(enumerate(usual[0].split(), start))
    for use in words:
        if start <= use.span[0] and use.span[1] <= end:
            syllables.update(enumerate(use.ranked()[0][0].reading.split(), use.span[0]))
    return " ".join(syllables.values())


def _from_dictionary(source: str, words: Sequence[Use], in_names: set[int]) -> Iterator[Note]:
    for use in words:
        ranked, chances = zip(*use.ranked(), strict=True)
        senses = ranked[: leading(chances)]
        if senses and _misleads(use, senses[0], chances[0], in_names.issuperset(range(*use.span))):
            yield Note(source[slice(*use.span)], use.span, senses[0].reading, _wording(senses))


def _misleads(use: Use, sense: Sense, chance: float, is_in_name: bool) -> bool:
    syllables, is_character = sense.reading.split(), len(use.word) == 1
    if sense.word_class == "专名":
        # 长卿 is 司马相如, but not in 刘长卿.
        is_allusion = not is_in_name and context().difficulty(sense) * chance >= _ALLUSION
        return not is_character and (is_allusion or any(map(is_hard, use.word, syllables)))
    if is_in_name:
        return not is_character and any(map(is_unexpected, use.word, syllables))
    if is_character and use.doubt > _SURELY_KEPT and not use.cues():
        return False
    if sense not in senses_of(use.word)[:_COMMON_SENSES] and chance < _SURE and not use.cues():
        return False
    if sense.kind.endswith("”") or any(map(is_uncommon, use.word)):
        return True
    # A guess at a common word's sense is worth less than silence.
    difficulty = context().difficulty(sense) * chance
    # 遣 as 派遣 still means what it did.
    is_current = is_character and any(use.word in each for each in equivalents(sense.gloss))
    if is_current and sense == senses_of(use.word)[0]:
        return False
    if any(map(is_unexpected, use.word, syllables)):
        return not is_character or difficulty >= LEAST_DIFFICULTY / 4
    if is_current:
        return difficulty >= _STILL_NOTED
    return difficulty >= LEAST_DIFFICULTY or sense.kind == "古今异义"


def _wording(senses: Sequence[Sense]) -> str:
    if len(senses) == 1:
        return _gloss(senses[0])
    first, second = senses
    if (_brief(first), first.reading) == (_brief(second), second.reading):
        return _brief(first)
    reading = "" if second.reading == first.reading else f"（{second.reading}）"
    return f"可能是“{_brief(first)}”，也可能是“{_brief(second)}”{reading}"


def _gloss(sense: Sense) -> str:
    """Notes are parted by ；, so an explanation goes in brackets."""
    words, _, explanation = sense.gloss.partition("；")
    borrowed = f"{sense.kind}，" if sense.kind.endswith("”") else ""
    if explanation and words == sense.word:
        words, explanation = explanation.replace("；", "，"), ""
    return borrowed + (f"{words}（{explanation.replace('；', '，')}）" if explanation else words)


def _brief(sense: Sense) -> str:
    return sense.gloss.partition("；")[0].removeprefix("（").removesuffix("）")


def _readings_only(source: str, words: Sequence[Use]) -> Iterator[Note]:
    """For the uncommon characters that get no other note, as in names."""
    in_words = {at for use in words if len(use.word) > 1 for at in range(*use.span)}
    for at, character in enumerate(source):
        is_wanted = has_han(character) and is_uncommon(character) and at not in in_words
        if is_wanted and (reading := _reading(source, at, at + 1, words)):
            yield Note(character, (at, at + 1), reading, "")
