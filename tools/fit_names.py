"""Learn from a corpus's training split what hf_ancient/words knows about names.

    python -m tools.fit_names CORPUS

The labels are the translators' own: which rare characters they keep, and which surnames they restore. The tables
hold counts and weights, and no sentence.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize, sparse, special

import hf_ancient.words
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.text.script import fold
from hf_ancient.words.names import NameTracker, mentions
from hf_ancient.words.rare_characters import mend_rare_characters, rare_pattern, traces
from hf_ancient.words.surnames import COMMON, COMPOUND

Chapter = list[tuple[str, str]]
Example = tuple[list[str], bool]
TABLES = Path(hf_ancient.words.__file__).parent
SURE_SURNAMES = (*COMMON, *COMPOUND)
LEAST_USES = 4
LEAST_FEATURE_USES = 12
LEAST_WEIGHT = 0.4


def write_table(name: str, table: dict[str, Any]) -> None:
    (TABLES / name).write_text(json.dumps(table, ensure_ascii=False, indent=0, sort_keys=True) + "\n", encoding="utf-8")


def rare_character_usage(chapters: Iterable[Chapter]) -> dict[str, str]:
    uses: Counter[str] = Counter()
    meant: Counter[str] = Counter()
    named: Counter[str] = Counter()
    for ancient, modern in (pair for chapter in chapters for pair in chapter):
        # A translation that only repeats its source keeps words too.
        if len(modern) <= 1.05 * len(ancient):
            continue
        for match in rare_pattern().finditer(ancient):
            uses[match[0]] += 1
            meant[match[0]] += 1
            before, after = ancient[: match.start()], ancient[match.end() : match.end() + 1]
            named[match[0]] += before.endswith(SURE_SURNAMES) or after in ("州", "县")
        for character, trace in traces(ancient, modern):
            meant[character] -= not (trace and trace.plain)
    kinds: dict[str, list[str]] = defaultdict(list)
    for character, count in sorted(uses.items()):
        kept, in_names = meant[character] / count, named[character] / count
        if count >= LEAST_USES and (kept >= 0.36 or (in_names >= 0.2 and named[character] >= 3 and kept >= 0.04)):
            kinds["names"].append(character)
        elif count >= LEAST_USES and kept < 0.16 and in_names < 0.12:
            kinds["words"].append(character)
    return {kind: "".join(characters) for kind, characters in kinds.items()}


def mended(chapter: Chapter) -> Chapter:
    """A translation that can't be mended is left empty, and gives no label."""
    return [(pair[0], modern or "") for pair, modern in zip(chapter, mend_rare_characters(chapter), strict=True)]


def restored_names(chapter: Chapter) -> set[str]:
    """Of 王玄 and 王玄谟, the one that the translator meant."""
    counts: Counter[str] = Counter()
    for ancient, modern in chapter:
        counts.update({s + g for s, g, *_ in mentions(modern) if g in ancient and s + g[0] not in ancient})
    longer = {name for name, count in counts.items() if name[:-1] in counts and count > 0.6 * counts[name[:-1]]}
    shorter = {name[:-1] for name in longer}
    return {name for name in counts if name in longer or (name[:-1] not in counts and name not in shorter)}


def mention_examples(chapters: Iterable[Chapter]) -> Iterator[Example]:
    for chapter in chapters:
        names = restored_names(chapter)
        for ancient, _ in chapter:
            yield from ((features, surname + given in names) for surname, given, _, features in mentions(ancient))


def use_examples(chapters: Iterable[Chapter], weights: dict[str, float]) -> Iterator[Example]:
    for chapter in chapters:
        tracker, names = NameTracker(weights), restored_names(chapter)
        for ancient, modern in chapter:
            for surname, given, _, features in tracker.candidates(ancient) if modern else ():
                yield features, surname + given in modern and surname + given in names
            tracker.remember(ancient)


def fit_logistic(examples: Iterable[Example]) -> dict[str, float]:
    columns: dict[str, int] = defaultdict(lambda: len(columns))
    indices, labels = [], []
    for features, label in examples:
        indices += [columns[feature] for feature in features]
        labels.append(label)
    starts = np.arange(0, len(indices) + 1, len(indices) // len(labels))
    matrix = sparse.csr_array((np.ones(len(indices), np.float32), np.array(indices, np.int32), starts))
    wanted = np.array(labels, np.float32)
    kept = np.flatnonzero(matrix.sum(0) >= LEAST_FEATURE_USES)
    # Most features say little. The table is a tenth of the size without them, once the others have made up for it.
    kept = kept[np.abs(_best_weights(matrix[:, kept], wanted)) >= LEAST_WEIGHT]
    names = list(columns)
    weights = zip(kept, _best_weights(matrix[:, kept], wanted).tolist(), strict=True)
    return {names[column]: round(weight, 2) for column, weight in weights}


def _best_weights(matrix: Any, wanted: np.ndarray) -> np.ndarray:
    # Features that differ a millionfold in frequency would take thousands of steps without this.
    scale = (1 + 0.03 * matrix.sum(0)) ** -0.5

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled * scale
        odds = matrix @ weights.astype(np.float32)
        value = (np.logaddexp(0, odds) - wanted * odds).sum(dtype=float) + weights @ weights
        return value, (matrix.T @ (special.expit(odds) - wanted) + 2 * weights) * scale

    found = optimize.minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": 50})
    print(f"{len(wanted):,} examples, {wanted.mean():.1%} true, {len(scale):,} features: {found.fun / len(wanted):.4f}")
    return found.x * scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    documents = groupby(ParallelData([parser.parse_args().corpus]).read("train"), lambda pair: pair.document)
    chapters = [[(fold(pair.source), fold(pair.target)) for pair in pairs] for _, pairs in documents]
    write_table("rare_characters.json", rare_character_usage(chapters))
    # Each model has its own third, so that the second learns how far to trust the first on new text.
    weights = fit_logistic(mention_examples(map(mended, chapters[::3])))
    write_table("names.json", weights | fit_logistic(use_examples(map(mended, chapters[1::3]), weights)))


if __name__ == "__main__":
    main()
