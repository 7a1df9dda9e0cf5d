"""Set records of the classics beside their originals: `seal` checks them and writes their fingerprints, `show` prints.

ORIGINALS is JSON lines, perhaps compressed with xz, each with a piece's `text`.
"""

import argparse
import json
import lzma
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from hf_ancient.errors import InputError
from hf_ancient.library.fingerprints import fingerprint
from hf_ancient.library.keys import key_of, key_offsets
from hf_ancient.library.pieces import Piece, Unit, parse_pieces
from hf_ancient.text.script import HAN

_NOTE = re.compile(rf"([{HAN}…]+)(?: [a-zāáǎàēéěèīíǐìōóǒòūúǔùüǖǘǚǜ ]+)?：\S.*")
_LONGEST_UNIT = 80


class MismatchError(InputError):
    """`reached` is the number of units that fitted."""

    def __init__(self, message: str, reached: int = 0) -> None:
        super().__init__(message)
        self.reached = reached


def read_originals(path: Path) -> list[str]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as lines:
        return [json.loads(line)["text"] for line in lines]


def _proofread(text: str, piece: Piece) -> str:
    """A slip may stand for a long stretch, as in 正义…曹等."""
    text = re.sub(r"[^\S\n]", "", text)
    for wrong, right in piece.slips:
        text, count = re.subn("(?s:.*?)".join(map(re.escape, wrong.split("…"))), right, text)
        if count > 1:
            raise MismatchError(f"the slip {wrong} stands {count} times; give more of it")
    return text


def _ends(unit: Unit) -> tuple[str, str]:
    head, _, tail = unit.name.partition("…")
    return key_of(head), key_of(tail or head)


def _cut(text: str, units: Sequence[Unit]) -> list[str]:
    """Each unit's text. A unit ends at a mark, and the next begins there."""
    key, offsets = key_of(text), key_offsets(text)
    pauses = [at for at, (left, right) in enumerate(pairwise(offsets), 1) if right - left > 1] + [len(key)]
    # The ways of cutting so far, by where each ends. Those that agree with the fingerprints come first.
    ways = {0: [0]}
    for number, unit in enumerate(units):
        head, tail = _ends(unit)
        steps = [
            (start, end)
            for start in ways
            if key.startswith(head, start)
            for end in pauses
            if start < end <= start + _LONGEST_UNIT and key.endswith(tail, start, end)
        ]
        if not steps:
            rest = text[offsets[min(ways)] :][:60] if min(ways) < len(key) else "nothing"
            raise MismatchError(f"{unit.name} doesn't fit; the original goes on with {rest}", number)
        further: dict[int, list[int]] = {}
        for start, end in sorted(steps, key=lambda step: step[1] - step[0] != len(unit.fingerprint)):
            further.setdefault(end, [*ways[start], end])
        ways = further
    if len(key) not in ways:
        raise MismatchError(f"the original goes on with {text[offsets[max(ways)] :][:60]}", len(units))
    starts = [offsets[at] for at in ways[len(key)][:-1]]
    return [text[start:end].replace("\n", "") for start, end in pairwise([*starts, len(text)])]


def unit_texts(piece: Piece, originals: Sequence[str]) -> list[str]:
    """From the copy that fits best."""
    fits, failures = [], [MismatchError("no original opens like it")]
    for original in originals if piece.units else ():
        try:
            text = _proofread(original, piece)
            if key_of(text[:50]).startswith(_ends(piece.units[0])[0]):
                fits.append(_cut(text, piece.units))
        except MismatchError as failure:
            failures.append(failure)
    if not fits:
        raise max(reversed(failures), key=lambda failure: failure.reached)
    sealed = [unit.fingerprint for unit in piece.units]
    return max(fits, key=lambda texts: sum(map(str.__eq__, map(fingerprint, texts), sealed)))


def _sealed(unit: Unit, text: str) -> Unit:
    letters = "".join(text[at] for at in key_offsets(text))
    shown = 2 if len(letters) > 5 else 1
    name = f"{letters[:shown]}…{letters[-shown:]}" if len(letters) > 1 else letters
    return unit._replace(name=name, fingerprint=fingerprint(text))


def _unit_faults(unit: Unit) -> Iterator[str]:
    head, tail = map(fingerprint, _ends(unit))
    if not (unit.fingerprint.startswith(head) and unit.fingerprint.endswith(tail)):
        yield "its fingerprint isn't that of its name"
    if not re.search(f"[{HAN}]", unit.translation):
        yield "it has no translation"
    if any(unit.translation.count(left) != unit.translation.count(right) for left, right in ("“”", "‘’", "（）")):
        yield "a quotation mark or bracket must close within the unit"
    for note in unit.notes:
        if not (parts := _NOTE.fullmatch(note)):
            yield f"write the note {note} as 词：释义 or 词 pīn yīn：释义"
        elif any(fingerprint(part) not in unit.fingerprint for part in parts[1].split("…")):
            yield f"it lacks the noted word {parts[1]}"


def faults(piece: Piece) -> Iterator[str]:
    """What can be told without the original."""
    for unit in piece.units:
        yield from (f"{piece.title}, {unit.name}: {fault}" for fault in _unit_faults(unit))
    for ours, other in piece.variants:
        if sum(unit.fingerprint.count(fingerprint(ours)) for unit in piece.units) == 0 or len(key_of(ours)) < 2:
            yield f"{piece.title}: the variant {ours}|{other} must open with two or more characters of one unit"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("seal", "show"))
    parser.add_argument("records", type=Path)
    parser.add_argument("originals", type=Path)
    arguments = parser.parse_args()
    pieces = parse_pieces(arguments.records.read_text(encoding="utf-8").splitlines())
    originals, found = read_originals(arguments.originals), []
    for piece in pieces:
        try:
            texts = unit_texts(piece, originals)
        except MismatchError as error:
            found.append(f"{piece.title}: {error}")
            continue
        if arguments.action == "seal":
            piece.units = list(map(_sealed, piece.units, texts))
            found += faults(piece)
            continue
        print(*list(piece.lines())[: -len(texts)], sep="\n")
        for unit, text in zip(piece.units, texts, strict=True):
            differs = " (this copy differs)" if fingerprint(text) != unit.fingerprint else ""
            print(text + differs, unit.translation, *unit.notes, sep="|")
    if arguments.action == "seal":
        arguments.records.write_text("\n".join("\n".join(piece.lines()) + "\n" for piece in pieces), encoding="utf-8")
        print(f"{len(pieces)} pieces, {sum(len(piece.units) for piece in pieces)} units")
    if found:
        raise SystemExit("\n".join(found))


if __name__ == "__main__":
    main()
