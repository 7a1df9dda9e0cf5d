"""Several systems' scores on one test set, beside that of copying the source."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sacrebleu.significance import PairedTest

from ..pairs.pair import Pair
from ..text.bleu import bleu_for, is_chinese
from .bleu import Bleu
from .character import CharacTer
from .chrf import Chrf
from .ter import Ter

METRICS: dict[str, tuple[Any, dict[str, Any]]] = {
    "bleu": (Bleu, {}),
    "bleu_lowercase": (Bleu, {"lowercase": True}),
    "chrf": (Chrf, {}),
    "ter": (Ter, {}),
    "character": (CharacTer, {}),
}
System = tuple[str, Sequence[str]]


def _compute(metric: str, outputs: Sequence[str], references: Sequence[str]) -> dict[str, Any]:
    module, options = METRICS[metric]
    return module(keep_in_memory=True).compute(predictions=outputs, references=references, **options)


def _groups(pairs: Sequence[Pair], by: str | None) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for row, pair in enumerate(pairs if by else ()):
        groups[(pair.origin if by == "origin" else pair.document.split("/")[0]) or "unknown"].append(row)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def compare(pairs: Sequence[Pair], systems: Sequence[System], by: str | None = None) -> dict[str, Any]:
    """`by` is "book" or "origin". Each system after the first gets a `p_value` for its BLEU against the first's."""
    references = [pair.target for pair in pairs]
    chinese = is_chinese(references)
    # The others measure words and letter case.
    metrics = ["bleu", "chrf"] if chinese else list(METRICS)
    bleu = bleu_for(references)
    groups = _groups(pairs, by)

    signatures, rows = {}, []
    for name, outputs in [*systems, ("copy", [pair.source for pair in pairs])]:
        results = {metric: _compute(metric, outputs, references) for metric in metrics}
        signatures = {metric: result["signature"] for metric, result in results.items()}
        row = {"name": name} | {metric: round(result["score"], 4) for metric, result in results.items()}
        row["length_ratio"] = round(results["bleu"]["length_ratio"], 4)
        if groups:
            row["bleu_by_group"] = {
                group: round(
                    bleu.corpus_score([outputs[at] for at in members], [[references[at] for at in members]]).score,
                    4,
                )
                for group, members in groups.items()
            }
        rows.append(row)
    if len(systems) > 1:
        _, tested = PairedTest(list(systems), {"BLEU": bleu}, [references], test_type="bs", n_samples=1000)()
        for row, result in zip(rows[1:], tested["BLEU"][1:], strict=False):
            # sacreBLEU gives a system its smallest p-value against itself.
            is_same = row["bleu"] == rows[0]["bleu"]
            row["p_value"] = 1.0 if is_same else round(result.p_value, 4)  # type: ignore[union-attr, arg-type]
    sizes = {"groups": {group: len(members) for group, members in groups.items()}} if groups else {}
    return {"pairs": len(pairs), "systems": rows[:-1], "copy": rows[-1], "signatures": signatures, **sizes}
