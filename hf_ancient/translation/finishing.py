"""From a backend's hypotheses to a sentence's result: repairs, then checks."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from ..checking.doubt import is_doubtful
from ..checking.findings import Finding
from ..checking.sentences import check_sentence
from ..dates.western import in_chinese
from ..engine.running import Hypothesis
from ..text.languages import ANCIENT, ENGLISH
from ..text.reading import PlainText
from ..text.script import fold
from ..text.terms import with_terms
from ..words.output_script import traditional_lead, write_in_script
from ..words.said import Said
from .english import stop_english_loops, with_spaces, write_english_days
from .glossary import as_given, missed
from .masking import unmask
from .options import Options
from .repairs import Repair, write_days
from .results import TranslatedSentence
from .sentence import Attempt, Piece, Sentence

_CORNER_QUOTES = str.maketrans("“”‘’", "「」『』")
_ENGLISH_REPAIRS = (Repair(stop_english_loops, "loop", True),)


class _Draft(NamedTuple):
    """One candidate for a piece, repaired."""

    piece: Piece
    text: str
    flags: list[str]
    hypothesis: Hypothesis


def _without_western(text: str, sentence: Sentence) -> str:
    """The Western dates are ours, and no addition of the model's. Spaces keep the offsets."""
    for gloss in (in_chinese(date.western) for date in sentence.dates if date.western):
        text = re.sub(f"，{gloss}(?=）)|（{gloss}）", lambda found: " " * len(found[0]), text)
    return text


@dataclass(frozen=True)
class Finisher:
    target: str | None
    repairs: Sequence[Repair]
    options: Options

    def finish(self, sentence: Sentence, attempts: Sequence[Attempt]) -> TranslatedSentence:
        drafts = [self._choose(sentence, *attempt) for attempt in attempts]
        text, passage = self._joined(sentence, drafts), sentence.passage
        flags = [*sentence.flags, *(flag for draft in drafts for flag in draft.flags)]
        if any(date.day is None for date in sentence.dates):
            flags.append("date_kept")
        findings = []
        if self._checks(sentence) and any(draft.piece.masked for draft in drafts) and "untranslated" not in flags:
            pieces = [draft.piece for draft in drafts]
            findings = self._check(sentence.prepared, _without_western(text, sentence), pieces, sentence.said)
            flags += [finding.kind for finding in findings]
            if "from_memory" not in flags and (findings or self._is_doubtful(drafts)):
                flags.append("doubtful")
        output = sentence.plain.with_markup(text) if sentence.plain and sentence.plain.spans else PlainText(text)
        confidences = [draft.hypothesis.confidence for draft in drafts if draft.hypothesis.confidence is not None]
        classic = passage.classic if passage else None
        return TranslatedSentence(
            sentence.source,
            output.raw,
            min(confidences, default=None),
            tuple(dict.fromkeys(flags)),
            sentence.dates,
            sentence.line,
            tuple(self._placed(finding, sentence, output) for finding in findings),
            passage.published if passage else None,
            classic=classic and replace(classic, differences=tuple(map(sentence.source_span, classic.differences))),
        )

    def _joined(self, sentence: Sentence, drafts: Sequence[_Draft]) -> str:
        """With the source's kind of quotes, and its days."""
        texts = [html.escape(draft.text, quote=False) if sentence.in_page else draft.text for draft in drafts]
        parts = [draft.piece.before + text + draft.piece.after for draft, text in zip(drafts, texts, strict=True)]
        western = self.options.dates == "western"
        if self._is_english(sentence):
            text = "".join(with_spaces(parts))
            is_translated = not any("untranslated" in draft.flags for draft in drafts)
            return write_english_days(sentence.prepared, text, sentence.dates, western) if is_translated else text
        text = "".join(parts)
        if sentence.corner_quotes:
            text = re.sub("[“”‘]|’(?![A-Za-z])", lambda quote: quote[0].translate(_CORNER_QUOTES), text)
        return write_days(text, sentence.dates, western)

    def _placed(self, finding: Finding, sentence: Sentence, output: PlainText) -> Finding:
        """With offsets into the user's own text, and the translation that has its markup."""
        ancient, modern = sentence.source_span, output.raw_span
        if self.target == ANCIENT:
            ancient, modern = modern, ancient
        return Finding(finding.kind, ancient(finding.ancient_span), modern(finding.modern_span))

    def _is_english(self, sentence: Sentence) -> bool:
        """Read as Chinese, but beyond the repairs and checks, which compare characters."""
        return self.target == ENGLISH and sentence.script is not None

    def _checks(self, sentence: Sentence) -> bool:
        """The classics have been reviewed, so the checks would only raise their false alarms."""
        if "from_classics" in sentence.flags:
            return False
        return self.options.checked and sentence.script is not None and self.target != ENGLISH

    def _check(self, source: str, output: str, pieces: Sequence[Piece], said: Said | None) -> list[Finding]:
        terms = [term for piece in pieces for term in (*piece.terms, *piece.glossary.values())]
        to_ancient = self.target == ANCIENT
        return check_sentence(*((output, source) if to_ancient else (source, output)), terms, to_ancient, said=said)

    def _is_doubtful(self, drafts: Sequence[_Draft]) -> bool:
        return self.target != ANCIENT and any(
            is_doubtful(draft.piece.masked, draft.hypothesis.text, draft.hypothesis.surprises) for draft in drafts
        )

    def _choose(self, sentence: Sentence, piece: Piece, hypothesis: Hypothesis) -> _Draft:
        if not piece.masked:
            return _Draft(piece, "", [], hypothesis)
        first = self._draft(sentence, piece, hypothesis)
        if not (hypothesis.others and self._checks(sentence)):
            return first
        drafts = chain([first], (self._draft(sentence, piece, other) for other in hypothesis.others))
        sound = (
            each
            for each in drafts
            if not each.flags and not self._check(piece.original, each.text, [piece], sentence.said)
        )
        return next(sound, first)

    def _draft(self, sentence: Sentence, piece: Piece, hypothesis: Hypothesis) -> _Draft:
        source, flags, is_chinese = piece.masked, [], sentence.script is not None and self.target != ENGLISH
        # A line break would add a line, and U+FFFD is a byte token that the model wrote alone.
        output = hypothesis.text if "\ufffd" in source else hypothesis.text.replace("\ufffd", "")
        output = re.sub("[\r\n]+", " ", fold(output) if is_chinese else output).strip()
        if not any(map(str.isalnum, output)) and any(map(str.isalnum, source)):
            flags = ["untranslated", *filter(None, [hypothesis.failure])]
            return _Draft(piece, (piece.original or source) if self.options.source_stands else "", flags, hypothesis)
        if hypothesis.failure:
            flags.append(hypothesis.failure)
        is_reviewed = "from_classics" in sentence.flags
        for repair in _ENGLISH_REPAIRS if self._is_english(sentence) else self.repairs:
            # A repair with a flag mends a fault, where the others fit a translation to the reader's edition.
            if (is_chinese or repair.for_any_language) and not (is_reviewed and repair.flag):
                mended = repair.apply(source, output)
                flags += [repair.flag] if repair.flag and mended != output else []
                output = mended
        if len(output) < sentence.shortest * len(source) - 1 and not is_reviewed:
            flags.append("too_short")
        flags += ["glossary"] * bool(piece.glossary and missed(piece, output))
        if is_chinese and sentence.script is not None:
            seen, (is_traditional, traditional) = with_terms(piece.original, piece.terms), sentence.script
            if piece.published and traditional and traditional_lead(piece.published) > 0:
                seen, is_traditional = piece.published, True
            output = write_in_script(output, seen, is_traditional, traditional, self.target == ANCIENT)
            output = unmask(source, as_given(piece, output), piece.hidden)
        return _Draft(piece, output, flags, hypothesis)
