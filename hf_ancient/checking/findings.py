"""What a check reports."""

from dataclasses import dataclass

from ..text.reading import PlainText

Span = tuple[int, int]
KINDS = {
    "omission": "a clause of the original seems to have no translation",
    "addition": "a clause of the translation seems to have no original",
    "name": "a name is changed or damaged, or is not in the original",
    "number": "a number is changed, lost or added",
    "negation": "a negative is lost or added",
    "sense": "a word seems to be rendered in another of its senses",
}


@dataclass(frozen=True)
class Finding:
    """Spans are character offsets. On the side that lacks something, the span is empty and shows the place."""

    kind: str
    ancient_span: Span
    modern_span: Span

    def moved(self, ancient_start: int, modern_start: int) -> "Finding":
        (first, last), (start, end) = self.ancient_span, self.modern_span
        return Finding(
            self.kind, (first + ancient_start, last + ancient_start), (start + modern_start, end + modern_start)
        )

    def in_raw_texts(self, ancient: PlainText, modern: PlainText) -> "Finding":
        return Finding(self.kind, ancient.raw_span(self.ancient_span), modern.raw_span(self.modern_span))
