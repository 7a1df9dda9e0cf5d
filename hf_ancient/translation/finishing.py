"""From a backend's hypotheses to a sentence's result: repairs, then checks."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from ..backends.base import Hypothesis
from ..checking.doubt import is_doubtful
from ..checking.findings import Finding
from ..checking.sentences import check_sentence
from ..text.languages import ANCIENT
from ..text.output_script import write_in_script
from ..text.script import fold
from ..text.terms import with_terms
from .masking import unmask
from .repairs import Repair, write_days
from .results import TranslatedSentence
from .sentence import Piece, Sentence

_CORNER_QUOTES = str.maketrans("“”‘’", "「」『』")


class _Draft(NamedTuple):
    """One candidate for a piece, repaired."""

    text: str
    flags: list[str]
    hypothesis: Hypothesis


@dataclass(frozen=True)
class Finisher:
    """
    Attributes:
        source_stands: Where there is no translation, give the source.
        checked: Run the checks, and prefer a candidate that passes them.
        western: Add each day's Western date.
    """

    target: str | None
    repairs: Sequence[Repair]
    source_stands: bool = True
    checked: bool = True
    western: bool = False

    def finish(self, sentence: Sentence, hypotheses: Iterator[Hypothesis]) -> TranslatedSentence:
        """This takes one of `hypotheses` for each of the sentence's segments."""
        drafts = [self._choose(sentence, piece, next(hypotheses)) for piece in sentence.pieces if piece.masked]
        texts = iter(drafts)
        text = "".join(
            piece.before + (next(texts).text if piece.masked else "") + piece.after for piece in sentence.pieces
        )
        if sentence.corner_quotes:
            text = re.sub("[“”‘]|’(?![A-Za-z])", lambda quote: quote[0].translate(_CORNER_QUOTES), text)
        text = write_days(text, sentence.dates, self.western)
        flags = [*sentence.flags, *(flag for draft in drafts for flag in draft.flags)]
        flags += ["date_kept"] * any(date.day is None for date in sentence.dates)
        findings = []
        if drafts and self._checks(sentence) and "untranslated" not in flags:
            prepared = "".join(piece.before + piece.original + piece.after for piece in sentence.pieces)
            findings = self._check(prepared, text, [term for piece in sentence.pieces for term in piece.terms])
            flags += [finding.kind for finding in findings]
            flags += ["doubtful"] * (bool(findings) or self._is_doubtful(sentence, drafts))
        findings = [_without_added_marks(finding, sentence.added_marks) for finding in findings]
        if sentence.plain and sentence.plain.spans:
            output = sentence.plain.with_markup(text)
            sides = (output, sentence.plain) if self.target == ANCIENT else (sentence.plain, output)
            text, findings = output.raw, [finding.in_raw_texts(*sides) for finding in findings]
        confidences = [draft.hypothesis.confidence for draft in drafts if draft.hypothesis.confidence is not None]
        return TranslatedSentence(
            sentence.source,
            text,
            min(confidences, default=None),
            tuple(dict.fromkeys(flags)),
            sentence.dates,
            sentence.line,
            tuple(findings),
        )

    def _checks(self, sentence: Sentence) -> bool:
        return self.checked and sentence.script is not None

    def _check(self, source: str, output: str, terms: Sequence[str]) -> list[Finding]:
        to_ancient = self.target == ANCIENT
        return check_sentence(*((output, source) if to_ancient else (source, output)), terms, to_ancient)

    def _is_doubtful(self, sentence: Sentence, drafts: Sequence[_Draft]) -> bool:
        pieces = (piece for piece in sentence.pieces if piece.masked)
        return self.target != ANCIENT and any(
            is_doubtful(piece.masked, draft.hypothesis.text, draft.hypothesis.surprises)
            for piece, draft in zip(pieces, drafts, strict=True)
        )

    def _choose(self, sentence: Sentence, piece: Piece, hypothesis: Hypothesis) -> _Draft:
        first = self._draft(sentence, piece, hypothesis)
        if not (hypothesis.others and self._checks(sentence)):
            return first
        drafts = chain([first], (self._draft(sentence, piece, other) for other in hypothesis.others))
        sound = (
            each for each in drafts if not each.flags and not self._check(piece.original, each.text, list(piece.terms))
        )
        return next(sound, first)

    def _draft(self, sentence: Sentence, piece: Piece, hypothesis: Hypothesis) -> _Draft:
        source, flags, is_chinese = piece.masked, [], sentence.script is not None
        # A line break would add a line, and U+FFFD is a byte token that the model wrote alone.
        output = hypothesis.text if "\ufffd" in source else hypothesis.text.replace("\ufffd", "")
        output = re.sub("[\r\n]+", " ", fold(output) if is_chinese else output).strip()
        if not any(map(str.isalnum, output)) and any(map(str.isalnum, source)):
            flags = ["untranslated", *filter(None, [hypothesis.failure])]
            return _Draft((piece.original or source) * self.source_stands, flags, hypothesis)
        for repair in self.repairs:
            if is_chinese or repair.for_any_language:
                mended = repair.apply(source, output)
                flags += [repair.flag] if repair.flag and mended != output else []
                output = mended
        if len(output) < sentence.shortest * len(source) - 1:
            flags.append("too_short")
        if sentence.script is not None:
            seen = with_terms(piece.original, piece.terms)
            output = unmask(
                source, write_in_script(output, seen, *sentence.script, self.target == ANCIENT), piece.hidden
            )
        return _Draft(output, flags, hypothesis)


def _without_added_marks(finding: Finding, added_marks: Sequence[int]) -> Finding:
    start, end = (offset - bisect_left(added_marks, offset) for offset in finding.ancient_span)
    return replace(finding, ancient_span=(start, end))
