"""Finding the repetitions that a model fell into, and getting it out of them."""

import re
from collections.abc import Sequence
from typing import Any

from ..text.terms import TERM_END
from .decoding import Hypothesis, generate

_REPETITION = re.compile(r"(.{1,24}?)\1{2,}|(.{6,40}?)\2+", re.DOTALL)
# A phrase that is said again at once, or that ends one clause and opens the next.
_ECHO = re.compile(r"(\w{2,}).?\1|(\w{3,})..\2")
# Tried in turn. Banning repeated n-grams would end every loop, but also alter names and numbers that recur.
_SECOND_TRIES: tuple[dict[str, Any], ...] = (
    {"repetition_penalty": 1.5},
    {"repetition_penalty": 2.0, "length_penalty": 1.0, "encoder_repetition_penalty": 1.0},
)


def _most_repeats(text: str) -> int:
    return max((len(run[0]) // len(run[1] or run[2]) for run in _REPETITION.finditer(text)), default=1)


def stop_loops(source: str, output: str) -> str:
    """Cut back any repetition to what the source has. 善哉善哉善哉 may well become 好啊好啊好啊."""
    allowed = max(_most_repeats(source), 1 + bool(_ECHO.search(source)))
    return _REPETITION.sub(lambda run: run[0][: len(run[1] or run[2]) * allowed], output)


def _loops(source: str, hypothesis: Hypothesis) -> bool:
    return stop_loops(source.rpartition(TERM_END)[2], hypothesis.text) != hypothesis.text


def retry_loops(
    model: Any, tokenizer: Any, sources: Sequence[str], hypotheses: Sequence[Hypothesis], **options: Any
) -> list[Hypothesis]:
    """Search again wherever the output loops, as cutting a loop short loses the rest of the sentence."""
    results = list(hypotheses)
    looping: Sequence[int] = range(len(sources))
    for penalties in _SECOND_TRIES:
        looping = [index for index in looping if _loops(sources[index], results[index])]
        again = generate(model, tokenizer, [sources[index] for index in looping], **(options | penalties))
        for index, found in zip(looping, again, strict=True):
            if not _loops(sources[index], found):
                results[index] = found
    return results
