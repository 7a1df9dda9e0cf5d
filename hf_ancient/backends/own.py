"""This project's own architectures."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..engine.card import SHIPPED_MODEL
from ..engine.punctuator import Punctuator
from ..engine.running import Engine, Hypothesis
from ..engine.search import Search
from ..library.close_reading import read_closely
from ..text.languages import MODERN, is_classical_pair
from ..text.loops import has_loop
from ..text.script import fold
from ..text.terms import with_terms
from ..words.hints import sense_hints
from ..words.strangers import strangers
from ..words.uses import words_in
from .base import Job, Segment, Traits

if TYPE_CHECKING:
    from .loading import Checkpoint

# Tried in turn. Banning repeated n-grams would end every loop, but also alter names and numbers that recur.
_SECOND_TRIES = (
    {"repetition_penalty": 1.5},
    {"repetition_penalty": 2.0, "length_penalty": 1.0, "encoder_repetition_penalty": 1.0},
)
_MOST_BANNED = 12


class OwnBackend:
    def __init__(self, engine: Engine, checkpoint: Callable[[], "Checkpoint"], place: Path) -> None:
        """`checkpoint` gives the same model in torch, for the few things that need it."""
        self.engine, self.checkpoint = engine, cache(checkpoint)
        card = engine.card
        self._is_chinese = is_classical_pair(card.languages)
        self.traits = Traits(
            card.languages,
            card.directions,
            vocabulary=engine.tokenizer.get_vocab() if self._is_chinese else (),
            reads_terms=bool(card.term_token_ids),
            is_default=place.resolve() == SHIPPED_MODEL.resolve(),
            punctuator=partial(Punctuator, engine) if card.punctuation_marks else None,
        )
        self._characters = frozenset(self.traits.vocabulary)

    def translate(self, segments: Sequence[Segment], job: Job) -> list[Hypothesis]:
        inputs = [self._input(segment, job) for segment in segments]
        sentences = {text: segment.text for text, segment in zip(inputs, segments, strict=True)}
        found = dict(zip(sentences, self._search(list(sentences), job, {}), strict=True))
        looping = list(sentences)
        for penalties in _SECOND_TRIES if self._is_chinese else ():
            # Cutting a loop short would lose the rest of the sentence.
            looping = [text for text in looping if has_loop(sentences[text], found[text].text)]
            again = zip(
                looping, self._search(looping, replace(job, on_progress=lambda count: None), penalties), strict=True
            )
            found.update((text, second) for text, second in again if not has_loop(sentences[text], second.text))
        if self._is_chinese and job.target == MODERN and not self.traits.reads_terms:
            from .surnames import drop_guessed_surnames

            mended = drop_guessed_surnames(*self.checkpoint(), list(found), list(found.values()))
            found = dict(zip(found, mended, strict=True))
        hypotheses = [found[text] for text in inputs]
        if self._is_chinese and job.target == MODERN:
            search = self.engine.card.search(self._options(job, {}))
            return [self._without_strangers(*each, search) for each in zip(inputs, segments, hypotheses, strict=True)]
        return hypotheses

    def _input(self, segment: Segment, job: Job) -> str:
        terms = list(segment.terms) if self.traits.reads_terms else []
        if self.engine.card.reads_senses and job.target == MODERN:
            # The model would write a rendering that it has no tokens for as bytes, and badly.
            hints = sense_hints(segment.text, read_closely(segment.text, words_in(segment.text)), terms)
            terms += [hint.term for hint in hints if self._characters.issuperset(hint.rendering)]
        return with_terms(segment.text, terms)

    def _without_strangers(self, text: str, segment: Segment, first: Hypothesis, search: Search | None) -> Hypothesis:
        """Search again, barring each person whom the text doesn't name."""
        source, before = fold(with_terms(segment.text, segment.terms)), fold(" ".join(segment.before))
        best, banned = first, list[str]()
        while search and (names := strangers(source, best.text, before)):
            if len(banned) >= _MOST_BANNED:
                return first._replace(others=(), failure="name")
            # A model that goes on from 赵王 to 赵胜 has many more to try, so the surname itself is barred.
            banned += [name[0] if banned and name[0] not in before + source else name for name in names]
            (best,) = self.engine.translate([text], search, banned=banned)
        return best._replace(others=tuple(other for other in best.others if not strangers(source, other.text, before)))

    def _options(self, job: Job, penalties: dict[str, float]) -> dict[str, Any]:
        beams = {"num_beams": int(job.beams)} if job.beams else {}
        return self.engine.card.direction_options(str(job.target)) | penalties | beams

    def _search(self, texts: list[str], job: Job, penalties: dict[str, float]) -> list[Hypothesis]:
        options = self._options(job, penalties)
        if search := self.engine.card.search(options):
            return self.engine.translate(texts, search, job.on_progress)
        from .decoding import generate

        return generate(*self.checkpoint(), texts, job.scored, job.on_progress, **options)
