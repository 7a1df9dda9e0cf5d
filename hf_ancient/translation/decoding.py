"""Asking the backend for whatever the memory and the classics didn't have."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..backends.base import Backend, Job
from ..engine.running import Hypothesis
from .glossary import Glossary
from .masking import Masker
from .sentence import Attempt, Piece, Sentence

# A sentence's number, and that of its piece.
_Place = tuple[int, int]


def attempts_for(
    sentences: Sequence[Sentence], backend: Backend, job: Job, glossary: Glossary | None, masker: Masker
) -> list[list[Attempt]]:
    """One for each piece of each sentence. A piece whose glossary terms came out wrong is asked for again."""

    def ask(pieces: dict[_Place, Piece], job: Job) -> dict[_Place, Attempt]:
        segments = [sentences[number].segment(index, piece) for (number, index), piece in pieces.items()]
        found = backend.translate(segments, job) if segments else []
        return dict(zip(pieces, map(Attempt, pieces.values(), found), strict=True))

    pieces = {
        (number, index): glossary.attached(piece, masker) if glossary and piece.masked else piece
        for number, sentence in enumerate(sentences)
        for index, piece in enumerate(sentence.pieces)
    }
    attempts = {place: Attempt(piece, Hypothesis(piece.published or "")) for place, piece in pieces.items()}
    asked = ask({place: piece for place, piece in pieces.items() if piece.masked and piece.published is None}, job)
    attempts |= asked
    if glossary:
        faults = partial(_faults, glossary)
        failed = [place for place, each in asked.items() if each.piece.glossary_terms and any(faults(each))]
        again = {place: glossary.substituted(asked[place].piece, masker) for place in failed}
        for place, second in ask(again, replace(job, on_progress=lambda count: None)).items():
            attempts[place] = min(attempts[place], second, key=faults)
    return [[attempts[number, index] for index in range(len(each.pieces))] for number, each in enumerate(sentences)]


def _faults(glossary: Glossary, attempt: Attempt) -> tuple[int, int, int]:
    return glossary.faults(attempt.piece, attempt.hypothesis.text)
