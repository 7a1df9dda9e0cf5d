"""A translated text as the reading page and the handout both need it: its title, script, pinyin and note numbers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ..library.notes import Note
from ..text.languages import ANCIENT, MODERN
from ..translation.results import TranslatedSentence
from ..words.output_script import traditional_lead
from ..words.readings import is_hard
from .pages import Span

Line = Sequence[TranslatedSentence]
_LONGEST_TITLE, _SENTENCES_FOR_SCRIPT = 16, 200


class Reading:
    """
    Attributes:
        year: The starting year, as the user gave it.
        note_numbers: By the note's words, so one that recurs keeps its number. Pinyin alone needs none.
    """

    def __init__(self, languages: Sequence[str], year: str | None = None, lines: Iterable[Line] = ()) -> None:
        self.languages, self.year = languages, year
        self.lines: list[Line] = []
        self.note_numbers: dict[str, int] = {}
        for line in lines:
            self.add(line)

    def add(self, line: Line) -> None:
        for note in (note for sentence in line for note in sentence.notes if note.sense):
            self.note_numbers.setdefault(str(note), len(self.note_numbers) + 1)
        self.lines.append(line)

    def sentences(self) -> Iterator[TranslatedSentence]:
        return (sentence for line in self.lines for sentence in line)

    def language(self) -> str:
        """That of our own words round the text."""
        if self.languages[1] not in (ANCIENT, MODERN):
            return "en"
        opening = list(islice(self.sentences(), _SENTENCES_FOR_SCRIPT))
        # A short translation may be the same in both scripts.
        lead = traditional_lead("".join(each.translation for each in opening))
        return "zh-TW" if (lead or traditional_lead("".join(each.source for each in opening))) > 0 else "zh-CN"

    def title(self) -> str:
        """That of the classic which most of the text is, or its first words. It can name a file."""
        sentences = list(self.sentences())
        titles = [each.classic.title for each in sentences if each.classic]
        if titles and 2 * titles.count(titles[0]) > len(sentences):
            return " ".join(re.findall(r"\w+", titles[0]))
        words = re.findall(r"\w+", next((each.source for each in sentences if re.search(r"\w", each.source)), ""))
        return " ".join(words)[:_LONGEST_TITLE].strip() or "hf_ancient"


def parts(text: str, spans: Iterable[Span]) -> Iterator[tuple[int, int, int | None]]:
    """The start and end of each span, with its index, and of each stretch beside them, with None.

    A span that begins inside an earlier one keeps only what is left of it, which may be nothing.
    """
    position = 0
    for index, (start, end) in sorted(enumerate(spans), key=lambda item: item[1]):
        if position < start:
            yield position, start, None
        start, position = max(start, position), max(end, position)
        yield start, position, index
    if position < len(text):
        yield position, len(text), None


def hard_syllables(notes: Iterable[Note]) -> dict[int, str]:
    """The readings that a reader may need, by their characters' offsets."""
    return {
        at: syllable
        for note in notes
        if len(note.reading.split()) == len(note.word) == note.span[1] - note.span[0]
        for at, character, syllable in zip(range(*note.span), note.word, note.reading.split(), strict=True)
        if is_hard(character, syllable)
    }
