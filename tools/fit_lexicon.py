"""Rebuild the lexicon in hf_ancient/words from the packed training pairs.

    python -m tools.fit_lexicon PACK DATA

It holds words and counts, and no sentence. The notes of DATA's literary works show which words are hard, and none
of their glosses is kept. It needs 6 GB of memory.
"""

import argparse
import json
import lzma
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import hf_ancient.words
from hf_ancient.library.edition_notes import parse_notes
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.text.script import HAN, fold
from hf_ancient.words.lexicon import FILE_NAME, LONGEST_WORD, Rendering, Word, word_line
from tools.word_alignment import Aligned, align_words

MOST_RENDERINGS, LEAST_SHARE = 24, 0.003
LEAST_COHESION = 0.05
# So many works' worth of weight goes to what a word's features predict, against its own notes.
PRIOR_WEIGHT = 3
_HEADWORD = re.compile(f"[{HAN}]{{1,{LONGEST_WORD}}}")
_PARTICLES = "的了地得着"
Counts = dict[str, Counter[str]]


def substrings(text: str) -> Iterator[tuple[int, str]]:
    sizes = range(1, LONGEST_WORD + 1)
    return ((start, text[start : start + size]) for size in sizes for start in range(len(text) - size + 1))


def _rendering(pair: Aligned, start: int, end: int) -> str:
    """What the characters became, with a word on either side that only they explain; "" if others share it."""
    links = pair.links[start:end]
    first, last = min(links), max(links)
    others = {*pair.links[:start], *pair.links[end:]}
    if first < 0 or last - first > 2 or not others.isdisjoint(range(first, last + 1)):
        return ""

    def belongs(index: int) -> bool:
        if not 0 <= index < len(pair.words) or index in others:
            return False
        return start <= pair.causes[index] < end and pair.words[index] not in _PARTICLES

    return "".join(pair.words[first - belongs(first - 1) : last + 1 + belongs(last + 1)])


def count_renderings(pairs: Iterable[Aligned], headwords: Collection[str]) -> Counts:
    """A word is a run of characters that became one modern word, or what an edition took for one."""
    counts: Counts = defaultdict(Counter)
    for pair in pairs:
        spans, start = set(), 0
        for _, run in groupby(pair.links):
            spans.add((start, start := start + len(list(run))))
        spans.update((at, at + len(word)) for at, word in substrings(pair.ancient) if word in headwords)
        for start, end in spans:
            word = pair.ancient[start:end]
            if _HEADWORD.fullmatch(word) and (text := _rendering(pair, start, end)).isalpha():
                counts[word][text] += 1
    return counts


def _features(word: str, renderings: Counter[str], uses: int, modern_uses: Counter[str]) -> list[float]:
    total = renderings.total()
    kept = sum(count for text, count in renderings.items() if word in text) / total
    rarity = -math.log(1 + min(modern_uses[character] for character in word))
    own = [1, kept, rarity, math.log(uses), math.log(uses) ** 2 / 10, min(1, total / uses), kept * rarity]
    return [*own, *(value * (len(word) > 1) for value in own)]


def fit_difficulty(features: dict[str, list[float]], works: list[tuple[str, set[str]]]) -> dict[str, float]:
    """The share of the works that annotate a word, drawn towards that of words like it."""
    met = Counter(word for text, _ in works for word in {word for _, word in substrings(text)})
    noted = Counter(word for text, words in works for word in words if word in text)
    inputs = np.array(list(features.values()))
    trials, hits = (np.array([counts[word] for word in features]) for counts in (met, noted))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = inputs @ weights
        return (trials * np.logaddexp(0, odds) - hits * odds).sum(), inputs.T @ (trials * expit(odds) - hits)

    prior = expit(inputs @ minimize(loss, np.zeros(inputs.shape[1]), jac=True).x)
    return dict(zip(features, (hits + PRIOR_WEIGHT * prior) / (trials + PRIOR_WEIGHT), strict=True))


def build(pairs: list[tuple[str, str]], counts: Counts, works: list[tuple[str, set[str]]]) -> dict[str, Word]:
    headwords = {word for _, words in works for word in words}
    uses = Counter(word for ancient, _ in pairs for _, word in substrings(ancient) if word in counts)
    modern_uses = Counter("".join(modern for _, modern in pairs))
    kept = {}
    for word, renderings in counts.items():
        total = renderings.total()
        # One sighting is often a slip of the alignment, but all that there is of a rare word.
        least = 1 if uses[word] <= 3 and (word in headwords or len(word) == 1) else max(2, LEAST_SHARE * total)
        common = [Rendering(*item) for item in renderings.most_common(MOST_RENDERINGS) if item[1] >= least]
        if common and (len(word) == 1 or word in headwords or total >= LEAST_COHESION * uses[word]):
            kept[word] = common
    difficulty = fit_difficulty({word: _features(word, counts[word], uses[word], modern_uses) for word in kept}, works)
    return {word: Word(difficulty[word], min(1, counts[word].total() / uses[word]), kept[word]) for word in kept}


def annotated_works(path: Path) -> list[tuple[str, set[str]]]:
    works = [json.loads(line) for line in lzma.decompress(path.read_bytes()).splitlines()]
    noted = [(fold(work["ancient"]), parse_notes(fold("\n".join(work["notes"])))) for work in works if work["notes"]]
    return [(text, {word for word, _ in notes}) for text, notes in noted]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    pairs = [pair[:2] for pair in ParallelData(sorted(arguments.pack.glob("train-*"))).read("train")]
    works = annotated_works(arguments.data / "literature/works.jsonl.xz")
    counts = count_renderings(align_words(pairs), {word for _, words in works for word in words if len(word) > 1})
    lines = (word_line(*item) for item in sorted(build(pairs, counts, works).items()))
    Path(hf_ancient.words.__file__).with_name(FILE_NAME).write_bytes(lzma.compress("".join(lines).encode()))


if __name__ == "__main__":
    main()
