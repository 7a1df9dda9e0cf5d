"""Which of a word's renderings a translation gave it."""

from collections.abc import Sequence

from ..text.overlap import shared_positions
from ..words.lexicon import Rendering

# Translation moves words about, so a rendering may stand a little outside the word's own place.
_SLACK = 3


def sense_in(source: str, start: int, end: int, translation: str, renderings: Sequence[Rendering]) -> str:
    """Both texts are folded. "" if none stands at the word's place."""
    present = [rendering for rendering in renderings if rendering.text in translation]
    shared = shared_positions(source, translation) if present else []
    low = max((new + 1 for old, new in shared if old < start), default=0)
    high = min((new for old, new in shared if old >= end), default=len(translation))
    # What was copied from the rest of the sentence renders that.
    others = {new for old, new in shared if not start <= old < end}
    best = 0.0, ""
    for text, count in present:
        place = translation.find(text, max(0, low - _SLACK - len(text)))
        while 0 <= place <= high + _SLACK:
            if others.isdisjoint(range(place, place + len(text))):
                # 逃跑 holds 跑, and the longer is meant.
                best = max(best, (count * 30 ** len(text) * (1 if low <= place < high else 0.05), text))
            place = translation.find(text, place + 1)
    return best[1]
