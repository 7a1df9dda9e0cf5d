"""A paired bootstrap between systems that need not be at hand together, as sacreBLEU's needs them to be."""

from collections.abc import Sequence

import numpy as np

from hf_ancient.text.bleu import bleu_for

RESAMPLES = 1000


def resampled_bleu(outputs: Sequence[str], references: Sequence[str]) -> list[float]:
    """BLEU on each resample of the sentences. Every system gets the same resamples, which is what pairs them."""
    bleu = bleu_for(references)
    scores = (bleu.corpus_score([output], [[wanted]]) for output, wanted in zip(outputs, references, strict=True))
    counts = np.array([[*score.counts, *score.totals, score.sys_len, score.ref_len] for score in scores])
    # NumPy promises the same numbers from this generator in every version, and from no other.
    draws = np.random.RandomState(0).randint(len(counts), size=(RESAMPLES, len(counts)))
    sums = (counts[draw].sum(0).tolist() for draw in draws)
    return [round(bleu.compute_bleu(total[:4], total[4:8], *total[8:]).score, 2) for total in sums]


def gain_interval(resampled: Sequence[float], rival: Sequence[float]) -> tuple[float, float]:
    """The middle 95% of the gains over the rival."""
    low, high = np.percentile(np.subtract(resampled, rival), [2.5, 97.5])
    return float(low), float(high)
