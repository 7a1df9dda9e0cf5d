"""A Transformer with a pointer-generator head."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .configuration_copy_transformer import CopyTransformerConfig
from .modeling_translator import DecoderCache, SourceEncoder, TranslatorModel
from .pointer import PointerHead, Prediction
from .position_feedback import hide_terms, trace_copies
from .transformer_layers import MASKED, NORM_EPSILON, DecoderLayer, EncoderLayer, FeedbackBias, rotary_angles


class CopyTransformerEncoder(SourceEncoder):
    def __init__(self, config: CopyTransformerConfig) -> None:
        super().__init__()
        self.head_size = config.hidden_size // config.num_attention_heads
        self.embedding = nn.Embedding(config.vocab_size, config.hidden_size)
        self.layers = nn.ModuleList(EncoderLayer(config) for _ in range(config.encoder_layers))
        self.norm = nn.RMSNorm(config.hidden_size, NORM_EPSILON)

    def embed(self, ids: Tensor) -> Tensor:
        return self.embedding(ids) * self.embedding.embedding_dim**0.5

    def encode(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, None]:
        states = self.embed(ids)
        angles = rotary_angles(0, ids.shape[1], self.head_size, ids.device)
        for layer in self.layers:
            states = layer(states, mask, angles)
        return self.norm(states), None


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
        """`source` has a row for each of `ids`, or one for each equal run of them, as for a sentence's beams."""
        shared, state = cache.per_source, cache.per_beam
        if not shared:
            shared.update(self._project_source(source.last_hidden_state), traced_ids=source.source_ids)
            if signs := self.config.term_token_ids:
                shared["traced_ids"] = hide_terms(source.source_ids, signs[0], signs[1], self.config.pad_token_id)

        embedded = self.encoder.embed(ids)
        earlier = state.get("embedded", torch.zeros_like(embedded[:, :1]))
        state["embedded"] = embedded[:, -1:]
        states = embedded + self.previous_token * torch.cat([earlier, embedded[:, :-1]], 1)
        features = None
        if self.config.position_feedback:
            sources = len(source.source_ids)
            traced = (
                each.repeat_interleave(len(ids) // sources, 0) for each in (shared["traced_ids"], source.source_mask)
            )
            origin, features = trace_copies(ids, next(traced), next(traced), state)
            origin, features = (each.reshape(sources, -1, *each.shape[2:]) for each in (origin, features))
            states = states + (origin.to(states.dtype) @ shared["feedback"]).view_as(states)

        angles = rotary_angles(cache.length, ids.shape[1], self.encoder.head_size, ids.device)
        for index, layer in enumerate(self.layers):
            name = f"layer{index}"
            states, state[name] = layer(states, state.get(name), shared[name], source.source_mask, features, angles)
        return self._predict(self.norm(states), source, shared["pointer"], features)

    def _project_source(self, encoded: Tensor) -> dict[str, Tensor]:
        layers: Any = self.layers
        projected = {f"layer{index}": layer.remember(encoded) for index, layer in enumerate(layers)}
        projected["pointer"] = self.pointer_key(encoded)
        if self.config.position_feedback:
            projected["feedback"] = self.feedback(encoded)
        return projected

    def _predict(self, states: Tensor, source: Any, keys: Tensor, features: Tensor | None) -> Prediction:
        queries = self.pointer_query(states).view(len(keys), -1, self.POINTER_SIZE)
        pointing = (queries @ keys.transpose(1, 2)).float() * self.POINTER_SIZE**-0.5
        if features is not None:
            pointing = pointing + self.pointer_bias(features)[:, 0]
        attention = (pointing + MASKED * ~source.source_mask[:, None]).softmax(-1)
        context = (attention.to(states.dtype) @ source.last_hidden_state).view_as(states)
        attention = attention.view(*states.shape[:2], -1)
        scores = F.linear(states, self.encoder.embedding.weight[: len(self.generator_bias)], self.generator_bias)
        return self.pointer(scores, attention, states, context)
