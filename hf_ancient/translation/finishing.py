"""From a backend's hypotheses to a sentence's result: repairs, then checks."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from ..checking.doubt import is_doubtful
from ..checking.findings import Finding
from ..checking.sentences import check_sentence
from ..engine.running import Hypothesis
from ..text.languages import ANCIENT, ENGLISH
from ..text.script import fold
from ..text.terms import with_terms
from ..words.output_script import traditional_lead, write_in_script
from .english import stop_english_loops, with_spaces, write_english_days
from .glossary import as_given, missed
from .masking import unmask
from .options import Options
from .repairs import Repair, write_days
from .results import TranslatedSentence
from .sentence import Piece, Sentence

_CORNER_QUOTES = str.maketrans("“”‘’", "「」『』")
_ENGLISH_REPAIRS = (Repair(stop_english_loops, "loop", True),)


class _Draft(NamedTuple):
    """One candidate for a piece, repaired."""

    text: str
    flags: list[str]
    hypothesis: Hypothesis


@dataclass(frozen=True)
class Finisher:
    target: str | None
    repairs: Sequence[Repair]
    options: Options

    def finish(self, sentence: Sentence, hypotheses: Iterator[Hypothesis]) -> TranslatedSentence:
        """This takes one of `hypotheses` for each of the sentence's segments."""
        drafts = [
            self._choose(sentence, piece, next(hypotheses) if piece.published is None else Hypothesis(piece.published))
            for piece in sentence.pieces
            if piece.masked
        ]
        if sentence.in_page:
            drafts = [draft._replace(text=html.escape(draft.text, quote=False)) for draft in drafts]
        texts = iter(drafts)
        parts = [piece.before + (next(texts).text if piece.masked else "") + piece.after for piece in sentence.pieces]
        western = self.options.dates == "western"
        if self._is_english(sentence):
            text = "".join(with_spaces(parts))
            if not any("untranslated" in draft.flags for draft in drafts):
                text = write_english_days(sentence.prepared, text, sentence.dates, western)
        else:
            text = "".join(parts)
            if sentence.corner_quotes:
                text = re.sub("[“”‘]|’(?![A-Za-z])", lambda quote: quote[0].translate(_CORNER_QUOTES), text)
            text = write_days(text, sentence.dates, western)
        flags = [
            *["from_memory"] * bool(sentence.passage),
            *sentence.flags,
            *(flag for draft in drafts for flag in draft.flags),
        ]
        flags += ["date_kept"] * any(date.day is None for date in sentence.dates)
        findings = []
        if drafts and self._checks(sentence) and "untranslated" not in flags:
            findings = self._check(sentence.prepared, text, sentence.pieces)
            flags += [finding.kind for finding in findings]
            flags += ["doubtful"] * (not sentence.passage and (bool(findings) or self._is_doubtful(sentence, drafts)))
        findings = [replace(each, ancient_span=sentence.without_added_marks(each.ancient_span)) for each in findings]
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
            sentence.passage.published if sentence.passage else None,
        )

    def _is_english(self, sentence: Sentence) -> bool:
        """Read as Chinese, but beyond the repairs and checks, which compare characters."""
        return self.target == ENGLISH and sentence.script is not None

    def _checks(self, sentence: Sentence) -> bool:
        return self.options.checked and sentence.script is not None and self.target != ENGLISH

    def _check(self, source: str, output: str, pieces: Sequence[Piece]) -> list[Finding]:
        terms = [term for piece in pieces for term in (*piece.terms, *piece.glossary.values())]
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
        sound = (each for each in drafts if not each.flags and not self._check(piece.original, each.text, [piece]))
        return next(sound, first)

    def _draft(self, sentence: Sentence, piece: Piece, hypothesis: Hypothesis) -> _Draft:
        source, flags, is_chinese = piece.masked, [], sentence.script is not None and self.target != ENGLISH
        # A line break would add a line, and U+FFFD is a byte token that the model wrote alone.
        output = hypothesis.text if "\ufffd" in source else hypothesis.text.replace("\ufffd", "")
        output = re.sub("[\r\n]+", " ", fold(output) if is_chinese else output).strip()
        if not any(map(str.isalnum, output)) and any(map(str.isalnum, source)):
            flags = ["untranslated", *filter(None, [hypothesis.failure])]
            return _Draft((piece.original or source) * self.options.source_stands, flags, hypothesis)
        for repair in _ENGLISH_REPAIRS if self._is_english(sentence) else self.repairs:
            if is_chinese or repair.for_any_language:
                mended = repair.apply(source, output)
                flags += [repair.flag] if repair.flag and mended != output else []
                output = mended
        if len(output) < sentence.shortest * len(source) - 1:
            flags.append("too_short")
        flags += ["glossary"] * bool(piece.glossary and missed(piece, output))
        if is_chinese and sentence.script is not None:
            seen, (is_traditional, traditional) = with_terms(piece.original, piece.terms), sentence.script
            if piece.published and traditional and traditional_lead(piece.published) > 0:
                seen, is_traditional = piece.published, True
            output = write_in_script(output, seen, is_traditional, traditional, self.target == ANCIENT)
            output = unmask(source, as_given(piece, output), piece.hidden)
        return _Draft(output, flags, hypothesis)
