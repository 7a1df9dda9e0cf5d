"""One training run, from pairs to a saved model."""

import logging
import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pyarrow.compute as pc
import torch
from transformers import set_seed

from ..backends.hardware import gpu_memory, trade_memory_for_speed
from ..errors import InputError
from ..pairs.pair import Pair
from ..text.languages import is_classical_pair
from ..text.plurals import counted
from .arguments import training_arguments
from .averaging import WeightAverage
from .best_weights import BestWeights
from .budget import Budget
from .data.batching import BatchStream
from .data.classical_cleaning import CLEANING_VERSION
from .data.cleaning import TrainingPairs, select_pairs
from .data.data_traces import fits_traces
from .foreign_models import foreign_lesson
from .model_card import model_card
from .optimizer import build_optimizer
from .own_models import own_lesson
from .recipes import ARCHITECTURES, Recipe, fit_to_card, fit_to_data
from .request import Run
from .run_folder import RunFolder, read_history
from .trainer import TranslatorTrainer

# The trainer wants a last step even when the clock decides.
_ENDLESS = 10**8
logger = logging.getLogger(__name__)


def train(run: Run, pairs: Iterable[Pair], dev: Sequence[Pair]) -> None:
    folder = RunFolder(run.output, run.resume)
    classical = is_classical_pair(run.languages)
    recipe = replace(
        run.recipe, noise=run.recipe.noise and classical, preprocess=run.recipe.preprocess and not classical
    )
    checkpoint = folder.last_checkpoint()
    state = folder.check_checkpoint(checkpoint) if checkpoint else None
    data = select_pairs(pairs, recipe, classical)
    if not len(data.table):
        raise InputError(
            f"{run.data_name}: no pair is fit to train on (left out: {data.dropped}); "
            "check the data, or --set clean=false, min_confidence or max_characters"
        )
    characters = sum(pc.sum(pc.utf8_length(data.table[side])).as_py() for side in ("source", "target"))
    run = replace(run, recipe=fit_to_data(run.recipe, characters, run.max_steps, run.fitted))
    recipe = replace(recipe, **{name: getattr(run.recipe, name) for name in run.fitted})
    if run.fit_batch and (memory := gpu_memory(run.device)):
        recipe = fit_to_card(recipe, memory)
    settings = _settings(run, data)
    folder.check_same_run(settings, lambda checkpoint: fits_traces(run, checkpoint, data, dev))
    history = read_history(run.start_from) if isinstance(run.start_from, Path) else []

    set_seed(run.seed)
    trade_memory_for_speed()
    prepare = own_lesson if run.architecture in ARCHITECTURES else foreign_lesson
    lesson = prepare(replace(run, recipe=recipe), data.table, dev, checkpoint)
    model, tokenizer, tasks = lesson.model, lesson.tokenizer, lesson.tasks
    steps = run.max_steps or _steps_for_epochs(tasks, recipe)
    budget = Budget(recipe, steps, run.minutes, run.checkpoint_minutes)
    arguments = training_arguments(
        run.output, recipe, _ENDLESS if run.minutes else steps, run.seed, run.device, run.report_to
    )
    optimizer = build_optimizer(model.to(arguments.device), recipe)
    batches_per_step = arguments.gradient_accumulation_steps * arguments.world_size
    # Carry on through the data from where these weights left off.
    first_batch = sum(earlier["batches"] for earlier in history)
    average = WeightAverage(model, recipe.average_steps)
    best = BestWeights(model, run.output) if recipe.keep_best else None
    trainer = TranslatorTrainer(
        budget,
        average,
        best,
        lesson,
        model=model,
        args=arguments,
        train_dataset=BatchStream(tasks, run.seed, first_batch, arguments.max_steps * batches_per_step),
        processing_class=tokenizer,
        optimizers=(
            optimizer,
            torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: budget.learning_rate_factor(step)),
        ),
    )

    with arguments.main_process_first(local=False):
        if arguments.should_save:
            folder.begin(settings)
            if best and not checkpoint:
                best.forget()
            pairs_kept = counted(len(data.table), "pair")
            logger.info("%s, %d weights; left out: %s", pairs_kept, model.num_parameters(), data.dropped)
            if data.mended:
                logger.info("mended: %s", data.mended)
            if not dev:
                logger.info("there are too few pairs to hold any out; give --dev to see scores")
    if checkpoint and state:
        budget.restore(state["budget"])
        average.restore(checkpoint)
    if not state or budget.spent(state["global_step"]) < 1:
        trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
        state = asdict(trainer.state)
    elif folder.finished_at() == state["global_step"]:
        raise InputError(f"{run.output}: the run has already spent this budget; give a larger one")
    if arguments.should_save:
        history.append(_record(run, data, state, budget, batches_per_step))
        with average.applied():
            if best and (step := best.restore()):
                history[-1]["kept_step"] = step
                logger.info("keeping the weights of step %d, whose dev BLEU was best", step)
            folder.finish(model, tokenizer, history, model_card(run, history))
    if arguments.world_size > 1:
        # Gloo's threads need the GIL to free their last tensors, and abort the process if Python is already
        # exiting. Neither a barrier nor destroy_process_group() waits for them.
        time.sleep(1)


def _settings(run: Run, data: TrainingPairs) -> dict[str, Any]:
    """What must stay the same for a run to be carried on."""
    return {
        "data": data.fingerprint,
        "raw_data": data.raw_fingerprint,
        "cleaning": CLEANING_VERSION if run.recipe.clean and is_classical_pair(run.languages) else None,
        "architecture": run.architecture,
        "directions": list(run.directions),
        "seed": run.seed,
        "lora": run.lora,
        "preset": run.preset,
        "--from": run.start_from is not None,
        **asdict(run.recipe),
    }


def _steps_for_epochs(tasks: dict[Any, float], recipe: Recipe) -> int:
    main, share = next(iter(tasks.items()))
    return math.ceil(recipe.epochs * len(main.buckets) * sum(tasks.values()) / share / recipe.batches_per_step)


def _record(run: Run, data: TrainingPairs, state: dict[str, Any], budget: Budget, batches: int) -> dict[str, Any]:
    curve = [entry for entry in state["log_history"] if "dev" in entry]
    for entry in curve:
        for scores in entry["dev"].values():
            scores.pop("samples")
    return {
        "pairs": len(data.table),
        "left_out": data.dropped,
        "mended": data.mended,
        "recipe": asdict(run.recipe),
        "embeddings_from": run.embeddings_from,
        "seed": run.seed,
        "steps": state["global_step"],
        "batches": state["global_step"] * batches,
        "core_hours": round(budget.core_seconds / 3600, 3),
        "curve": curve,
    }
