"""A character-level LSTM encoder and decoder, with no pointer. Its paper's has no attention either."""

import math
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import initialization as init
from transformers.modeling_layers import GradientCheckpointingLayer

from .configuration_char_lstm import CharLstmConfig
from .modeling_translator import DecoderCache, SourceEncoder, TranslatorModel, reordered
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

    @property
    def num_embeddings(self) -> int:
        return len(self.slots)

    def forward(self, ids: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
        slots = self.slots[ids]
        return F.one_hot(slots, self.size).to(dtype) if self.learnt is None else self.learnt(slots)


class Lstm(GradientCheckpointingLayer, nn.LSTM):
    """An LSTM that can be run again for the backward pass."""

    def __init__(self, width: int, config: CharLstmConfig) -> None:
        between_layers = config.dropout if config.num_layers > 1 else 0  # torch warns of it for a single layer
        nn.LSTM.__init__(self, width, config.hidden_size, config.num_layers, batch_first=True, dropout=between_layers)


def _read_padded(lstm: Lstm, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """The outputs, and the state at each row's end: (2, layers, batch, hidden)."""
    # Runs from one row's end to the next. On a CPU, a packed sequence's backward pass takes quadratic time.
    ends = sorted({*lengths.tolist(), inputs.shape[1]} - {0})
    sizes = [end - start for start, end in pairwise([0, *ends])]
    state = inputs.new_zeros(2, lstm.num_layers, len(inputs), lstm.hidden_size)
    outputs = []
    for stretch, end in zip(inputs.split(sizes, 1), ends, strict=True):
        output, after = lstm(stretch, tuple(state))
        state = torch.where(lengths[:, None] >= end, torch.stack(after), state)
        outputs.append(output)
    return torch.cat(outputs, 1), state


def _reverse_rows(vectors: Tensor, lengths: Tensor) -> Tensor:
    """Padding stays at the end."""
    order = (lengths[:, None] - 1 - torch.arange(vectors.shape[1], device=vectors.device)) % vectors.shape[1]
    return reordered(vectors, order)


class CharLstmEncoder(SourceEncoder):
    is_recurrent = True
    embedding: Alphabet

    def __init__(self, config: CharLstmConfig) -> None:
        super().__init__()
        self.embedding = Alphabet(config, config.source_alphabet)
        self.lstm = Lstm(self.embedding.width, config)
        self.backward_lstm = Lstm(self.embedding.width, config) if config.bidirectional else None
        self.dropout = nn.Dropout(config.dropout)

    def encode(self, embedded: Tensor, mask: Tensor) -> tuple[list[Tensor], Tensor]:
        inputs, lengths = embedded.to(next(self.parameters()).dtype), mask.sum(1)
        outputs, state = _read_padded(self.lstm, inputs, lengths)
        if self.backward_lstm is not None:
            backwards, first_state = _read_padded(self.backward_lstm, _reverse_rows(inputs, lengths), lengths)
            outputs, state = torch.cat([outputs, _reverse_rows(backwards, lengths)], -1), (state + first_state) / 2
        return [inputs, self.dropout(outputs) * mask[..., None]], state.permute(2, 0, 1, 3)


class GlobalAttention(nn.Module):
    """Luong's, without feeding it back: the LSTM can then run over a whole target at once."""

    def __init__(self, config: CharLstmConfig) -> None:
        super().__init__()
        size, source_size = config.hidden_size, config.hidden_size * (1 + config.bidirectional)
        self.query = nn.Linear(size, source_size, bias=False)
        self.combine = nn.Linear(size + source_size, size)

    def forward(self, states: Tensor, encoded: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The states with their contexts mixed in, and the weights: (batch, target_len, source_len)."""
        # Unscaled, the softmax soon settles on one position, right or wrong, and stops learning.
        scores = self.query(states) @ encoded.mT * encoded.shape[-1] ** -0.5
        weights = scores.float().masked_fill(~mask[:, None], -torch.inf).softmax(-1)
        contexts = weights.to(encoded.dtype) @ encoded
        return torch.tanh(self.combine(torch.cat([states, contexts], -1))), weights


class CharLstmForConditionalGeneration(TranslatorModel):
    config: CharLstmConfig
    supports_gradient_checkpointing = True

    def __init__(self, config: CharLstmConfig) -> None:
        super().__init__(config)
        self.encoder = CharLstmEncoder(config)
        self.alphabet = Alphabet(config, config.target_alphabet)
        self.lstm = Lstm(self.alphabet.width, config)
        self.attention = GlobalAttention(config) if config.global_attention else None
        self.dropout = nn.Dropout(config.dropout)
        self.dense = nn.Linear(config.hidden_size, self.alphabet.size - 1)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, Alphabet):
            init.copy_(module.slots, module.initial_slots())
        elif isinstance(module, nn.Embedding):
            # Nothing here normalises, so smaller inputs fade to nothing on their way through the layers.
            init.normal_(module.weight)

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
        inputs = self.alphabet(ids, self.dense.weight.dtype)
        outputs, end = self.lstm(inputs, start)
        cache.per_beam["state"] = torch.stack(end).permute(2, 0, 1, 3)
        outputs, weights = self.dropout(outputs), None
        if self.attention is not None:
            outputs, weights = self.attention(outputs, source.last_hidden_state, source.source_mask)
        scores = F.pad(self.dense(outputs).log_softmax(-1), (0, 1), value=IMPOSSIBLE)
        return Prediction(scores[..., self.alphabet.slots], weights, states=(inputs, outputs))
