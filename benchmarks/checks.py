"""How many planted faults the checks find, and how many references they flag as they are, and their CPU time."""

import json
import random
import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np

import hf_ancient
from hf_ancient.checking.comparing import Comparison
from hf_ancient.checking.findings import Finding
from hf_ancient.checking.sentences import check_sentence

from .common import argument_parser, passages, print_table, sentence_pairs
from .planting import PLANTERS, Planted

# In characters: an empty span only estimates a place.
NEAR = 4
# Run in a checkout, which is then what it imports.
TIMING = """
import json, sys, time, hf_ancient
book = json.load(sys.stdin)
hf_ancient.check(*book)
first = time.process_time()
hf_ancient.check(*book)
print(json.dumps([first, time.process_time() - first]))
"""


def is_at(finding: Finding, ancient: str, modern: str, planted: Planted) -> bool:
    """What was taken out is placed on the ancient side, by the translation as it was."""
    start, end = planted.span
    if start < end:
        return finding.modern_span[0] <= end and start <= finding.modern_span[1]
    whole = Comparison(ancient, modern)
    first, last = whole.in_ancient(start), whole.in_ancient(start + len(modern) - len(planted.modern))
    slack = NEAR * (finding.kind == "negation")
    return finding.ancient_span[0] - slack <= last and first < finding.ancient_span[1] + slack


def time_a_book(data: Path, checkouts: list[Path]) -> None:
    """The checkouts take turns, so that other work on the machine slows them alike."""
    chapters = [passage[:2] for passage in islice(passages(data), 40, 90)]
    book = ["\n".join(side) for side in zip(*chapters, strict=True)]
    command, text = [sys.executable, "-c", TIMING], json.dumps(book).encode()
    rounds = [
        [json.loads(subprocess.check_output(command, input=text, cwd=each)) for each in checkouts] for _ in range(3)
    ]
    print_table(
        [f"CPU seconds on {len(book[0]):,} characters", "From Python's start", "Once loaded"],
        [[checkout, *seconds] for checkout, seconds in zip(checkouts, np.median(rounds, 0), strict=True)],
    )


def count_strangers(data: Path) -> None:
    """In whole chapters, as a translator may supply anyone whom the text has named."""
    chapters = [passage for passage in passages(data) if 1000 < len(passage.source) < 6000]
    random.Random(0).shuffle(chapters)
    records = [record for chapter in chapters[150:200] for record in hf_ancient.check(*chapter[:2])]
    pairs = [record for record in records if record.ancient and record.modern]
    # The original has no place for a stranger, so the span there is empty.
    flagged = sum(
        any(each.kind == "name" and not range(*each.ancient_span) for each in pair.findings) for pair in pairs
    )
    print_table(["Pairs of 50 chapters", "With a stranger, %"], [[len(pairs), 100 * flagged / len(pairs)]])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--against", type=Path, nargs="*", default=[], help="other checkouts to time")
    arguments = parser.parse_args()
    time_a_book(arguments.data, [Path(), *arguments.against])
    count_strangers(arguments.data)
    pairs = [pair[:2] for pair in sentence_pairs(arguments.data, arguments.split)]
    others = [modern for _, modern in pairs]
    alarms = [{finding.kind for finding in check_sentence(*pair)} for pair in pairs]
    by_kind = Counter(kind for kinds in alarms for kind in kinds)
    rows = []
    for kind, (title, plant) in PLANTERS.items():
        rng = random.Random(0)
        cases = [(*pair, planted) for pair in pairs if (planted := plant(*pair, others, rng))]
        found = sum(
            any(each.kind == kind and is_at(each, *case) for each in check_sentence(case[0], case[2].modern))
            for case in cases
        )
        rows.append([title, len(cases), 100 * found / len(cases), 100 * by_kind[kind] / len(pairs)])
    rows.append(["None", len(pairs), "", 100 * sum(map(bool, alarms)) / len(pairs)])
    print_table(["Planted fault", "Cases", "Found there, %", "References flagged so as they are, %"], rows)


if __name__ == "__main__":
    main()
