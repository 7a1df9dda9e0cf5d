"""The aligner on free translations of verse.

A gold line is found if a pair of confidence 0.8 or more holds it and its translation, and wrong if it holds only
the line.
"""

import json
import lzma
from collections import Counter
from collections.abc import Iterable
from typing import Any

from hf_ancient.alignment.aligner import align_quietly
from hf_ancient.corpus.filters import wording

from .common import data_folder, print_table

CONFIDENT = 0.8


def verdicts(work: dict[str, Any]) -> Iterable[str]:
    beads = align_quietly(work["ancient"], work["modern"])
    sure = [bead for bead in beads if bead.modern and (bead.confidence or 0) >= CONFIDENT]
    pairs = [(wording(bead.ancient), wording(bead.modern)) for bead in sure]
    for line, translation in work["gold"]:
        partners = [modern for ancient, modern in pairs if wording(line) in ancient]
        yield "found" if any(wording(translation) in modern for modern in partners) else "wrong" if partners else "lost"


def main() -> None:
    folder = data_folder(__doc__) / "literature"
    sets = {
        "The works, which the lexicon has seen": lzma.decompress((folder / "works.jsonl.xz").read_bytes()),
        "dev and test": (folder / "dev.jsonl").read_bytes() + (folder / "test.jsonl").read_bytes(),
    }
    rows = []
    for name, lines in sets.items():
        works = (work for work in map(json.loads, lines.splitlines()) if work["gold"])
        counts = Counter(verdict for work in works for verdict in verdicts(work))
        rows.append([name, counts.total(), *(100 * counts[kind] / counts.total() for kind in ("found", "wrong"))])
    print_table(["Poems", "Gold lines", "Found, %", "Wrong, %"], rows)


if __name__ == "__main__":
    main()
