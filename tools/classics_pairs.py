"""The package's translations of the classics beside their originals, less whatever a dev or test set also has."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Set
from pathlib import Path

from hf_ancient.library.edition_notes import parse_notes
from hf_ancient.library.fingerprints import fingerprint
from hf_ancient.library.keys import key_of, key_offsets
from hf_ancient.library.pieces import Piece
from hf_ancient.library.shelves import shelves
from hf_ancient.pairs.pair import Pair
from hf_ancient.text.script import fold
from hf_ancient.training.data.classical_cleaning import VERSE
from tools.classics import read_originals
from tools.sense_labels import Annotated

CLASSICS_NAME = "classics.jsonl.xz"

Units = list[tuple[Annotated, str]]
# Shorter clauses, such as 子曰 and 何也, stand everywhere.
_SHORTEST_CLAUSE = 4
# Another edition of a held-out poem differs in some lines, so a piece goes whole once this share of it is held out.
_MOSTLY_HELD_OUT = 0.3
_VERSE_BOOKS = ("诗经", "唐诗三百首", "宋词三百首")
_LONGEST_LINE, _LONGEST_SENTENCE = 7, 40
_QUOTES = re.compile('[“”‘’「」『』"\\s]')


def clauses(text: str) -> set[str]:
    return {key for key in map(key_of, re.findall(r"\w+", text)) if len(key) >= _SHORTEST_CLAUSE}


def held_out_clauses(data: Path) -> set[str]:
    paths = (data / folder / f"{split}.jsonl" for folder in ("classical", "literature") for split in ("dev", "test"))
    records = (json.loads(line) for path in paths for line in path.read_bytes().splitlines())
    return {clause for record in records for clause in clauses(record["ancient"])}


def _classics(originals: Path) -> Iterator[tuple[Piece, Units]]:
    """The units of each piece that the originals have letter for letter, with their translations."""
    text = fold("\n".join(read_originals(originals)))
    letters, offsets, starts = fingerprint(text), [*key_offsets(text), len(text)], defaultdict(list)
    for at in range(len(letters)):
        starts[letters[at : at + 4]].append(at)
    for piece in shelves().pieces():
        units, place = [], 0
        for unit in piece.units:
            # A short unit stands in many places, with many marks: take the one that follows the last unit.
            places = [place, *starts[unit.fingerprint[:4]]]
            for at in [at for at in places if letters.startswith(unit.fingerprint, at)][:1]:
                place = at + len(unit.fingerprint)
                notes = dict(parse_notes(fold("\n".join(unit.notes))))
                units.append((Annotated(text[offsets[at] : offsets[place]].strip(), notes), fold(unit.translation)))
        yield piece, units


def unseen_classics(data: Path, held_out: Set[str]) -> Iterator[tuple[Piece, Units]]:
    """Without the units that have one of the `held_out` clauses."""
    for piece, units in _classics(data / "classics/originals.jsonl.xz"):
        kept = [unit for unit in units if held_out.isdisjoint(clauses(unit[0].text))]
        if len(kept) > (1 - _MOSTLY_HELD_OUT) * len(units):
            yield piece, kept


def _genre(piece: Piece, units: Units) -> str:
    """Literary prose counts with the philosophers, as its words are as hard."""
    lines = [line for unit, _ in units for line in re.findall(r"\w+", unit.text)]
    is_regular = len(set(map(len, lines))) <= 2 and max(map(len, lines)) <= _LONGEST_LINE
    is_untitled_verse = not piece.book and not any(line.endswith(("也", "曰", "矣")) for line in lines)
    return VERSE if piece.book in _VERSE_BOOKS or is_regular or is_untitled_verse else "philosophy"


def classics_pairs(data: Path, held_out: Set[str]) -> Iterator[Pair]:
    """Units are joined into sentences. The translations leave speech unquoted, so the originals do too."""
    for number, (piece, units) in enumerate(unseen_classics(data, held_out)):
        source, target, genre = "", "", _genre(piece, units)
        for unit, translation in units:
            source, target = source + _QUOTES.sub("", unit.text).rstrip("《"), target + translation
            if source[-1] in "。？！" or (source[-1] in "；，" and len(source) >= _LONGEST_SENTENCE):
                if target[-1] in "，；。":
                    target = target[:-1] + source[-1]
                yield Pair(source, target, str(number), genre=genre)
                source, target = "", ""
