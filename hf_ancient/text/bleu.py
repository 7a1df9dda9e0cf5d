"""The one place where sacreBLEU's BLEU is set up. It is outside `metrics` so that training needs no `datasets`."""

from collections.abc import Sequence
from typing import Any

import sacrebleu

from .script import has_han


def is_chinese(references: Sequence[str]) -> bool:
    return 2 * sum(map(has_han, references)) > len(references)


def bleu_for(references: Sequence[str], tokenize: str | None = None, lowercase: bool = False) -> sacrebleu.BLEU:
    return sacrebleu.BLEU(tokenize=tokenize or ("zh" if is_chinese(references) else "13a"), lowercase=lowercase)


def bleu_score(outputs: Sequence[str], references: Sequence[str]) -> Any:
    """With its `score` and length `ratio`."""
    return bleu_for(references).corpus_score(list(outputs), [list(references)])
