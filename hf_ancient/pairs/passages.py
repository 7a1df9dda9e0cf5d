"""Passages and their translations, from documents and from files of records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ..documents.leaving_out import LeftOut
from ..documents.reader import read_document
from ..documents.web_pages import page_text
from ..storage.files import two_encodings
from .pair import Pair
from .pairing import PassageSource
from .records import FieldChoices, read_records


class Passage(NamedTuple):
    """
    Attributes:
        whole: Both texts. An interleaved one is all in `source`.
        rows: Those of an alignment, which is kept as it is.
    """

    whole: Pair
    is_interleaved: bool = False
    rows: Sequence[Pair] = ()


@dataclass(frozen=True)
class PassageReader:
    """`encoding` may name two, for originals and for translations."""

    fields: FieldChoices
    encoding: str
    limit: int
    columns: Sequence[str] = ()
    left_out: LeftOut = LeftOut()  # noqa: RUF009

    def read(self, source: PassageSource) -> Iterator[Passage]:
        encodings = two_encodings(self.encoding)
        if source.document is not None:
            sides = zip(source.files, encodings, strict=False)
            first, second, *_ = *(read_document(*side, self.limit, self.left_out) for side in sides), ""
            whole = Pair(first, second, source.document, source.origin, columns=("",) * len(self.columns))
            yield Passage(whole, is_interleaved=len(source.files) == 1)
            return
        records = read_records(source.files[0], self.fields, encodings[0], self.columns)
        records = (record._replace(origin=record.origin or source.origin) for record in records)
        for (is_aligned, *_), group in groupby(
            records, lambda row: (row.reviewed is not None, row.origin, row.document)
        ):
            if is_aligned:
                rows = list(group)
                ancient, modern = ("".join(side) for side in zip(*(row[:2] for row in rows), strict=True))
                name = rows[0].document or source.origin
                yield Passage(rows[0]._replace(source=ancient, target=modern, document=name), rows=rows)
            else:
                for row in group:
                    yield Passage(row._replace(source=self._without(row.source), target=self._without(row.target)))

    def _without(self, text: str) -> str:
        if self.left_out.selectors and "<" in text:
            text = page_text(text.replace("\n", "<br>"), self.left_out.selectors)
        return self.left_out.from_text(text)
