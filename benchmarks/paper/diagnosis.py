"""Measures that tell why one model beats another, or fails to."""

from collections import Counter
from collections.abc import Sequence

from hf_ancient.text.bleu import bleu_score
from hf_ancient.text.loops import has_loop

# The share of the paper's ancient test text that its vocabulary lacks, if its Table 1 counts running text.
UNKNOWN_SHARE = 0.0137
RARE = 20
"""A character is rare that the training pairs have fewer times than this."""
LONG = 30
"""An ancient sentence of more characters than this is long: about a fifth of them are."""
_UNKNOWN = "□"


def rarest(text: str, counts: Counter[str], share: float) -> set[str]:
    """The characters that a vocabulary cut by `counts` must lack for `share` of the text to be unknown."""
    ranked = sorted(text, key=lambda character: (counts[character], character))
    limit = counts[ranked[int(share * len(ranked))]]
    return {character for character in {*text, *counts} if counts[character] < limit}


def rare_kept(sources: Sequence[str], outputs: Sequence[str], references: Sequence[str], counts: Counter[str]) -> float:
    """Of the rare characters that the references keep from their sources, the percentage that the outputs do."""
    kept = [
        character in output
        for source, output, reference in zip(sources, outputs, references, strict=True)
        for character in set(source) & set(reference)
        if counts[character] < RARE
    ]
    return 100 * sum(kept) / len(kept)


def bleu_without(characters: set[str], outputs: Sequence[str], references: Sequence[str]) -> float:
    """BLEU if each of these were written as a sign for "unknown", as a model without a pointer must write them."""
    table = dict.fromkeys(map(ord, characters), _UNKNOWN)
    return bleu_score([output.translate(table) for output in outputs], references).score


def bleu_by_length(lengths: Sequence[int], outputs: Sequence[str], references: Sequence[str]) -> list[float]:
    """On the short sentences, then on the long ones."""
    parts = ([row for row, length in enumerate(lengths) if (length > LONG) == long] for long in (False, True))
    return [bleu_score([outputs[row] for row in rows], [references[row] for row in rows]).score for rows in parts]


def looping(sources: Sequence[str], outputs: Sequence[str]) -> float:
    """The percentage of outputs that repeat themselves where their source doesn't."""
    return 100 * sum(map(has_loop, sources, outputs)) / len(outputs)
