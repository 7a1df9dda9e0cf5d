"""The records of the classics: our translation of each piece, unit by unit. docs/writing.md describes the format."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import InputError


class Unit(NamedTuple):
    """The smallest stretch that translates by itself. `name` is its first and last characters, as in 学而…说乎."""

    name: str
    fingerprint: str
    translation: str
    notes: tuple[str, ...]

    def line(self) -> str:
        return "|".join((self.name, self.fingerprint, self.translation, *self.notes))


@dataclass
class Piece:
    """
    Attributes:
        slips: What a circulating copy has by mistake, and the right reading.
        variants: The reading that we follow, and another that editions have with the same meaning.
    """

    book: str
    title: str
    author: str
    era: str
    slips: list[tuple[str, str]] = field(default_factory=list)
    variants: list[tuple[str, str]] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        yield "# " + "|".join((self.book, self.title, self.author, self.era))
        yield from (f"> {wrong}|{right}" for wrong, right in self.slips)
        yield from (f"= {ours}|{other}" for ours, other in self.variants)
        yield from (unit.line() for unit in self.units)


def parse_pieces(lines: Iterable[str]) -> list[Piece]:
    pieces: list[Piece] = []
    for line in filter(None, lines):
        match line[0], line.lstrip("#>= ").split("|"):
            case "#", [book, title, author, era]:
                pieces.append(Piece(book, title, author, era))
            case ">", [wrong, right] if pieces:
                pieces[-1].slips.append((wrong, right))
            case "=", [ours, other] if pieces:
                pieces[-1].variants.append((ours, other))
            case mark, [name, letters, translation, *notes] if pieces and mark not in "#>=":
                pieces[-1].units.append(Unit(name, letters, translation, tuple(filter(None, notes))))
            case _:
                raise InputError(f"this line is no heading, slip, variant or unit: {line}")
    return pieces
