"""From what the user asked for to a run: languages, directions, recipe and dev pairs."""

import logging
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download

from ..backends.hardware import choose_device
from ..backends.loading import load_checkpoint
from ..engine.card import locate
from ..errors import InputError
from ..extras import import_extra
from ..models.configuration_translator import TranslatorConfig
from ..pairs.pair import Pair
from ..pairs.parallel import ParallelData
from ..storage.outputs import owning_folder
from ..text.languages import ANCIENT, MODERN, is_classical_pair
from .arguments import check_trackers
from .recipes import FITTED, choose_recipe, resumed_recipe
from .request import Run
from .run import train
from .run_folder import RunFolder, last_recipe
from .tasks import MAX_DEV_PAIRS

# Lower than for training from scratch, which would wash out what the model knows.
FINE_TUNING = {"learning_rate": 3e-4, "warmup_steps": 10, "cooldown": 0.5}
# Muon and our noise suit models that were first trained with them.
_FOREIGN = {"optimizer": "adam", "learning_rate": 1e-4, "weight_decay": 0.0, "batches_per_step": 2, "noise": False}
_LORA = {"optimizer": "adam", "learning_rate": 5e-4, "weight_decay": 0.0}
_KEPT = ("terse_below", "terse_by_genre", "sense_share")
logger = logging.getLogger(__name__)


def plan_and_train(data: ParallelData, output: Path, device: str | None, **request: Any) -> None:
    chosen = choose_device(device)
    if chosen.index:
        raise InputError(f"`train` takes the first GPU; to use another, set CUDA_VISIBLE_DEVICES={chosen.index}")
    check_trackers(request["report_to"])
    # Under torchrun, one process holds the folder for all.
    with owning_folder(output) if os.environ.get("RANK", "0") == "0" else nullcontext():
        started_with = RunFolder(output, request["resume"]).started_with()
        _plan_and_train(data, started_with, output=output, device=chosen, **request)


def _plan_and_train(
    data: ParallelData,
    started_with: dict[str, Any] | None,
    split: str,
    dev_paths: Sequence[Path] | None,
    architecture: str | None,
    to: str | None,
    start_from: str | None,
    preset: str,
    overrides: dict[str, Any],
    **settings: Any,
) -> None:
    base: Path | str | None = None
    config = None
    if settings["lora"]:
        import_extra("peft", "lora")
        if not start_from:
            raise InputError("an adapter needs a model to adapt; give --from, or leave out --lora")
    if start_from:
        base, kind, config = _base_model(start_from, architecture)
        architecture = kind
    if config:
        data = replace(data, given_languages=data.given_languages or config.languages)
        # The text must be prepared as it was for the model's first run.
        overrides["preprocess"] = config.truecasing is not None
    architecture = architecture or "copy-transformer"
    languages = list(config.languages if config else data.languages)
    if set(languages) != set(data.languages):
        raise InputError(f"{start_from}: its languages are {languages} and the data's differ; train a new model")
    if not config and is_classical_pair(languages):
        languages = [ANCIENT, MODERN]
    if len(set(languages)) < 2 or to not in (None, *languages):
        raise InputError(
            f"{data}: can't train into {to or languages[1]!r} on pairs of {' and '.join(languages)}; "
            "correct --to, or name the sides with --source and --target"
        )
    both_ways = is_classical_pair(languages) and architecture in ("copy-transformer", "copy-lstm")
    if preset == "paper":  # Each of the paper's models has one direction. A run that has begun keeps its own.
        both_ways = both_ways and len((started_with or {}).get("directions", ())) == 2
    directions = [to] if to else config.directions if config else languages[::-1] if both_ways else languages[1:]

    pairs: Iterable[Pair] = data.read(split, languages)
    if dev_paths:
        config_name = data.config if list(dev_paths) == list(data.paths) else None
        dev = list(replace(data, paths=dev_paths, config=config_name).read("validation", languages))
    elif "validation" in data.splits() and "validation" not in split:
        dev = list(data.read("validation", languages))
    else:
        dev = []
        pairs = _hold_out(pairs, dev)
    if started_with:
        recipe = resumed_recipe(architecture, started_with, overrides)
    else:
        tuning = _fine_tuning(base, config, settings["lora"]) if base else {}
        recipe = choose_recipe(architecture, preset, tuning | overrides)
    changes = {name: value for name, value in recipe.model.items() if name in overrides or name == "dropout"}
    if base and preset != "default" and len(changes) < len(recipe.model):
        logger.warning("%s keeps its own shape; the preset %s gives it only the other settings", start_from, preset)
    run = Run(
        architecture=architecture,
        recipe=recipe,
        languages=languages,
        directions=directions,
        start_from=base,
        base_name=start_from,
        data_name=str(data),
        config_changes=changes,
        fit_batch=preset == "gpu" and "batch_tokens" not in overrides,
        preset=preset,
        fitted=() if started_with else [name for name in FITTED if name not in overrides],
        **settings,
    )
    train(run, pairs, dev)


def _fine_tuning(base: Path | str, config: Any, lora: bool) -> dict[str, Any]:
    settings = FINE_TUNING | ({"terms": bool(config.term_token_ids)} if config else _FOREIGN)
    if config and isinstance(base, Path):
        # They say what the model's start token stands for. Without them it would unlearn its fuller translations.
        settings |= {name: value for name, value in last_recipe(base).items() if name in _KEPT}
    return settings | _LORA if lora else settings


def _base_model(name: str, architecture: str | None) -> tuple[Path | str, str, Any]:
    """Where it is, its architecture, and its config if that is one of ours."""
    config, place = load_checkpoint(name)[0].config, locate(name)
    if architecture not in (None, config.model_type):
        raise InputError(f"{name}: this is a {config.model_type}, not a {architecture}; leave out --arch")
    if not isinstance(config, TranslatorConfig):
        return place, config.model_type, None
    return Path(snapshot_download(place)) if isinstance(place, str) else place, config.model_type, config


def _hold_out(pairs: Iterable[Pair], dev: list[Pair]) -> Iterator[Pair]:
    """Move one source in 25 to `dev` until it is full. A source that recurs stays out of training."""
    held: set[str] = set()
    for count, pair in enumerate(pairs):
        # The first pairs always train, so that a handful is enough to start.
        chosen = count >= 10 and len(dev) < MAX_DEV_PAIRS and zlib.crc32(pair.source.encode()) % 25 == 0
        if chosen and pair.source not in held:
            held.add(pair.source)
            dev.append(pair)
        elif pair.source not in held:
            yield pair
