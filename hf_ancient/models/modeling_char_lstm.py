"""A character-level LSTM encoder and decoder, with no attention and no pointer."""

import math
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import initialization as init
from transformers.modeling_layers import GradientCheckpointingLayer

from .configuration_char_lstm import CharLstmConfig
from .modeling_translator import DecoderCache, SourceEncoder, TranslatorModel
from .pointer import FLOOR, Prediction

IMPOSSIBLE = math.log(FLOOR)


class Alphabet(nn.Module):
    """One side's characters as vectors. Tokens outside the alphabet share one spare slot."""

    slots: Tensor

    def __init__(self, config: CharLstmConfig, token_ids: list[int] | None) -> None:
        super().__init__()
        self.token_ids = token_ids or list(range(config.vocab_size))
        self.size = len(self.token_ids) + 1
        self.width = config.embedding_size or self.size
        self.learnt = nn.Embedding(self.size, self.width) if config.embedding_size else None
        self.register_buffer("slots", torch.zeros(config.vocab_size, dtype=torch.long))

    def initial_slots(self) -> Tensor:
        slots = torch.full((len(self.slots),), self.size - 1)
        slots[self.token_ids] = torch.arange(self.size - 1)
        return slots

    def cover(self, vocab_size: int) -> list[int]:
        if vocab_size <= max(self.token_ids):
            raise ValueError(f"the alphabet has token {max(self.token_ids)}, so the vocabulary can't be {vocab_size}")
        self.slots = F.pad(self.slots, (0, vocab_size - len(self.slots)), value=self.size - 1)
        return self.token_ids

    def forward(self, ids: Tensor, dtype: torch.dtype) -> Tensor:
        slots = self.slots[ids]
        return F.one_hot(slots, self.size).to(dtype) if self.learnt is None else self.learnt(slots)


class Lstm(GradientCheckpointingLayer, nn.LSTM):
    """An LSTM that can be run again for the backward pass."""

    def __init__(self, width: int, config: CharLstmConfig) -> None:
        nn.LSTM.__init__(self, width, config.hidden_size, config.num_layers, batch_first=True)


class CharLstmEncoder(SourceEncoder):
    def __init__(self, config: CharLstmConfig) -> None:
        super().__init__()
        self.embedding = Alphabet(config, config.source_alphabet)
        self.lstm = Lstm(self.embedding.width, config)

    def encode(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        # Runs from one row's end to the next. On a CPU, a packed sequence's backward pass takes quadratic time.
        inputs = self.embedding(ids, next(self.parameters()).dtype)
        lengths = mask.sum(1)
        ends = sorted({*lengths.tolist(), ids.shape[1]} - {0})
        sizes = [end - start for start, end in pairwise([0, *ends])]
        state = inputs.new_zeros(2, self.lstm.num_layers, len(ids), self.lstm.hidden_size)
        outputs = []
        for stretch, end in zip(inputs.split(sizes, 1), ends, strict=True):
            output, after = self.lstm(stretch, tuple(state))
            state = torch.where(lengths[:, None] >= end, torch.stack(after), state)
            outputs.append(output)
        return torch.cat(outputs, 1) * mask[..., None], state.permute(2, 0, 1, 3)


class CharLstmForConditionalGeneration(TranslatorModel):
    config: CharLstmConfig
    supports_gradient_checkpointing = True

    def __init__(self, config: CharLstmConfig) -> None:
        super().__init__(config)
        self.encoder = CharLstmEncoder(config)
        self.alphabet = Alphabet(config, config.target_alphabet)
        self.lstm = Lstm(self.alphabet.width, config)
        self.dense = nn.Linear(config.hidden_size, self.alphabet.size - 1)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, Alphabet):
            init.copy_(module.slots, module.initial_slots())

    def resize_token_embeddings(self, new_num_tokens: int | None = None, *arguments: Any, **keywords: Any) -> nn.Module:
        """The alphabets stay as they are, so new tokens are read as unknown and never written."""
        size = new_num_tokens or self.config.vocab_size
        self.config.source_alphabet, self.config.target_alphabet = (
            alphabet.cover(size) for alphabet in (self.encoder.embedding, self.alphabet)
        )
        self.config.vocab_size = size
        return self.get_input_embeddings()

    def decode(self, ids: Tensor, source: Any, cache: DecoderCache) -> Prediction:
        state = cache.per_beam.get("state", source.final_state)  # (batch, 2, layers, hidden)
        start = tuple(state.permute(1, 2, 0, 3).contiguous())
        outputs, end = self.lstm(self.alphabet(ids, self.dense.weight.dtype), start)
        cache.per_beam["state"] = torch.stack(end).permute(2, 0, 1, 3)
        scores = F.pad(self.dense(outputs).log_softmax(-1), (0, 1), value=IMPOSSIBLE)
        return Prediction(scores[..., self.alphabet.slots])
