"""Vocabulary sizes and out-of-vocabulary rates."""

from collections import Counter

from ..common import print_table, sentence_pairs
from .setting import paper_arguments, paper_parser, training_pairs

PUBLISHED = {"Ancient": (5870, 1.37), "Modern": (4993, 1.03)}


def main() -> None:
    arguments = paper_arguments(paper_parser(__doc__))
    train, test = training_pairs(arguments.data, arguments.work), sentence_pairs(arguments.data, arguments.split)
    rows = []
    for side, (name, published) in enumerate(PUBLISHED.items()):
        known = {character for pair in train for character in str(pair[side])}
        counts = Counter(character for pair in test for character in str(pair[side]))
        unknown = [count for character, count in counts.items() if character not in known]
        rates = 100 * len(unknown) / len(counts), 100 * sum(unknown) / counts.total()
        rows.append([name, len(known), *rates, *published])
    print_table(
        ["Side", "Vocabulary", "Unknown, % of distinct characters", "% of text", "The paper's vocabulary", "Its rate"],
        rows,
    )


if __name__ == "__main__":
    main()
