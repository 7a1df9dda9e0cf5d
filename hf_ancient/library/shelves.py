"""The classics in the package, as a collection that can be searched by fingerprint."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, islice
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from .fingerprints import fingerprint
from .matching import Row
from .pieces import Piece, parse_pieces

FOLDER = Path(__file__).with_name("classics")
_FINGERPRINT = re.compile(r"\n[^|\n#>=]*\|([^|]*)")
# So many letters hardly ever have the fingerprint of others.
SHORTEST_SEARCH = 4
_SEED, _MOST_SEEDS, _MOST_READINGS = 5, 12, 8
_BEFORE_A_SPEECH = re.compile("[说道问答曰告诉][^，]*：$")
_VERSE = ("诗经", "千字文")


class Shelves:
    """No index is needed: all the fingerprints are one short string, and a piece is parsed when it is found."""

    stretch = 2

    def __init__(self, folder: Path = FOLDER) -> None:
        text = "\n".join(["", *(path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.txt")))])
        self._records = text.split("\n#")[1:]
        letters = ["".join(_FINGERPRINT.findall(record)) + " " for record in self._records]
        self._letters, self._starts = "".join(letters), [0, *accumulate(map(len, letters))]
        self.piece, self._rows = lru_cache(256)(self._piece), lru_cache(256)(self._piece_rows)

    def _piece(self, document: int) -> Piece:
        return parse_pieces(("#" + self._records[document]).splitlines())[0]

    def pieces(self) -> Iterator[Piece]:
        return map(self._piece, range(len(self._records)))

    def _piece_rows(self, document: int) -> tuple[list[Row], list[int]]:
        """Also where each starts among the piece's letters."""
        piece, rows = self.piece(document), []
        variants = [(fingerprint(ours), fingerprint(other)) for ours, other in piece.variants]
        for number, unit in enumerate(piece.units):
            keys = [unit.fingerprint]
            for ours, other in variants:
                keys += [key.replace(ours, other, 1) for key in keys[:_MOST_READINGS] if ours in key]
                keys += [keys[0].replace(ours, other)] if keys[0].count(ours) > 1 else []
            rows.append(Row(number, document, tuple(keys), unit.name, unit.translation))
        return rows, [0, *accumulate(len(unit.fingerprint) for unit in piece.units)]

    def places(self, letters: str) -> Iterator[tuple[list[Row], int]]:
        """Wherever the letters stand: the units that they touch, and how far into the first they begin."""
        place = -1
        while (place := self._letters.find(letters, place + 1)) >= 0:
            document = bisect_right(self._starts, place) - 1
            (rows, starts), offset = self._rows(document), place - self._starts[document]
            first, last = (bisect_right(starts, at) - 1 for at in (offset, offset + len(letters) - 1))
            yield rows[first : last + 1], offset - starts[first]

    def key(self, text: str) -> str:
        return fingerprint(text)

    def seeds(self, key: str, start: int) -> Iterator[tuple[Row, int]]:
        """A line of the 诗经 has four letters, and one that differs may be in a clause's first few."""
        for at, size in ((start, _SEED), (start, SHORTEST_SEARCH), (start + 3, SHORTEST_SEARCH)):
            found = list(islice(self.places(key[at : at + size]), _MOST_SEEDS)) if at + size <= len(key) else []
            for rows, offset in found:
                yield from (
                    (rows[0], at - offset + shift) for shift in ((0,) if at == start == start + offset else (0, -1, 1))
                )

    def row(self, number: int, document: int) -> Row | None:
        rows = self._rows(document)[0]
        return rows[number] if 0 <= number < len(rows) else None

    def differences(self, known: str, found: str) -> int | None:
        """Editions differ in a character here and there. In a shorter unit, that makes another sentence."""
        most = 0 if len(known) < SHORTEST_SEARCH else max(1, len(known) // 5)
        distance = Levenshtein.distance(known, found, score_cutoff=most)
        return distance if distance <= most else None

    def stands_alone(self, rows: list[Row], letters: int) -> bool:
        """床前明月光 is a quotation. 天下大乱 and 孟子对曰 stand in any book."""
        shortest = SHORTEST_SEARCH if self.piece(rows[0].document).book in _VERSE else _SEED
        return letters >= shortest and not _BEFORE_A_SPEECH.search(rows[-1].target)


@cache
def shelves() -> Shelves:
    return Shelves()
