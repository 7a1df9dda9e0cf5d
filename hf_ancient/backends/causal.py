"""Causal and chat models, run here through transformers."""

from collections.abc import Sequence
from typing import Any

import torch

from ..engine.running import Hypothesis
from ..text.languages import ENGLISH
from .base import Job, Segment, Traits
from .decoding import length_batches
from .prompts import write_prompt, writes_chinese
from .replies import read_reply

# For a model that thinks although its template was asked not to let it.
_THINKING_TOKENS = 2048


def prompt_ids(tokenizer: Any, prompt: str, is_chinese: bool) -> list[int]:
    """Up to where the translation starts. A model without a chat template is given a line to finish."""
    if not tokenizer.chat_template:
        return tokenizer(f"{prompt}\n{'译文：' if is_chinese else 'Translation:'}")["input_ids"]
    messages = [{"role": "user", "content": prompt}]
    return tokenizer.apply_chat_template(messages, add_generation_prompt=True, enable_thinking=False)["input_ids"]


def end_ids(model: Any, tokenizer: Any) -> list[int]:
    own = model.generation_config.eos_token_id
    return [
        end
        for end in dict.fromkeys([tokenizer.eos_token_id, *(own if isinstance(own, list) else [own])])
        if end is not None
    ]


class CausalBackend:
    def __init__(
        self, model: Any, tokenizer: Any, traits: Traits, template: str | None = None, with_context: bool = True
    ) -> None:
        self.model, self.tokenizer, self.traits, self._template = model, tokenizer, traits, template
        self._with_context = with_context
        self._ends = end_ids(model, tokenizer)
        self._context = getattr(model.config.get_text_config(), "max_position_embeddings", None) or 1 << 30

    def translate(self, segments: Sequence[Segment], job: Job) -> list[Hypothesis]:
        prompts = [self._encode(segment, str(job.target)) for segment in segments]
        is_chinese = writes_chinese(self.traits.languages, job.target)
        results = [Hypothesis("", failure="cut_off")] * len(segments)
        fitting = [index for index, ids in enumerate(prompts) if len(ids) < self._context]
        for batch in length_batches([len(prompts[index]) for index in fitting], job.beams or 1):
            rows = [fitting[place] for place in batch]
            replies = self._generate([prompts[row] for row in rows], max(self._room(segments[r]) for r in rows), job)
            for row, (reply, is_whole) in zip(rows, replies, strict=True):
                results[row] = read_reply(segments[row].text, reply, is_whole, is_chinese, job.target == ENGLISH)
            job.on_progress(len(rows))
        return results

    def _room(self, segment: Segment) -> int:
        thinks = "</think>" in str(self.tokenizer.chat_template) and "enable_thinking" not in str(
            self.tokenizer.chat_template
        )
        return 4 * len(self.tokenizer(segment.text)["input_ids"]) + 48 + _THINKING_TOKENS * thinks

    def _encode(self, segment: Segment, target: str) -> list[int]:
        """With the sentences before, if they leave room for the translation."""
        for before in (segment.before * self._with_context, ()):
            prompt = write_prompt(segment._replace(before=before), self.traits.languages, target, self._template)
            ids = prompt_ids(self.tokenizer, prompt, writes_chinese(self.traits.languages, target))
            if len(ids) + self._room(segment) <= self._context:
                break
        return ids

    @torch.inference_mode()
    def _generate(self, prompts: list[list[int]], room: int, job: Job) -> list[tuple[str, bool]]:
        width = max(map(len, prompts))
        padded = [[self._ends[0]] * (width - len(ids)) + ids for ids in prompts]
        masks = [[0] * (width - len(ids)) + [1] * len(ids) for ids in prompts]
        is_chat = bool(self.tokenizer.chat_template)
        generated = self.model.generate(
            input_ids=torch.tensor(padded, device=self.model.device),
            attention_mask=torch.tensor(masks, device=self.model.device),
            max_new_tokens=min(room, self._context - width),
            do_sample=False,
            num_beams=job.beams or 1,
            eos_token_id=self._ends,
            pad_token_id=self._ends[0],
        )
        replies = []
        for ids in generated[:, width:].tolist():
            stop = next((place for place, token in enumerate(ids) if token in self._ends), None)
            text = self.tokenizer.decode(ids[:stop], skip_special_tokens=True)
            line, line_end, _ = text.lstrip().partition("\n")
            replies.append((text, stop is not None) if is_chat else (line, stop is not None or bool(line_end)))
        return replies
