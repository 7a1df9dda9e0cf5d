"""One training run, from pairs to a saved model."""

import logging
import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import torch
from transformers import set_seed

from ..backends.hardware import choose_device, gpu_memory, trade_memory_for_speed
from ..backends.loading import load_checkpoint
from ..errors import InputError
from ..formats.pair import Pair
from ..text.languages import is_classical_pair
from ..text.terms import RENDERED_AS, TERM_END
from .arguments import training_arguments
from .averaging import WeightAverage
from .batching import BatchStream
from .budget import Budget
from .classical_cleaning import CLEANING_VERSION
from .cleaning import TrainingPairs, select_pairs
from .model_card import model_card
from .new_model import borrow_embeddings, new_model
from .optimizer import build_optimizer
from .recipes import Recipe, fit_to_card
from .run_folder import RunFolder, read_history
from .tasks import dev_set, training_tasks
from .trainer import TranslatorTrainer
from .truecasing import apply_truecasing, learn_truecasing

# The trainer wants a last step even when the clock decides.
_ENDLESS = 10**8
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """
    Attributes:
        languages: Those of the pairs' source and target; for Chinese, the ancient one first.
        directions: The languages to translate into.
        start_from: A checkpoint to fine-tune.
        config_changes: Fields of that checkpoint's config to change.
        fit_batch: Divide each batch until it fits the GPU.
        data_name: What to call the data in messages.
    """

    output: Path
    architecture: str
    recipe: Recipe
    languages: Sequence[str]
    directions: Sequence[str]
    max_steps: int | None = None
    minutes: float | None = None
    seed: int = 0
    start_from: Path | None = None
    embeddings_from: str | None = None
    resume: bool = False
    compile: bool = False
    checkpoint_minutes: float = 10
    data_name: str = "the data"
    device: torch.device = field(default_factory=choose_device)
    report_to: Sequence[str] = ()
    config_changes: dict[str, Any] = field(default_factory=dict)
    fit_batch: bool = False


def train(run: Run, pairs: Iterable[Pair], dev: Sequence[Pair]) -> None:
    folder = RunFolder(run.output, run.resume)
    classical = is_classical_pair(run.languages)
    recipe = replace(
        run.recipe, noise=run.recipe.noise and classical, preprocess=run.recipe.preprocess and not classical
    )
    if run.fit_batch and (memory := gpu_memory(run.device)):
        recipe = fit_to_card(recipe, memory)
    checkpoint = folder.last_checkpoint()
    state = folder.check_checkpoint(checkpoint) if checkpoint else None
    data = select_pairs(pairs, recipe, classical)
    if not len(data.table):
        raise InputError(
            f"{run.data_name}: no pair is fit to train on (left out: {data.dropped}); "
            "check the data, or --set clean=false, min_confidence or max_characters"
        )
    settings = _settings(run, data)
    folder.check_same_run(settings)
    history = read_history(run.start_from) if run.start_from else []

    set_seed(run.seed)
    trade_memory_for_speed()
    model, tokenizer, table = _starting_point(replace(run, recipe=recipe), data.table, checkpoint)
    recipe = replace(recipe, terms=bool(model.config.term_token_ids) and recipe.terms)
    if run.compile:
        _compile_for_training(model)
    tasks = training_tasks(table, run.directions, model.config, tokenizer, recipe, run.seed)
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
    trainer = TranslatorTrainer(
        budget,
        average,
        dev_set(dev, run.directions, model.config, tokenizer, recipe),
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
            logger.info("%d pairs, %d weights; left out: %s", len(data.table), model.num_parameters(), data.dropped)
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
            folder.finish(model, tokenizer, history, model_card(model.config, history))
    if arguments.world_size > 1:
        # Gloo's threads need the GIL to free their last tensors, and abort the process if Python is already
        # exiting. Neither a barrier nor destroy_process_group() waits for them.
        time.sleep(1)


def _settings(run: Run, data: TrainingPairs) -> dict[str, Any]:
    """What must stay the same for a run to be carried on."""
    return {
        "data": data.fingerprint,
        "cleaning": CLEANING_VERSION if run.recipe.clean and is_classical_pair(run.languages) else None,
        "architecture": run.architecture,
        "directions": list(run.directions),
        "seed": run.seed,
        **asdict(run.recipe),
    }


def _starting_point(run: Run, table: pa.Table, checkpoint: Path | None) -> tuple[Any, Any, pa.Table]:
    """The model, its tokenizer, and the pairs in the letter case that it reads."""
    if origin := checkpoint or run.start_from:
        model, tokenizer = load_checkpoint(origin, **{} if checkpoint else run.config_changes)
        for language in reversed(run.directions):
            model.set_direction(language)
        if not checkpoint:
            _choose_terms(model.config, tokenizer, run.recipe)
        return model, tokenizer, apply_truecasing(table, run.languages, model.config.truecasing)
    truecasing = learn_truecasing(table, run.languages) if run.recipe.preprocess else None
    table = apply_truecasing(table, run.languages, truecasing)
    model, tokenizer = new_model(run.architecture, run.recipe, table, run.languages, run.directions)
    model.config.truecasing = truecasing
    _choose_terms(model.config, tokenizer, run.recipe)
    if run.embeddings_from:
        borrow_embeddings(model, tokenizer, run.embeddings_from)
    return model, tokenizer, table


def _choose_terms(config: Any, tokenizer: Any, recipe: Recipe) -> None:
    can_read = config.model_type == "copy-transformer" and is_classical_pair(config.languages)
    signs = tokenizer.convert_tokens_to_ids([TERM_END, RENDERED_AS]) if can_read and recipe.terms else None
    config.term_token_ids = signs


def _compile_for_training(model: torch.nn.Module) -> None:
    """Decoding has other shapes and arguments, and would cost more to compile than it saves."""

    def compile_layer(layer: Any) -> None:
        eager = layer.forward
        compiled = torch.compile(eager, dynamic=True)
        layer.forward = lambda *inputs: (compiled if layer.training else eager)(*inputs)

    for module in model.modules():
        if isinstance(module, torch.nn.ModuleList):
            for layer in module:
                compile_layer(layer)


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
