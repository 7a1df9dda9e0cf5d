"""Documents of any length through a model, line for line."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ..errors import InputError
from ..models.configuration_translator import TranslatorConfig
from ..text.dates import DateTracker
from ..text.languages import ANCIENT, MODERN, is_classical_pair, language_code
from ..text.names import NameTracker
from ..text.output_script import SCRIPTS
from ..text.script import has_han
from .decoding import generate
from .loops import retry_loops
from .masking import Masker
from .punctuator import Punctuator, insert_marks
from .readers import ChineseReader, LineReader
from .records import TranslatedSentence
from .sentence import Sentence
from .surnames import drop_guessed_surnames

# Lines are read so many characters at a time: enough to sort into even batches, and memory stays flat.
_CHUNK_CHARACTERS = 50_000
_CHUNK_LINES = 5000

Line = list[TranslatedSentence]


def split_lines(text: str) -> list[str]:
    """Only a line feed, or CR LF, ends a line."""
    return re.split("\r?\n", text)


def chunks(lines: Iterable[str], most_lines: int) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for line in lines:
        chunk.append(line)
        size += len(line)
        if size >= _CHUNK_CHARACTERS or len(chunk) >= most_lines:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


class Translator:
    """A model with its tokenizer. It keeps no state between calls, so threads may share one."""

    def __init__(self, model: Any, tokenizer: Any, languages: Sequence[str] | None = None) -> None:
        """`languages`, source then target, are for checkpoints that don't record theirs."""
        self.model, self.tokenizer = model, tokenizer
        self.is_own = isinstance(model.config, TranslatorConfig)
        given = [language_code(language) for language in languages or ()]
        self.languages: list[str] = model.config.languages if self.is_own else given
        self.directions: list[str] = model.config.directions if self.is_own else given[1:]
        self.is_chinese = is_classical_pair(self.languages)
        self._masker = Masker(tokenizer.get_vocab() if self.is_chinese else ())
        self._reads_terms = bool(getattr(model.config, "term_token_ids", None))
        self.can_punctuate = bool(getattr(model.config, "punctuation_marks", ""))
        self._punctuator = Punctuator(model, tokenizer) if self.can_punctuate else None

    def target_language(self, to: str | None) -> str | None:
        if to is None:
            return self.directions[0] if self.directions else None
        if language_code(to) not in self.directions:
            known = f"translates into {' and '.join(self.directions)} only; choose that or another model"
            remedy = known if self.directions else "doesn't record its languages; give them with --languages"
            raise InputError(f"can't translate into {to!r}: the model {remedy}")
        return language_code(to)

    def punctuate_lines(self, lines: Iterable[str], interactive: bool = False) -> Iterator[str]:
        if self._punctuator is None:
            raise InputError("this model wasn't trained to punctuate; use the default one")
        for chunk in chunks(lines, 1 if interactive else _CHUNK_LINES):
            yield from map(insert_marks, chunk, self._punctuator.find_marks(chunk))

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
    ) -> Iterator[Line]:
        """Yield the sentences of each line of each document; none for a blank line. Dates and the script
        are followed within a document."""
        for name, value, choices in (("dates", dates, ("resolve", "keep")), ("script", script, SCRIPTS)):
            if value not in choices:
                raise InputError(f"{name} can't be {value!r}; choose from {', '.join(choices)}")
        target = self.target_language(to)
        options: dict[str, Any] = {"scored": scored, "on_progress": on_progress} | (
            {"num_beams": beams} if beams else {}
        )
        if self.is_own:
            options |= self.model.direction_options(target)

        most_lines = 1 if interactive else _CHUNK_LINES
        waiting: list[list[Sentence]] = []
        size, any_text, any_chinese = 0, False, False
        for document in documents:
            reader = self._reader(target, year, dates, script)
            for chunk in chunks(document, most_lines):
                any_text = any_text or any(line.strip() for line in chunk)
                any_chinese = any_chinese or any(map(has_han, chunk))
                waiting += reader.read(chunk)
                size += sum(map(len, chunk))
                if size >= _CHUNK_CHARACTERS or len(waiting) >= most_lines:
                    yield from self._translate(waiting, target, options)
                    waiting, size = [], 0
        yield from self._translate(waiting, target, options)
        if self.is_chinese and any_text and not any_chinese:
            warnings.warn("there is no Chinese in the text, so it comes back unchanged", stacklevel=2)

    def _reader(self, target: str | None, year: int | str | None, dates: str, script: str) -> LineReader:
        if not self.is_chinese:
            return LineReader()
        tracker = DateTracker(year)
        if target == ANCIENT:
            return ChineseReader(MODERN, self._masker, script)
        names = NameTracker() if self._reads_terms else None
        days = tracker if dates == "resolve" else None
        return ChineseReader(ANCIENT, self._masker, script, self._punctuator, days, names)

    def _translate(self, lines: list[list[Sentence]], target: str | None, options: dict[str, Any]) -> Iterator[Line]:
        wanted = [piece.model_input for line in lines for sentence in line for piece in sentence.pieces if piece.masked]
        distinct = list(dict.fromkeys(wanted))
        hypotheses = generate(self.model, self.tokenizer, distinct, **options)
        if self.is_chinese:
            hypotheses = retry_loops(
                self.model, self.tokenizer, distinct, hypotheses, **(options | {"on_progress": None})
            )
        if self.is_own and self.is_chinese and target == MODERN and not self._reads_terms:
            hypotheses = drop_guessed_surnames(self.model, self.tokenizer, distinct, hypotheses)
        found = dict(zip(distinct, hypotheses, strict=True))
        for line in lines:
            yield [
                sentence.finish([found[piece.model_input] for piece in sentence.pieces if piece.masked])
                for sentence in line
            ]
