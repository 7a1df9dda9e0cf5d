"""Whether a run was started on these pairs, if it recorded them only as another release had cleaned them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ...pairs.pair import Pair
from ...storage.stored import opening, read_json
from ...text.script import fold, has_han
from ..request import Run
from ..run_folder import read_history
from .cleaning import TrainingPairs

# Cleaning drops and mends a few pairs, and with them a few characters.
_LEAST_SHARED = 0.85
_SAMPLE = 400_000
_REMEDY = "restore it, or go on from the weights with --from"


def fits_traces(run: Run, checkpoint: Path, data: TrainingPairs, dev: Sequence[Pair]) -> bool:
    """Every trace that the data left in the run must fit, and there must be one."""
    verdicts = []
    if history := read_history(run.output):
        then = history[-1]["pairs"] + sum(history[-1]["left_out"].values())
        verdicts.append(abs(then - len(data.table) - sum(data.dropped.values())) <= then // 100)
    if samples := _dev_samples(checkpoint):
        verdicts.append(samples <= {fold(text) for pair in dev for text in pair[:2]})
    if not run.start_from:
        verdicts.append(_fits_vocabulary(checkpoint, data, run.recipe.vocabulary))
    return bool(verdicts) and all(verdicts)


def _dev_samples(checkpoint: Path) -> set[str]:
    path = checkpoint / "trainer_state.json"
    with opening(path, _REMEDY):
        scored = [entry["dev"] for entry in read_json(path, dict, _REMEDY)["log_history"] if "dev" in entry]
        return {fold(text) for last in scored[-1:] for scores in last.values() for text, _ in scores.get("samples", ())}


def _fits_vocabulary(checkpoint: Path, data: TrainingPairs, size: int) -> bool:
    """A new model's vocabulary is its data's commonest characters."""
    path = checkpoint / "tokenizer.json"
    with opening(path, _REMEDY):
        known = set(filter(has_han, read_json(path, dict, _REMEDY)["model"]["vocab"]))
    sample = data.table.take(list(range(0, len(data.table), 1 + len(data.table) // _SAMPLE))).to_pydict()
    counts = Counter(fold("".join(sample["source"] + sample["target"])))
    common = {character for character, _ in counts.most_common(size) if has_han(character)}
    return len(known & common) >= _LEAST_SHARED * max(len(known), len(common))
