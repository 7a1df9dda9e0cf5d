"""Documents of any length through any backend, line for line."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from numbers import Integral
from typing import Any

from ..backends.base import Backend, Job
from ..backends.punctuator import insert_marks
from ..dates.tracking import DateTracker
from ..errors import InputError
from ..text.chunking import CHUNK_CHARACTERS, chunks
from ..text.languages import ANCIENT, MODERN, is_classical_pair, language_code
from ..text.names import NameTracker
from ..text.output_script import SCRIPTS
from ..text.reading import read_plain
from ..text.script import has_han
from .finishing import Finisher
from .masking import Masker
from .repairs import REPAIRS, Repair
from .results import TranslatedSentence
from .segmenting import ChineseSegmenter, LineSegmenter
from .sentence import Sentence

Line = list[TranslatedSentence]


def split_lines(text: str) -> list[str]:
    """Only a line feed, or CR LF, ends a line."""
    return re.split("\r?\n", text)


class Translator:
    """document → segments → backend → repairs → checks → results. It keeps no state between calls."""

    def __init__(self, backend: Backend, repairs: Sequence[Repair] = REPAIRS) -> None:
        self.backend, self._repairs = backend, repairs
        self.languages, self.directions = list(backend.traits.languages), list(backend.traits.directions)
        self.is_chinese = is_classical_pair(self.languages)
        self.can_punctuate = backend.traits.punctuator is not None
        self._masker = Masker(backend.traits.vocabulary)

    @cached_property
    def _punctuator(self) -> Any:
        return self.backend.traits.punctuator and self.backend.traits.punctuator()

    def target_language(self, to: str | None) -> str | None:
        if to is None:
            return self.directions[0] if self.directions else None
        if language_code(to) not in self.directions:
            known = f"translates into {' and '.join(self.directions)} only; choose that or another model"
            remedy = known if self.directions else "doesn't record its languages; give them with --languages"
            raise InputError(f"can't translate into {to!r}: the model {remedy}")
        return language_code(to)

    def punctuate_texts(self, texts: Iterable[str], interactive: bool = False) -> Iterator[str]:
        """Each text may have many lines."""
        if not self.can_punctuate:
            raise InputError("this model wasn't trained to punctuate; use the default one")
        for chunk in chunks(texts, 1 if interactive else self.backend.traits.chunk_lines):
            plains = list(map(read_plain, chunk))
            for plain, marks in zip(plains, self._punctuator.find_marks([each.text for each in plains]), strict=True):
                yield insert_marks(plain.raw, {plain.raw_mark(offset): mark for offset, mark in marks.items()})

    def translate_documents(
        self,
        documents: Iterable[Iterable[str]],
        to: str | None = None,
        year: int | str | None = None,
        dates: str = "resolve",
        script: str = "auto",
        beams: int | None = None,
        scored: bool = False,
        interactive: bool = False,
        on_progress: Callable[[int], Any] | None = None,
        source_stands: bool = True,
        checked: bool = True,
        wrapped: bool = False,
    ) -> Iterator[Line]:
        """Yield the sentences of each line of each document; none for a blank line.

        Dates, names and the script are followed within a document. Without `source_stands`, what the model didn't
        translate is left empty. With `wrapped`, hard-wrapped lines come as one.
        """
        for name, value, choices in (("dates", dates, ("resolve", "western", "keep")), ("script", script, SCRIPTS)):
            if value not in choices:
                raise InputError(f"{name} can't be {value!r}; choose from {', '.join(choices)}")
        if beams is not None and (not isinstance(beams, Integral) or int(beams) < 0):
            raise InputError(f"beams can't be {beams!r}; give a whole number of 1 or more")
        if wrapped and not self.is_chinese:
            raise InputError("only Chinese text can be read as wrapped; put each sentence on a line")
        job = Job(self.target_language(to), beams, scored, on_progress or (lambda count: None))
        finisher = Finisher(job.target, self._repairs, source_stands, checked, dates == "western")

        most_lines = 1 if interactive else self.backend.traits.chunk_lines
        waiting: list[list[Sentence]] = []
        size, any_text, any_chinese = 0, False, False
        for document in documents:
            segmenter = self._segmenter(job.target, year, dates, script, wrapped)
            for chunk in chunks(document, most_lines):
                any_text = any_text or any(line.strip() for line in chunk)
                any_chinese = any_chinese or any(map(has_han, chunk))
                waiting += segmenter.read(chunk)
                size += sum(map(len, chunk))
                if size >= CHUNK_CHARACTERS or len(waiting) >= most_lines:
                    yield from self._translate(waiting, job, finisher)
                    waiting, size = [], 0
        yield from self._translate(waiting, job, finisher)
        for step in job.when_done:
            step()
        if self.is_chinese and any_text and not any_chinese:
            warnings.warn("there is no Chinese in the text, so it comes back unchanged", stacklevel=2)

    def _segmenter(
        self, target: str | None, year: int | str | None, dates: str, script: str, wrapped: bool
    ) -> LineSegmenter:
        traits = self.backend.traits
        if not self.is_chinese:
            return LineSegmenter(traits.piece_scale)
        days = DateTracker(year)
        if target == ANCIENT:
            return ChineseSegmenter(MODERN, self._masker, script, traits.piece_scale, wrapped)
        return ChineseSegmenter(
            ANCIENT,
            self._masker,
            script,
            traits.piece_scale,
            wrapped,
            self._punctuator,
            None if dates == "keep" else days,
            NameTracker() if traits.reads_terms else None,
        )

    def _translate(self, lines: list[list[Sentence]], job: Job, finisher: Finisher) -> Iterator[Line]:
        segments = [segment for line in lines for sentence in line for segment in sentence.segments()]
        hypotheses = iter(self.backend.translate(segments, job) if segments else ())
        for line in lines:
            yield [finisher.finish(sentence, hypotheses) for sentence in line]
