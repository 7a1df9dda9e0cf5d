"""Truecasing the tokenised training pairs."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from ...text.truecasing import Truecaser


def learn_truecasing(table: pa.Table, languages: Sequence[str]) -> dict[str, str]:
    """For each language, the words that keep their capital, as a config stores them."""
    return {
        language: " ".join(sorted(Truecaser.learn(text.as_py().split() for text in side).names))
        for language, side in zip(languages, table.columns[:2], strict=True)
    }


def apply_truecasing(table: pa.Table, languages: Sequence[str], truecasing: Mapping[str, str] | None) -> pa.Table:
    if truecasing is None:
        return table
    sides = []
    for language, side in zip(languages, table.columns[:2], strict=True):
        truecase = Truecaser(truecasing[language].split())
        sides.append(pa.array((" ".join(truecase(text.as_py().split())) for text in side), side.type))
    return pa.table([*sides, *table.columns[2:]], schema=table.schema)
