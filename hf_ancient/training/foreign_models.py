"""Making someone else's sequence-to-sequence or causal model ready to train, on what it will be asked in use."""

import logging
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from transformers import GenerationConfig

from ..backends.base import Job, Segment
from ..backends.causal import end_ids, prompt_ids
from ..backends.choosing import RECORD_NAME, local_backend
from ..backends.loading import load_checkpoint
from ..backends.prompts import write_prompt
from ..backends.seq2seq import prepare_request
from ..models.modeling_translator import IGNORED
from ..pairs.pair import Pair
from ..text.languages import is_classical_pair
from .data.batching import Batch, LengthBuckets, weighted_rows
from .data.cleaning import select_pairs
from .data.term_noise import Example, withhold_terms
from .lora import add_adapter
from .recipes import for_dev
from .request import Run
from .tasks import Lesson, dev_pairs

# Large models take far longer over a dev set than ours.
_DEV_PAIRS = 100
_SAMPLE = 200
logger = logging.getLogger(__name__)


def _stack(rows: Sequence[list[int]], filler: int) -> torch.Tensor:
    return torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=filler)


class ForeignTask:
    def __init__(self, table: pa.Table, run: Run, model: Any, tokenizer: Any) -> None:
        self.table, self.tokenizer, self.languages, self.target = table, tokenizer, run.languages, run.directions[0]
        self.is_reversed, self.is_causal = self.target == run.languages[0], not model.config.is_encoder_decoder
        self.limit = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        source = run.languages[self.is_reversed]
        self.prefix = "" if self.is_causal else prepare_request(model, tokenizer, source, self.target).prefix
        self.end = end_ids(model, tokenizer)[0]
        self.rows = weighted_rows(table["genre"], run.recipe.genre_weights, run.seed)
        # Tokenising a whole corpus only to sort it would take minutes, so a sample gives the tokens for a character.
        lengths = np.sum([pc.utf8_length(table[side]).to_numpy() for side in ("source", "target")], 0)
        some = np.arange(0, len(table), 1 + len(table) // _SAMPLE)
        sample = [sources + targets for sources, targets in map(self._encode, table.take(some).to_pylist())]
        scale = sum(map(len, sample)) / lengths[some].sum()
        self.unknown_share = sum(ids.count(tokenizer.unk_token_id) for ids in sample) / sum(map(len, sample))
        self.buckets = LengthBuckets([np.ceil(lengths * scale)[self.rows]], run.recipe, (run.seed, 0))

    def _encode(self, row: dict[str, str]) -> tuple[list[int], list[int]]:
        example = Example(row["source"], row["target"], tuple(row["terms"].split()))
        if self.is_reversed:
            example = Example(example.target, example.source)
        if not self.is_causal:
            source, target, _ = withhold_terms(example)
            encoded = self.tokenizer(self.prefix + source, text_target=target)
            return encoded["input_ids"][: self.limit], encoded["labels"][: self.limit]
        prompt = write_prompt(Segment(example.source, example.terms), self.languages, self.target)
        answer = self.tokenizer(example.target, add_special_tokens=False)["input_ids"]
        return prompt_ids(self.tokenizer, prompt, is_classical_pair(self.languages)), [*answer, self.end]

    def __call__(self, index: int, rng: random.Random) -> Batch:
        pairs = list(map(self._encode, self.table.take(self.rows[self.buckets.rows(index)]).to_pylist()))
        if self.is_causal:
            # Only the answer is learnt. Of a pair that is too long, the start of the prompt goes.
            start = -self.limit if self.limit else 0
            pairs = [((ids + answer)[start:], ([IGNORED] * len(ids) + answer)[start:]) for ids, answer in pairs]
        inputs, labels = zip(*pairs, strict=True)
        return {
            "input_ids": _stack(inputs, self.tokenizer.pad_token_id or 0),
            "attention_mask": _stack([[1] * len(ids) for ids in inputs], 0),
            "labels": _stack(labels, IGNORED),
        }


def foreign_lesson(run: Run, table: pa.Table, dev: Sequence[Pair], checkpoint: Path | None) -> Lesson:
    assert run.start_from is not None
    # Weights that are trained must be float32, which they are on the CPU. Frozen ones may be halves.
    place, device = (run.start_from, run.device) if run.lora else (checkpoint or run.start_from, torch.device("cpu"))
    model, tokenizer = load_checkpoint(place, device)
    # transformers drops the fields that it doesn't know from a generation config that came from the model's own.
    settings = {name: value for name, value in model.generation_config.to_diff_dict().items() if name[0] != "_"}
    record = {"languages": list(run.languages), "directions": list(run.directions)}
    model.generation_config = GenerationConfig(**settings | {RECORD_NAME: record})
    task = ForeignTask(table, run, model, tokenizer)
    if task.unknown_share > 0.05:
        logger.warning(
            "%s has no token for much of this text, and can't learn it; choose another model", run.start_from
        )
    dev = dev[:: 1 + len(dev) // _DEV_PAIRS]
    batches = {}
    if dev_table := select_pairs(dev, run.recipe, is_classical_pair(run.languages)).table:
        dev_task = ForeignTask(dev_table, replace(run, recipe=for_dev(run.recipe)), model, tokenizer)
        batches[run.directions[0]] = [dev_task(index, random.Random()) for index in range(len(dev_task.buckets))]
    backend = local_backend(model, tokenizer)

    def translate(sources: Sequence[str], language: str) -> list[str]:
        return [found.text for found in backend.translate(list(map(Segment, sources)), Job(language, beams=1))]

    trained = add_adapter(model, run.start_from, checkpoint) if run.lora else model
    return Lesson(
        trained, tokenizer, {task: 1.0}, dev_pairs(dev, run.languages, run.directions, run.recipe), batches, translate
    )
