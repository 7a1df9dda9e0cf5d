"""What a reader asks for besides the model's translation."""

import html
from dataclasses import dataclass, replace

from ..errors import InputError
from ..library.memory import Memory, open_memory
from ..library.notes import Note, find_notes
from ..text.languages import ANCIENT, ENGLISH, MODERN
from .glossary import Glossary, open_glossary
from .options import Options
from .results import TranslatedSentence
from .sentence import Sentence


@dataclass(frozen=True)
class Aids:
    """`near` is whether to search the memory for near matches, which is slow."""

    glossary: Glossary | None = None
    memory: Memory | None = None
    notes: bool = False
    near: bool = False

    def add_to(self, result: TranslatedSentence, sentence: Sentence) -> TranslatedSentence:
        if self.memory and self.near and sentence.plain and not result.published:
            near = self.memory.near(sentence.plain.text)
            raw_span = sentence.plain.raw_span
            near = tuple(
                replace(each, differences=tuple((raw_span(ours), theirs) for ours, theirs in each.differences))
                for each in near
            )
            result = replace(result, near_matches=near)
        return replace(result, notes=self._notes(result, sentence)) if self.notes else result

    def _notes(self, result: TranslatedSentence, sentence: Sentence) -> tuple[Note, ...]:
        if not sentence.plain:
            return ()
        glosses = self.memory.notes_in(sentence.passage.document) if self.memory and sentence.passage else {}
        names = [name for piece in sentence.pieces for name in piece.terms]
        notes = find_notes(sentence.prepared, result.translation, glosses, names)
        if sentence.in_page:
            notes = [replace(note, sense=html.escape(note.sense, quote=False)) for note in notes]
        spans = (sentence.plain.raw_span(sentence.without_added_marks(note.span)) for note in notes)
        return tuple(replace(note, span=span) for note, span in zip(notes, spans, strict=True))


def open_aids(target: str | None, is_chinese: bool, options: Options) -> Aids:
    if options.memory is not None and (not is_chinese or target == ENGLISH):
        raise InputError("a memory serves only between classical and modern Chinese; leave out --memory")
    if options.notes and not (is_chinese and target == MODERN):
        raise InputError("notes go only with a translation from classical into modern Chinese; leave out --notes")
    memory = open_memory(options.memory, MODERN if target == ANCIENT else ANCIENT)
    return Aids(open_glossary(options.glossary), memory, options.notes, options.as_records)
