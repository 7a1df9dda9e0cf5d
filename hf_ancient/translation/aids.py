"""What a reader asks for besides the model's translation."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..library.memory import Memory, open_memory
from ..library.notes import Note, find_notes
from ..text.languages import ANCIENT, ENGLISH, MODERN
from ..words.output_script import write_in_script
from .glossary import Glossary, open_glossary
from .options import Options
from .passages import Passage, by_line, in_classics, in_memory
from .results import TranslatedSentence
from .sentence import Sentence


@dataclass(frozen=True)
class Aids:
    """`near` is whether to search the memory for near matches, which is slow."""

    glossary: Glossary | None = None
    memory: Memory | None = None
    classics: bool = False
    notes: bool = False
    near: bool = False

    def passages(self, lines: Sequence[str]) -> list[list[Passage]]:
        """Those of each line. The user's own memory and glossary come before the classics."""
        text = "\n".join(lines)
        found = list(in_memory(self.memory, text)) if self.memory else []
        taken = {offset for passage in found for offset in range(passage.start, passage.end)}
        for passage in in_classics(text) if self.classics else ():
            original = text[passage.start : passage.end]
            is_overruled = self.glossary and not self.glossary.is_followed(original, passage.translation or "")
            if taken.isdisjoint(range(passage.start, passage.end)) and not is_overruled:
                found.append(passage)
        return by_line(sorted(found, key=lambda passage: passage.start), lines)

    def add_to(self, result: TranslatedSentence, sentence: Sentence) -> TranslatedSentence:
        if self.memory and self.near and sentence.plain and not result.published:
            near = self.memory.near(sentence.plain.text)
            raw_span = sentence.plain.raw_span
            near = tuple(
                replace(each, differences=tuple((raw_span(ours), theirs) for ours, theirs in each.differences))
                for each in near
            )
            result = replace(result, near_matches=near)
        if self.notes and sentence.script:
            result = replace(result, notes=tuple(_for_reader(note, sentence) for note in self._notes(sentence)))
        return result

    def _notes(self, sentence: Sentence) -> Sequence[Note]:
        passage = sentence.passage
        if passage and passage.classic and passage.translation:
            return passage.notes
        glosses = self.memory.notes_in(passage.document) if self.memory and passage else {}
        names = [name for piece in sentence.pieces for name in piece.terms]
        return find_notes(sentence.prepared, glosses, names)


def _for_reader(note: Note, sentence: Sentence) -> Note:
    """With its place and word as the user's text has them, and its sense in the translation's script."""
    span, sense = sentence.source_span(note.span), note.sense
    if sentence.script and sentence.script[1] and not note.from_edition:
        sense = write_in_script(sense, note.word, *sentence.script)
    return replace(note, span=span, sense=html.escape(sense, quote=False) if sentence.in_page else sense)


def open_aids(target: str | None, is_chinese: bool, is_default_model: bool, options: Options) -> Aids:
    if options.memory is not None and not (is_chinese and target != ENGLISH):
        raise InputError("a memory serves only between classical and modern Chinese; leave out --memory")
    if options.notes and not (is_chinese and target == MODERN):
        raise InputError("notes go only with a translation from classical into modern Chinese; leave out --notes")
    memory = open_memory(options.memory, MODERN if target == ANCIENT else ANCIENT)
    classics = options.classics and is_default_model and target == MODERN
    return Aids(open_glossary(options.glossary), memory, classics, options.notes, options.as_records)
