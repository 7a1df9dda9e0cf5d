"""What translations and notes show of the sense that each word has, without anyone labelling it."""

import json
import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hf_ancient.library.edition_notes import parse_notes
from hf_ancient.library.senses import Place, Rendered, in_gloss
from hf_ancient.text.script import fold
from hf_ancient.words.headwords import senses_of
from hf_ancient.words.senses import Sense, equivalents, gloss_letters
from hf_ancient.words.surnames import COMMON
from hf_ancient.words.uses import Span, cued

# How much likelier a sense is for what stands at the word's place.
WHOLE_GLOSS, ONE_CHARACTER, PART_OF_GLOSS, UNTRANSLATED, ABSENT, CUE = 40.0, 10.0, 2.5, 1.0, 0.4, 30.0


class Label(NamedTuple):
    """
    Attributes:
        senses: The likelihood of each of the word's senses.
        doubt: That of `Use.doubt` coming true, against 1 for its not doing so.
        weight: How much the senses count.
    """

    span: Span
    senses: list[float]
    doubt: float
    weight: float


class Annotated(NamedTuple):
    """A folded text, and the gloss of each word that has a note."""

    text: str
    notes: dict[str, str]


def _likelihood(sense: Sense, place: Place) -> float:
    if sense.word_class == "专名" and sense.word in place.text:
        return PART_OF_GLOSS
    # A longer word that is left as it stands shows little: translators leave 妻子 for wife and children too.
    if (found := place.match(sense)) and not (len(sense.word) > 1 and found in sense.word and sense.word in place.text):
        return WHOLE_GLOSS if len(found) > 1 else ONE_CHARACTER
    if not gloss_letters(sense.gloss).isdisjoint(place.text):
        return PART_OF_GLOSS
    return ABSENT if equivalents(sense.gloss) else UNTRANSLATED


def _likelihoods(text: str, span: Span, place: Place) -> tuple[list[float], bool]:
    """Also whether a cue stands there."""
    likelihoods = [_likelihood(sense, place) for sense in senses_of(text[slice(*span)])]
    for index in (cues := cued(text, *span)):
        likelihoods[index] *= CUE
    return likelihoods, bool(cues)


def _is_kept(pair: Rendered, translation: str, at: int) -> bool:
    """Copied with a neighbour, or given a surname."""
    if (place := pair.copies.get(at)) is None:
        return False
    beside = (step for step in (-1, 1) if pair.copies.get(at + step) == place + step)
    return any(translation[place + step].isalpha() for step in beside) or (
        place > 0 and translation[place - 1] in COMMON
    )


def _chance_meeting(pair: Rendered, word: str, span: Span, place: Place, best: float) -> float:
    """The likelihood that a longer word's characters are separate words here."""
    if best >= WHOLE_GLOSS or word in place.text:
        return 0.05
    own = "".join(sense.gloss for sense in senses_of(word))
    parts = (pair.place(at, at + 1).match(sense) for at in range(*span) for sense in senses_of(word[at - span[0]]))
    is_rendered_singly = any(part and part[-1] not in own and part[0] not in own for part in parts)
    return (4.0 if is_rendered_singly else 1.3) / (3.0 if best > UNTRANSLATED else 1.0)


def from_translation(source: str, translation: str, spans: Sequence[Span]) -> Iterator[Label]:
    pair = Rendered(source, translation)
    for span in spans:
        word, place = source[slice(*span)], pair.place(*span)
        senses, has_cue = _likelihoods(source, span, place)
        if len(word) > 1:
            doubt = _chance_meeting(pair, word, span, place, max(senses))
            yield Label(span, senses, doubt, 1 / max(1, doubt))
        elif _is_kept(pair, translation, span[0]) and (has_cue or max(senses) < WHOLE_GLOSS):
            yield Label(span, senses, 100.0, 1.0 if has_cue else 0.3)
        else:
            yield Label(span, senses, 0.01, 1.0)


def from_notes(work: Annotated) -> Iterator[Label]:
    """Of the words that stand once in the text, as a note doesn't say which place it means."""
    for word, gloss in work.notes.items():
        if senses_of(word) and work.text.count(word) == 1:
            span = work.text.index(word), work.text.index(word) + len(word)
            yield Label(span, _likelihoods(work.text, span, in_gloss(gloss))[0], 0.01, 2.0)


def editions(path: Path) -> Iterator[Annotated]:
    for work in map(json.loads, lzma.decompress(path.read_bytes()).splitlines()):
        if notes := dict(parse_notes(fold("\n".join(work["notes"])))):
            yield Annotated(fold(work["ancient"]), notes)
