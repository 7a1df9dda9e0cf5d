"""Visitors' translations, made one at a time in the background. One that is no longer wanted stops."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple, TypeVar

from ..library.memory import Memory
from ..reports.reading import Reading
from ..text.languages import ANCIENT, MODERN
from ..translation.glossary import Glossary
from ..translation.options import Options
from ..translation.translator import Translator, split_lines

_SENTENCES_IN_A_STEP, _JOBS_KEPT = 24, 50
_Result = TypeVar("_Result")


class Asked(NamedTuple):
    """`punctuate` is off for a text whose marks the visitor has just corrected."""

    text: str
    to: str | None
    year: str | None
    punctuate: bool = True


class _Unwanted(Exception):
    pass


class Job:
    """`reading` grows until `future` is done."""

    def __init__(self, asked: Asked, reading: Reading) -> None:
        self.asked, self.reading, self.sentences_done, self.is_wanted = asked, reading, 0, True
        self.future: Future[None]

    def advance(self, sentences: int = 0) -> None:
        if not self.is_wanted:
            raise _Unwanted
        self.sentences_done += sentences


class Model:
    """The tokenizer and the cores serve one request at a time; the others wait their turn."""

    def __init__(self, translator: Translator, memory: Memory | None, glossary: Glossary | None) -> None:
        self.translator, self.memory, self._glossary = translator, memory, glossary
        self._worker = ThreadPoolExecutor(1)
        self._finished: deque[Job] = deque(maxlen=_JOBS_KEPT)

    def finished(self, asked: Asked) -> Job | None:
        """A recent result, so that a reload needn't pay a server for it again."""
        return next((job for job in self._finished.copy() if job.asked == asked), None)

    def in_turn(self, work: Callable[[], _Result]) -> _Result:
        return self._worker.submit(work).result()

    def start(self, asked: Asked) -> Job:
        languages = self.translator.language_pair(asked.to)
        job = Job(asked, Reading(languages, asked.year if languages[0] == ANCIENT else None))
        job.future = self._worker.submit(self._translate, job)
        return job

    def _translate(self, job: Job) -> None:
        asked, languages = job.asked, job.reading.languages
        options = Options(asked.to, asked.year, "western", as_records=True, step=_SENTENCES_IN_A_STEP)
        options = replace(options, punctuate=asked.punctuate, on_progress=job.advance)
        if languages == (ANCIENT, MODERN):  # The memory and the glossary were given for a classical source.
            options = replace(options, memory=self.memory, notes=True)
        if languages[1] != ANCIENT:
            options = replace(options, glossary=self._glossary)
        job.advance()
        for line in self.translator.translate_documents([split_lines(asked.text)], options):
            job.advance()
            job.reading.add(line)
        self._finished.appendleft(job)
