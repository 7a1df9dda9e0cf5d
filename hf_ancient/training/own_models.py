"""Making one of this project's own models ready to train."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from types import MethodType
from typing import Any

import pyarrow as pa
import torch

from ..backends.decoding import generate
from ..backends.loading import load_checkpoint
from ..pairs.pair import Pair
from ..text.languages import is_classical_pair
from ..text.terms import RENDERED_AS, TERM_END
from .data.truecasing import apply_truecasing, learn_truecasing
from .lora import add_adapter
from .new_model import borrow_embeddings, new_model
from .recipes import Recipe
from .request import Run
from .tasks import Lesson, dev_batches, dev_pairs, training_tasks


def own_lesson(run: Run, table: pa.Table, dev: Sequence[Pair], checkpoint: Path | None) -> Lesson:
    model, tokenizer, table = _starting_point(run, table, None if run.lora else checkpoint)
    recipe = replace(run.recipe, terms=bool(model.config.term_token_ids) and run.recipe.terms)
    if run.compile:
        _compile_for_training(model)

    def translate(sources: Sequence[str], language: str) -> list[str]:
        # Plain greedy search, so that curves compare whatever settings a checkpoint has been tuned to.
        start = model.config.start_token_id(language)
        options: dict[str, Any] = {"num_beams": 1, "encoder_repetition_penalty": 1.0, "decoder_start_token_id": start}
        return [hypothesis.text for hypothesis in generate(model, tokenizer, sources, **options)]

    return Lesson(
        add_adapter(model, run.start_from, checkpoint) if run.lora and run.start_from else model,
        tokenizer,
        training_tasks(table, run.directions, model.config, tokenizer, recipe, run.seed),
        dev_pairs(dev, run.languages, run.directions, recipe),
        dev_batches(dev, run.directions, model.config, tokenizer, recipe),
        translate,
    )


def _starting_point(run: Run, table: pa.Table, checkpoint: Path | None) -> tuple[Any, Any, pa.Table]:
    """The model, its tokenizer, and the pairs in the letter case that it reads."""
    if origin := checkpoint or run.start_from:
        model, tokenizer = load_checkpoint(origin, **{} if checkpoint else run.config_changes)
        for language in reversed(run.directions):
            model.set_direction(language)
        if not checkpoint and not run.lora:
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
    config.term_token_ids, config.reads_senses = signs, bool(signs and recipe.sense_share)


def _compile_for_training(model: torch.nn.Module) -> None:
    """Decoding has other shapes and arguments, and would cost more to compile than it saves."""

    def compile_layer(layer: Any) -> None:
        eager = type(layer).forward
        compiled = torch.compile(eager, dynamic=True)

        def forward(self: torch.nn.Module, *inputs: Any) -> Any:
            return (compiled if self.training else eager)(self, *inputs)

        # As a method, so that the copy which is exported runs on its own weights.
        layer.forward = MethodType(forward, layer)

    for module in model.modules():
        if isinstance(module, torch.nn.ModuleList):
            for layer in module:
                compile_layer(layer)
