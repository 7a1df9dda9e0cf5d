"""The aligner's accuracy, its confidence, and how it copes with raw text."""

import textwrap
from collections.abc import Callable
from itertools import accumulate, cycle, pairwise
from typing import Any

import numpy as np
from opencc import OpenCC

from hf_ancient.alignment.accuracy import accuracy, judge
from hf_ancient.alignment.aligner import align_quietly
from hf_ancient.alignment.beads import Bead
from hf_ancient.alignment.diagnosis import CONFIDENT, diagnose
from hf_ancient.alignment.interleaved import align_interleaved
from hf_ancient.corpus.filters import wording
from hf_ancient.text.punctuation import strip_marks

from .common import data_folder, gold_documents, print_table

Document = dict[str, Any]


def indices(beads: list[Bead]) -> list[Any]:
    return [(bead.ancient_ids, bead.modern_ids) for bead in beads]


def f1(documents: list[Document], method: str = "default", traditional: str = "") -> float:
    convert = OpenCC("s2t").convert
    results = []
    for document in documents:
        ancient, modern = (
            list(map(convert, document[side])) if side == traditional else document[side]
            for side in ("source", "target")
        )
        results.append((indices(align_quietly(ancient, modern, method)), document["gold"]))
    return accuracy(results)["f1"]


def verdicts(documents: list[Document]) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's confidence and whether it is right, least confident first."""
    found = []
    for document in documents:
        pairs = [bead for bead in align_quietly(document["source"], document["target"]) if all(indices([bead])[0])]
        judged = judge(indices(pairs), document["gold"])
        found += [(bead.confidence, verdict is not None) for bead, verdict in zip(pairs, judged, strict=True)]
    confidence, right = np.array(sorted(found, key=lambda item: item[0] or 0)).T
    return confidence, right.astype(bool)


def confidence_tables(clean: list[Document], gaps: list[Document]) -> None:
    unrelated = [align_quietly(one["source"], other["target"]) for one, other in pairwise([*clean, clean[0]])]
    beads = [bead for beads in unrelated for bead in beads]
    sizes = np.array([len(bead.ancient_ids + bead.modern_ids) for bead in beads])
    confident = [bool(bead.ancient and bead.modern) and (bead.confidence or 0) >= CONFIDENT for bead in beads]
    (sure, right), (gap_sure, gap_right) = verdicts(clean), verdicts(gaps)
    print_table(
        ["Confidence", "%"],
        [
            [
                "Sentences of unrelated chapters in pairs of 0.5 or more",
                100 * sizes[confident].sum() / sizes.sum(),
            ],
            [
                "Unrelated chapters that get the warning",
                100 * np.mean([bool(diagnose(beads)) for beads in unrelated]),
            ],
            ["Right pairs on clean with 0.5 or more", 100 * np.mean(sure[right] >= CONFIDENT)],
            [
                "Wrong pairs on gaps in the least confident 5%",
                100 * np.sum(~gap_right[: len(gap_right) // 20]) / np.sum(~gap_right),
            ],
        ],
    )
    sure, right = np.append(sure, gap_sure), np.append(right, gap_right)
    bins = [(low, high, (sure > low) & (sure <= high)) for low, high in pairwise((0, 0.5, 0.7, 0.85, 0.95, 0.99, 1))]
    print_table(
        ["Confidence", "Pairs", "Mean", "Share right"],
        [[f"{low} to {high}", inside.sum(), sure[inside].mean(), right[inside].mean()] for low, high, inside in bins],
    )


def gold_texts(document: Document) -> list[tuple[str, str]]:
    return [
        (
            "".join(document["source"][row] for row in rows),
            "".join(document["target"][column] for column in columns),
        )
        for rows, columns in document["gold"]
    ]


def recall(documents: list[Document], run: Callable[[list[tuple[str, str]]], list[Bead]]) -> float:
    """The share of gold pairs whose wording on both sides is that of up to four found pairs in a row."""
    hits = total = 0
    for document in documents:
        wanted = gold_texts(document)
        found = [(wording(bead.ancient), wording(bead.modern)) for bead in run(wanted) if bead.ancient and bead.modern]
        runs = {
            joined
            for start in range(len(found))
            for joined in accumulate(found[start : start + 4], lambda a, b: (a[0] + b[0], a[1] + b[1]))
        }
        hits += sum((wording(ancient), wording(modern)) in runs for ancient, modern in wanted)
        total += len(wanted)
    return 100 * hits / total


def raw_text_table(clean: list[Document]) -> None:
    def sides(change: Callable[[str, str], tuple[str, str]]) -> Callable[[list[tuple[str, str]]], list[Bead]]:
        return lambda pairs: align_quietly(*change(*map("".join, zip(*pairs, strict=True))))

    def interleave(pairs: list[tuple[str, str]]) -> list[Bead]:
        lines = []
        for number, start in enumerate(range(0, len(pairs), 3)):
            if number % 10 == 5:
                lines.append("".join(next(strangers)))
            lines += map("".join, zip(*pairs[start : start + 3], strict=True))
        return align_interleaved("\n".join(lines))

    # Paragraphs from the longest chapter stand in for untranslated ones.
    longest = max((document["source"] for document in clean), key=len)
    strangers = cycle(longest[start : start + 3] for start in reversed(range(0, len(longest), 3)))
    cases = {
        "Two plain strings": sides(lambda old, new: (old, new)),
        "Wrapped at 30 characters": sides(lambda old, new: (textwrap.fill(old, 30), textwrap.fill(new, 30))),
        "The translation twice, unlabelled": sides(lambda old, new: (old, f"{new}\n{new}")),
        "No punctuation on the ancient side": sides(lambda old, new: (strip_marks(old), new)),
        "The same, with --no-model": lambda pairs: align_quietly(
            strip_marks("".join(old for old, _ in pairs)),
            "".join(new for _, new in pairs),
            use_model=False,
        ),
        "Interleaved, with an untranslated paragraph for every ten": interleave,
    }
    print_table(["Input", "Gold pairs found, %"], [[name, recall(clean, run)] for name, run in cases.items()])


def main() -> None:
    data = data_folder(__doc__)
    sets = {name: gold_documents(data, name) for name in ("clean", "gaps", "book")}
    ways = {
        "default": {},
        "default, ancient side Traditional": {"traditional": "source"},
        "default, modern side Traditional": {"traditional": "target"},
        "lcs": {"method": "lcs"},
    }
    print_table(
        ["Tiled F1", *sets],
        [[name, *(f1(documents, **way) for documents in sets.values())] for name, way in ways.items()],
    )
    confidence_tables(sets["clean"], sets["gaps"])
    raw_text_table(sets["clean"])


if __name__ == "__main__":
    main()
