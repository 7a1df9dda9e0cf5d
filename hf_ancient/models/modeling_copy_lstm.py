"""The attentional LSTM with a pointer. Equation numbers are those of its paper (see docs/architecture.md)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers.modeling_layers import GradientCheckpointingLayer

from .configuration_copy_lstm import CopyLstmConfig
from .modeling_translator import DecoderCache, SourceEncoder, TranslatorModel
from .pointer import FLOOR, PointerHead, Prediction


class CopyLstmEncoder(SourceEncoder):
    """Equation 4."""

    is_recurrent = True

    def __init__(self, config: CopyLstmConfig) -> None:
        super().__init__()
        self.embedding = nn.Embedding(config.vocab_size, config.embedding_size)
        self.scale = config.embedding_size**0.5 if config.scaled_embeddings else 1.0
        self.dropout = nn.Dropout(config.dropout)
        self.lstm = nn.LSTM(config.embedding_size, config.hidden_size, batch_first=True, bidirectional=True)

    def embed(self, ids: Tensor) -> Tensor:
        return self.dropout(self.embedding(ids) * self.scale)

    def encode(self, embedded: Tensor, mask: Tensor) -> tuple[list[Tensor], Tensor]:
        inputs = self.dropout(embedded * self.scale)
        outputs, (hidden, _) = self.lstm(pack_padded_sequence(inputs, mask.sum(1).cpu(), True, enforce_sorted=False))
        states, _ = pad_packed_sequence(outputs, batch_first=True, total_length=mask.shape[1])
        return [inputs, states], hidden.transpose(0, 1).flatten(1)


class AdditiveAttention(GradientCheckpointingLayer):
    """Equations 6 to 8."""

    def __init__(self, config: CopyLstmConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.window, self.absolute_pivot = config.window, config.absolute_pivot
        self.query = nn.Linear(size, size, bias=False)
        self.key = nn.Linear(2 * size, size)
        self.score = nn.Linear(size, 1, bias=False)
        self.pivot = (
            nn.Sequential(nn.Linear(size, size), nn.Tanh(), nn.Linear(size, 1)) if config.local_attention else None
        )

    def forward(self, state: Tensor, keys: Tensor, mask: Tensor, previous: Tensor) -> Tensor:
        """The weight of each source position in the context, (batch, source_len), given the `previous` step's."""
        scores = self.score(torch.tanh(keys + self.query(state)[:, None])).squeeze(-1).float()
        if self.pivot is None:
            return scores.masked_fill(~mask, -torch.inf).softmax(-1)
        # The paper leaves the pivot and the mask open. The mask is Luong's, a Gaussian inside a window.
        positions = mask.cumsum(1) - 1
        share, last = self.pivot(state).float().sigmoid(), mask.sum(1, keepdim=True) - 1
        if self.absolute_pivot:
            pivot = share * last
        else:  # A step on from the last focus is far easier to learn than a place.
            focus = (previous * positions).sum(1, keepdim=True) / previous.sum(1, keepdim=True).clamp(min=FLOOR)
            pivot = torch.minimum(focus + 2 * share, last)
        distance = positions - pivot
        weights = scores.masked_fill(~mask | (distance.abs() > self.window), -torch.inf).softmax(-1)
        return weights * torch.exp(-2 * (distance / self.window) ** 2)


class CopyLstmForConditionalGeneration(TranslatorModel):
    config: CopyLstmConfig
    supports_gradient_checkpointing = True

    def __init__(self, config: CopyLstmConfig) -> None:
        super().__init__(config)
        size = config.hidden_size
        self.encoder = CopyLstmEncoder(config)
        self.bridge = nn.Linear(2 * size, size)
        self.attention = AdditiveAttention(config)
        self.cell = nn.LSTMCell(config.embedding_size + 2 * size, size)
        self.readout = nn.Linear(3 * size, config.embedding_size)
        self.dropout = nn.Dropout(config.dropout)
        self.output_table = None if config.tied_output else nn.Embedding(config.vocab_size, config.embedding_size)
        self.generator_bias = nn.Parameter(torch.zeros(config.vocab_size))
        self.pointer = PointerHead(size, 2 * size) if config.copying else None
        if config.punctuation_marks:
            self.punctuation = nn.Linear(2 * size, 1 + len(config.punctuation_marks))
        self.post_init()

    def set_input_embeddings(self, table: Any) -> None:
        self.encoder.embedding = table
        added = table.num_embeddings - len(self.generator_bias)
        self.generator_bias = nn.Parameter(nn.functional.pad(self.generator_bias.detach(), (0, added)))
        if self.output_table is not None:
            rows = nn.functional.pad(self.output_table.weight.detach(), (0, 0, 0, added))
            self.output_table = nn.Embedding.from_pretrained(rows, freeze=False)

    def decode(self, ids: Tensor, source: Any, cache: DecoderCache) -> Prediction:
        encoded = source.last_hidden_state
        if not cache.length:
            cache.per_source["keys"] = self.attention.key(encoded)
        keys = cache.per_source["keys"]
        encoded = encoded.to(keys.dtype)  # Autocast would otherwise convert it again at every step.

        def look(state: Tensor, previous: Tensor) -> tuple[Tensor, Tensor]:
            weights = self.attention(state, keys, source.source_mask, previous)
            return weights, (weights[:, None].to(encoded.dtype) @ encoded).squeeze(1)

        if cache.length:
            hidden, cell, weights, context = (cache.per_beam[name] for name in ("hidden", "cell", "weights", "context"))
        else:
            hidden = torch.tanh(self.bridge(source.final_state))
            cell = torch.zeros_like(hidden)
            weights, context = look(hidden, torch.zeros_like(source.source_mask).float())
        steps, inputs = [], self.encoder.embed(ids)
        for embedded in inputs.unbind(1):
            # A state is fed the context of the one before (equation 5), and predicts from its own (6 and 9).
            hidden, cell = self.cell(torch.cat([embedded, context], -1), (hidden, cell))
            weights, context = look(hidden, weights)
            steps.append((hidden, context, weights))
        cache.per_beam.update(hidden=hidden, cell=cell, weights=weights, context=context)

        states, contexts, attention = (torch.stack(part, 1) for part in zip(*steps, strict=True))
        # The Gaussian takes mass away, and the pointer needs a distribution.
        attention = attention / attention.sum(-1, keepdim=True).clamp(min=FLOOR)
        readout = self.dropout(self.readout(torch.cat([states, contexts], -1)))
        table = self.encoder.embedding if self.output_table is None else self.output_table
        scores = nn.functional.linear(readout, table.weight, self.generator_bias)
        if self.pointer is None:
            return Prediction(scores, attention, states=(inputs, states))
        return self.pointer(scores, attention, (inputs, states), contexts)
