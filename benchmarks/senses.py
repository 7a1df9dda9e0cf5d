"""How often the sense that is chosen in context is the translator's, and how many planted wrong senses `check` finds.

A word's sense is known where the reference has one sense's gloss at its place, and no other's. So the words are those
that the translator put as the dictionary does, and a planted fault is in the dictionary's words too.
"""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from hf_ancient.checking.comparing import Comparison
from hf_ancient.checking.senses import Suspect, check_senses, suspects
from hf_ancient.library.close_reading import read_closely
from hf_ancient.library.senses import Rendered
from hf_ancient.text.script import fold
from hf_ancient.words.headwords import senses_of
from hf_ancient.words.senses import Sense, equivalents, gloss_letters
from hf_ancient.words.uses import Use, leading, words_in

from .common import argument_parser, print_table, sentence_pairs

# Of the dev references. The words that are left as they stood add to it.
FALSE_ALARMS = 0.015


class Known(NamedTuple):
    """`start` and `end` are those of the word's rendering in `modern`."""

    ancient: str
    modern: str
    use: Use
    sense: Sense
    start: int
    end: int


def known_senses(ancient: str, modern: str) -> Iterator[Known]:
    rendered = Rendered(ancient, modern)
    for use in words_in(ancient):
        place = rendered.place(*use.span)
        found = [(sense, word) for sense in senses_of(use.word) if (word := place.match(sense))]
        if len(found) == 1 and len(word := found[0][1]) > 1:
            start = place.start + place.text.index(word)
            yield Known(ancient, modern, use, found[0][0], start, start + len(word))


def choosing(cases: Sequence[Known]) -> list[list[object]]:
    cases = [case for case in cases if len(senses_of(case.use.word)) > 1]
    commonest = [case.sense == senses_of(case.use.word)[0] for case in cases]
    quick = [case.sense == case.use.ranked()[0][0] for case in cases]
    cases = [case._replace(use=read_closely(case.ancient, [case.use])[0]) for case in cases]
    outcomes: dict[int, list[bool]] = {1: [], 2: [], 0: []}
    for case in cases:
        senses, chances = zip(*case.use.ranked(), strict=True)
        outcomes[leading(chances)].append(case.sense in senses[: leading(chances) or 1])
    rows = {
        "The dictionary's first sense": commonest,
        "The likeliest by the characters round it": quick,
        "The likeliest by the translator's encoder": [case.sense == case.use.ranked()[0][0] for case in cases],
        "Where one leads": outcomes[1],
        "Either, where two are given": outcomes[2],
    }
    return [[title, len(hits), 100 * sum(hits) / len(hits)] for title, hits in rows.items()]


def other_senses(case: Known) -> list[str]:
    """A word for each, commonest first, but for those too like the right one to be wrong."""
    right = gloss_letters(case.sense.gloss) - set(case.use.word)
    others = (sense for sense in senses_of(case.use.word) if sense != case.sense and sense.word_class != "专名")
    words = (next((word for word in equivalents(sense.gloss) if len(word) > 1), "") for sense in others)
    return [word for word in words if word and right.isdisjoint(word)]


def has_shifted(case: Known) -> bool:
    """An office such as 参军 rightly stands as it is."""
    word = case.use.word
    return case.sense.kind == "古今异义" and len(word) > 1 and word not in equivalents(case.sense.gloss)


def planted(case: Known, wrong: str) -> Comparison:
    return Comparison(case.ancient, case.modern[: case.start] + wrong + case.modern[case.end :])


def is_found(case: Known, wrong: str) -> bool:
    return any(finding.ancient_span == case.use.span for finding in check_senses(planted(case, wrong)))


def fit(pairs: Sequence[tuple[str, str]], cases: Sequence[Known]) -> None:
    draw, sound = random.Random(0), [[each for each in suspects(Comparison(*pair)) if each.evidence] for pair in pairs]
    faulty: list[Suspect] = []
    for case in cases:
        if others := other_senses(case):
            found = suspects(planted(case, draw.choice(others)))
            faulty += [each for each in found if each.evidence and each.finding.ancient_span == case.use.span]
    rows = [(1, *each.evidence) for each in faulty] + [-np.array([1, *each.evidence]) for row in sound for each in row]
    signed = np.array(rows, float)
    weights = (
        minimize(lambda w: np.logaddexp(0, -signed @ w).sum() + w @ w / 2, np.zeros(signed.shape[1])).x[1:].round(2)
    )
    scores = [max((weights @ each.evidence for each in row), default=-100) for row in sound]
    print(f"WEIGHTS = {tuple(weights.tolist())}\nTHRESHOLD = {np.quantile(scores, 1 - FALSE_ALARMS):.2f}")


def planting(cases: Sequence[Known]) -> list[list[object]]:
    draw, choices = random.Random(0), [(case, others) for case in cases if (others := other_senses(case))]
    shifted = [case for case in cases if has_shifted(case)]
    rows = {
        "Any other sense": [is_found(case, draw.choice(others)) for case, others in choices],
        "The commonest other sense": [is_found(case, others[0]) for case, others in choices],
        "A longer word left in its modern sense": [is_found(case, case.use.word) for case in shifted],
    }
    return [[title, len(hits), 100 * sum(hits) / len(hits)] for title, hits in rows.items() if hits]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--fit", action="store_true", help="print the constants of hf_ancient/checking/senses.py")
    arguments = parser.parse_args()
    split = "dev" if arguments.fit else arguments.split
    pairs = [(fold(pair.source), fold(pair.target)) for pair in sentence_pairs(arguments.data, split)]
    cases = [case for pair in pairs for case in known_senses(*pair)]
    if arguments.fit:
        fit(pairs, cases)
        return
    print_table(["Sense", "Words", "The translator's, %"], choosing(cases))
    alarms = sum(any(check_senses(Comparison(*pair))) for pair in pairs)
    rows = [*planting(cases), ["None", len(pairs), 100 * alarms / len(pairs)]]
    print_table(["Planted", "Cases", "Flagged, %"], rows)


if __name__ == "__main__":
    main()
