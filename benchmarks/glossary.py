"""How many of a glossary's terms come out as given.

Each dev sentence that has a word of the lexicon gets a glossary of one entry. Its rendering is a rare one of that
word, which the model would seldom choose, or another word's, which it never would.
"""

import random
from collections import Counter
from itertools import pairwise

import hf_ancient
from hf_ancient.text.script import fold
from hf_ancient.translation.glossary import Glossary
from hf_ancient.words.lexicon import find_word

from .common import data_folder, print_table, sentence_pairs

SENTENCES = 300


def rare_renderings(source: str) -> list[tuple[str, str]]:
    words = (source[start : start + size] for size in (1, 2, 3) for start in range(len(source) - size + 1))
    known = ((word, find_word(fold(word))) for word in words)
    firm = ((word, entry.renderings[-1].text) for word, entry in known if entry and entry.cohesion >= 0.5)
    return [(word, rendering) for word, rendering in firm if len(rendering) > 1 and rendering not in source]


def main() -> None:
    chance, sources = random.Random(0), [pair.source for pair in sentence_pairs(data_folder(__doc__), "dev")]
    choices = ((source, rare_renderings(source)) for source in chance.sample(sources, SENTENCES))
    own = [(source, *chance.choice(entries)) for source, entries in choices if entries]
    swapped = [(source, word, other[2]) for (source, word, _), other in pairwise(own)]
    rows = []
    for name, cases in (("A rare rendering", own), ("Another word's", swapped)):
        counts: Counter[str] = Counter()
        applied = [case for case in cases if any(Glossary({case[1]: case[2]}).for_classical().uses(case[0]))]
        for source, word, rendering in applied:
            sentences = hf_ancient.translate_document(source, glossary={word: rendering}, classics=False)
            is_given = any(rendering in sentence.translation for sentence in sentences)
            is_flagged = any("glossary" in sentence.flags for sentence in sentences)
            counts.update(given=int(is_given and not is_flagged), silent=int(not is_given and not is_flagged))
        rows.append([name, len(cases), len(applied), 100 * counts["given"] / len(applied), counts["silent"]])
    print_table(["Rendering", "Terms", "Applied", "As given, %", "Missed without a flag"], rows)


if __name__ == "__main__":
    main()
