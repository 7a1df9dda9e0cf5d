"""Documents of any length through any backend, line for line."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..backends.base import Backend, Job
from ..engine.punctuator import insert_marks
from ..errors import InputError
from ..text.chunking import CHUNK_CHARACTERS, chunks
from ..text.languages import ANCIENT, ENGLISH, MODERN, is_classical_pair, language_code
from ..text.reading import read_plain
from ..text.script import has_han
from .aids import Aids, open_aids
from .decoding import attempts_for
from .english import with_spaces
from .finishing import Finisher
from .masking import Masker
from .options import DEFAULTS, Options
from .repairs import REPAIRS, Repair
from .results import TranslatedSentence
from .segmenting import ChineseSegmenter, LineSegmenter
from .sentence import Sentence

Line = list[TranslatedSentence]


def split_lines(text: str) -> list[str]:
    """Only a line feed, or CR LF, ends a line."""
    return re.split("\r?\n", text)


class Translator:
    """document → sentences → memory, classics or backend → repairs → checks → notes. It keeps no state."""

    def __init__(self, backend: Backend, repairs: Sequence[Repair] = REPAIRS) -> None:
        self.backend, self._repairs = backend, repairs
        self.languages, self.directions = list(backend.traits.languages), list(backend.traits.directions)
        self.is_chinese = is_classical_pair(self.languages)
        self.can_punctuate = backend.traits.punctuator is not None
        self._masker = Masker(backend.traits.vocabulary)

    def target_language(self, to: str | None) -> str | None:
        if to is None:
            return self.directions[0] if self.directions else None
        if language_code(to) not in self.directions:
            known = f"translates into {' and '.join(self.directions)} only; choose that or another model"
            remedy = known if self.directions else "doesn't record its languages; give them with --languages"
            raise InputError(f"can't translate into {to!r}: the model {remedy}")
        return language_code(to)

    def language_pair(self, to: str | None) -> tuple[str, str]:
        """The source's and the target's codes; "" where the model doesn't say."""
        target = self.target_language(to) or ""
        return next((code for code in self.languages if code != target), ""), target

    def _reads_chinese(self, to: str | None) -> bool:
        """Whether the source gets the handling of Chinese, as it does on its way to English through a chat model."""
        return self.is_chinese or (self.can_punctuate and self.language_pair(to) == (ANCIENT, ENGLISH))

    def punctuate_texts(self, texts: Iterable[str], interactive: bool = False) -> Iterator[str]:
        """Each text may have many lines."""
        if not self.backend.traits.punctuator:
            raise InputError("this model wasn't trained to punctuate; use the default one")
        punctuator = self.backend.traits.punctuator()
        for chunk in chunks(texts, 1 if interactive else self.backend.traits.chunk_lines):
            plains = [read_plain(text, punctuator.pause_chances) for text in chunk]
            for plain, marks in zip(plains, punctuator.find_marks([each.text for each in plains]), strict=True):
                yield insert_marks(plain.raw, {plain.raw_mark(offset): mark for offset, mark in marks.items()})

    def translate_documents(self, documents: Iterable[Iterable[str]], options: Options = DEFAULTS) -> Iterator[Line]:
        """Yield the sentences of each line of each document; none for a blank line.

        Lines that a sentence runs across come as one. Dates, names and the script are followed within a document.
        """
        if options.wrapped and not self._reads_chinese(options.to):
            raise InputError("only Chinese text can be read as wrapped; put each sentence on a line")
        job = Job(self.target_language(options.to), options.beams, options.as_records, options.on_progress)
        finisher = Finisher(job.target, self._repairs, options)
        aids = open_aids(job.target, self.is_chinese, self.backend.traits.is_default, options)
        if aids.glossary and self._reads_chinese(job.target) and job.target != ANCIENT:
            aids = replace(aids, glossary=aids.glossary.for_classical())

        most_lines = 1 if options.interactive else self.backend.traits.chunk_lines
        waiting: list[list[Sentence]] = []
        size, any_text, any_chinese = 0, False, False
        for document in documents:
            segmenter = self._segmenter(job.target, options, aids)
            for chunk in chunks(document, most_lines):
                any_text = any_text or any(line.strip() for line in chunk)
                any_chinese = any_chinese or any(map(has_han, chunk))
                waiting += segmenter.read(chunk)
                size += sum(map(len, chunk))
                if size >= CHUNK_CHARACTERS or len(waiting) >= most_lines:
                    yield from self._translate(waiting, job, finisher, aids)
                    waiting, size = [], 0
        yield from self._translate(waiting, job, finisher, aids)
        if options.when_done is None:
            for action in job.when_done:
                action()
        else:
            options.when_done.extend(job.when_done)
        if self.is_chinese and any_text and not any_chinese:
            warnings.warn("there is no Chinese in the text, so it comes back unchanged", stacklevel=2)

    def _segmenter(self, target: str | None, options: Options, aids: Aids) -> LineSegmenter:
        traits = self.backend.traits
        if not self._reads_chinese(target):
            return LineSegmenter(traits.piece_scale)
        language = MODERN if target == ANCIENT else ANCIENT
        return ChineseSegmenter(language, traits, self._masker, options, aids)

    def _translate(self, lines: list[list[Sentence]], job: Job, finisher: Finisher, aids: Aids) -> Iterator[Line]:
        step = finisher.options.step
        for group in _groups(lines, step) if step else [lines]:
            sentences = [sentence for line in group for sentence in line]
            attempts = iter(attempts_for(sentences, self.backend, job, aids.glossary, self._masker))
            for line in group:
                results = [aids.add_to(finisher.finish(sentence, next(attempts)), sentence) for sentence in line]
                yield _spaced(results) if job.target == ENGLISH else results


def _spaced(line: Line) -> Line:
    texts = with_spaces([sentence.translation for sentence in line])
    return [replace(sentence, translation=text) for sentence, text in zip(line, texts, strict=True)]


def _groups(lines: list[list[Sentence]], least_sentences: int) -> Iterator[list[list[Sentence]]]:
    group: list[list[Sentence]] = []
    for line in lines:
        group.append(line)
        if sum(map(len, group)) >= least_sentences:
            yield group
            group = []
    yield group
