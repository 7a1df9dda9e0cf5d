"""From a backend's hypotheses to a sentence's result."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..backends.base import Hypothesis
from ..text.languages import ANCIENT
from ..text.output_script import write_in_script
from ..text.terms import with_terms
from .masking import unmask
from .repairs import Repair, write_days
from .results import TranslatedSentence
from .sentence import Piece, Sentence

_CORNER_QUOTES = str.maketrans("“”‘’", "「」『』")


@dataclass(frozen=True)
class Finisher:
    target: str | None
    repairs: Sequence[Repair]
    source_stands: bool = True
    checked: bool = True

    def finish(self, sentence: Sentence, hypotheses: Iterator[Hypothesis]) -> TranslatedSentence:
        """This takes one of `hypotheses` for each of the sentence's segments."""
        parts, flags, confidences = [], list(sentence.flags), []
        for piece in sentence.pieces:
            text = ""
            if piece.masked:
                hypothesis = next(hypotheses)
                text, own_flags = self._finish_piece(sentence, piece, hypothesis)
                flags += own_flags
                confidences += [] if hypothesis.confidence is None else [hypothesis.confidence]
            parts += [piece.before, text, piece.after]
        text = "".join(parts)
        if sentence.corner_quotes:
            text = re.sub("[“”‘]|’(?![A-Za-z])", lambda quote: quote[0].translate(_CORNER_QUOTES), text)
        if any(date.day is None for date in sentence.dates):
            flags.append("date_kept")
        return TranslatedSentence(
            sentence.source,
            write_days(text, sentence.dates),
            min(confidences, default=None),
            tuple(dict.fromkeys(flags)),
            sentence.dates,
            sentence.line,
        )

    def _finish_piece(self, sentence: Sentence, piece: Piece, hypothesis: Hypothesis) -> tuple[str, list[str]]:
        source, flags = piece.masked, []
        # A line break would add a line, and U+FFFD is a byte token that the model wrote alone.
        output = hypothesis.text if "\ufffd" in source else hypothesis.text.replace("\ufffd", "")
        output = re.sub("[\r\n]+", " ", output).strip()
        if not any(map(str.isalnum, output)) and any(map(str.isalnum, source)):
            return (piece.original or source) * self.source_stands, [
                "untranslated",
                *filter(None, [hypothesis.failure]),
            ]
        for repair in self.repairs:
            if sentence.script is not None or repair.for_any_language:
                mended = repair.apply(source, output)
                flags += [repair.flag] if repair.flag and mended != output else []
                output = mended
        if len(output) < sentence.shortest * len(source) - 1:
            flags.append("too_short")
        if sentence.script is None:
            return output, flags
        seen = with_terms(piece.original, piece.terms)
        return unmask(
            source, write_in_script(output, seen, *sentence.script, self.target == ANCIENT), piece.hidden
        ), flags
