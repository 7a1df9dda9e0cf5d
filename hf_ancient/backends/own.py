"""This project's own architectures."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..text.languages import MODERN, is_classical_pair
from ..text.loops import has_loop
from ..text.terms import with_terms
from .base import Hypothesis, Job, Segment, Traits
from .decoding import generate
from .punctuator import Punctuator
from .surnames import drop_guessed_surnames

# Tried in turn. Banning repeated n-grams would end every loop, but also alter names and numbers that recur.
_SECOND_TRIES: tuple[dict[str, Any], ...] = (
    {"repetition_penalty": 1.5},
    {"repetition_penalty": 2.0, "length_penalty": 1.0, "encoder_repetition_penalty": 1.0},
)


class OwnBackend:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer
        config = model.config
        self._is_chinese = is_classical_pair(config.languages)
        self.traits = Traits(
            config.languages,
            config.directions,
            vocabulary=tokenizer.get_vocab() if self._is_chinese else (),
            reads_terms=bool(config.term_token_ids),
            punctuator=partial(Punctuator, model, tokenizer) if config.punctuation_marks else None,
        )

    def translate(self, segments: Sequence[Segment], job: Job) -> list[Hypothesis]:
        inputs = [with_terms(segment.text, segment.terms if self.traits.reads_terms else ()) for segment in segments]
        sentences = {text: segment.text for text, segment in zip(inputs, segments, strict=True)}
        options = self.model.direction_options(job.target) | ({"num_beams": job.beams} if job.beams else {})
        search: Any = partial(generate, self.model, self.tokenizer, scored=job.scored, **options)
        found = dict(zip(sentences, search(list(sentences), on_progress=job.on_progress), strict=True))
        for penalties in _SECOND_TRIES if self._is_chinese else ():
            # Cutting a loop short would lose the rest of the sentence.
            looping = [text for text, sentence in sentences.items() if has_loop(sentence, found[text].text)]
            again = zip(looping, search(looping, **penalties), strict=True)
            found.update((text, second) for text, second in again if not has_loop(sentences[text], second.text))
        if self._is_chinese and job.target == MODERN and not self.traits.reads_terms:
            mended = drop_guessed_surnames(self.model, self.tokenizer, list(found), list(found.values()))
            found = dict(zip(found, mended, strict=True))
        return [found[text] for text in inputs]
