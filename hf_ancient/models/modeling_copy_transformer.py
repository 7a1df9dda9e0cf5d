"""A Transformer with a pointer-generator head."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .configuration_copy_transformer import CopyTransformerConfig
from .modeling_translator import DecoderCache, SourceEncoder, TranslatorModel
from .pointer import PointerHead, Prediction
from .position_feedback import hide_terms, start_tracing, trace_copies
from .transformer_layers import (
    MASKED,
    NORM_EPSILON,
    DecoderLayer,
    EncoderLayer,
    FeedbackBias,
    KeysAndValues,
    attend,
    rotary_angles,
)


class CopyTransformerEncoder(SourceEncoder):
    embedding: nn.Embedding

    def __init__(self, config: CopyTransformerConfig) -> None:
        super().__init__()
        self.head_size = config.hidden_size // config.num_attention_heads
        self.embedding = nn.Embedding(config.vocab_size, config.hidden_size)
        self.layers = nn.ModuleList(EncoderLayer(config) for _ in range(config.encoder_layers))
        self.norm = nn.RMSNorm(config.hidden_size, NORM_EPSILON)

    def embed(self, ids: Tensor) -> Tensor:
        return self.embedding(ids) * self.embedding.embedding_dim**0.5

    def encode(self, embedded: Tensor, mask: Tensor) -> tuple[list[Tensor], None]:
        states = [embedded * self.embedding.embedding_dim**0.5]
        angles = rotary_angles(0, embedded.shape[1], self.head_size, embedded.device)
        for layer in self.layers:
            states.append(layer(states[-1], mask, angles))
        return [*states[:-1], self.norm(states[-1])], None


class CopyTransformerForConditionalGeneration(TranslatorModel):
    config: CopyTransformerConfig
    POINTER_SIZE = 128
    supports_gradient_checkpointing = True

    def __init__(self, config: CopyTransformerConfig) -> None:
        super().__init__(config)
        size = config.hidden_size
        self.encoder = CopyTransformerEncoder(config)
        self.previous_token = nn.Parameter(torch.zeros(size))
        self.layers = nn.ModuleList(DecoderLayer(config) for _ in range(config.decoder_layers))
        self.norm = nn.RMSNorm(size, NORM_EPSILON)
        self.generator_bias = nn.Parameter(torch.zeros(min(config.generator_size, config.vocab_size)))
        self.pointer_query = nn.Linear(size, self.POINTER_SIZE, bias=False)
        self.pointer_key = nn.Linear(size, self.POINTER_SIZE, bias=False)
        self.pointer = PointerHead(size, size)
        if config.position_feedback:
            self.feedback = nn.Linear(size, size, bias=False)
            self.pointer_bias = FeedbackBias(1)
        if config.punctuation_marks:
            self.punctuation = nn.Linear(size, 1 + len(config.punctuation_marks))
        self.post_init()

    def set_input_embeddings(self, table: Any) -> None:
        """New tokens can be copied. To be generated they would have to lie below `generator_size`."""
        self.encoder.embedding = table
        self.generator_bias = nn.Parameter(self.generator_bias[: table.num_embeddings].detach())
        self.config.generator_size = len(self.generator_bias)

    def decode(self, ids: Tensor, source: Any, cache: DecoderCache) -> Prediction:
        state, new = cache.per_beam, ids.shape[1]
        if not cache.per_source:
            self.start_decoding(source, cache)
        names = [(f"keys{index}", f"values{index}") for index in range(len(self.layers))]
        past = [[state[name] for name in pair if name in state] for pair in names]
        future = torch.full((new, cache.length + new), MASKED, device=ids.device).triu(cache.length + 1)

        def recall(index: int, query: Tensor, keys: Tensor, values: Tensor) -> tuple[Tensor, KeysAndValues]:
            if past[index]:
                keys, values = torch.cat([past[index][0], keys], 2), torch.cat([past[index][1], values], 2)
            return attend(query, keys, values, future), (keys, values)

        prediction, known = self.run_decoder(ids, source, cache, recall)
        for pair, tensors in zip(names, known, strict=True):
            state.update(zip(pair, tensors, strict=True))
        return prediction

    def run_decoder(
        self,
        ids: Tensor,
        source: Any,
        cache: DecoderCache,
        recall: Callable[[int, Tensor, Tensor, Tensor], tuple[Tensor, KeysAndValues]],
    ) -> tuple[Prediction, list[KeysAndValues]]:
        """`ids` has a row for each source; or one token for each of its beams, which then stand side by side.

        `recall` takes the number of the layer first, and is otherwise as for `DecoderLayer`.
        """
        shared, state = cache.per_source, cache.per_beam

        def by_source(rows: Tensor) -> Tensor:
            return rows.reshape(source.source_ids.shape[0], -1, *rows.shape[2:])

        embedded = self.encoder.embed(ids)
        earlier = state["embedded"]
        state["embedded"] = embedded[:, -1:]
        states = by_source(embedded + self.previous_token * torch.cat([earlier, embedded[:, :-1]], 1))
        features = None
        if self.config.position_feedback:
            origin, features = map(by_source, trace_copies(ids, state))
            states = states + origin.to(states.dtype) @ shared["feedback"]

        angles, known = rotary_angles(cache.length, ids.shape[1], self.encoder.head_size, ids.device), []
        inputs = []
        for index, layer in enumerate(self.layers):
            inputs.append(states)
            memory = shared[f"keys{index}"], shared[f"values{index}"]
            states, own = layer(states, partial(recall, index), memory, source.source_mask, features, angles)
            known.append(own)
        return self._predict((*inputs, self.norm(states)), source, shared["pointer"], features), known

    def start_decoding(self, source: Any, cache: DecoderCache) -> None:
        encoded, layers, shared = source.last_hidden_state, cast(Any, self.layers), cache.per_source
        shared["pointer"] = self.pointer_key(encoded)
        for index, layer in enumerate(layers):
            shared[f"keys{index}"], shared[f"values{index}"] = layer.remember(encoded)
        cache.per_beam["embedded"] = torch.zeros_like(encoded[:, :1])
        if self.config.position_feedback:
            shared["feedback"], traced = self.feedback(encoded), source.source_ids
            if signs := self.config.term_token_ids:
                traced = hide_terms(traced, signs[0], signs[1], self.config.pad_token_id)
            cache.per_beam.update(start_tracing(traced, source.source_mask))

    def _predict(self, layers: tuple[Tensor, ...], source: Any, keys: Tensor, features: Tensor | None) -> Prediction:
        states = layers[-1]
        pointing = (self.pointer_query(states) @ keys.transpose(1, 2)).float() * self.POINTER_SIZE**-0.5
        if features is not None:
            pointing = pointing + self.pointer_bias(features)[:, 0]
        attention = (pointing + MASKED * ~source.source_mask[:, None]).softmax(-1)
        context = attention.to(states.dtype) @ source.last_hidden_state
        scores = F.linear(states, self.encoder.embedding.weight[: len(self.generator_bias)], self.generator_bias)
        return self.pointer(scores, attention, layers, context)
