"""Pre-norm Transformer layers with rotary positions and squared ReLU."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.modeling_layers import GradientCheckpointingLayer

from .configuration_copy_transformer import CopyTransformerConfig
from .position_feedback import FEATURE_COUNT

# Each is (batch, heads, length, head_size).
KeysAndValues = tuple[Tensor, Tensor]
# Attends from new queries to the new keys and values and all earlier ones. It also returns those to be kept.
Recall = Callable[[Tensor, Tensor, Tensor], tuple[Tensor, KeysAndValues]]
MASKED = -1e4
NORM_EPSILON = 1e-6
# Sentences are short, so the usual 10,000 would leave most dimensions barely turning.
ROTARY_BASE = 1000


def rotary_angles(start: int, length: int, head_size: int, device: torch.device) -> Tensor:
    """The cosines and sines for `length` positions from `start`: (2, length, head_size / 2)."""
    speeds = ROTARY_BASE ** -(torch.arange(0, head_size, 2, device=device) / head_size)
    angles = torch.arange(start, start + length, device=device)[:, None] * speeds
    return torch.stack([angles.cos(), angles.sin()])


def rotate(heads: Tensor, angles: Tensor) -> Tensor:
    first, second = heads.chunk(2, -1)
    cos, sin = angles.to(heads.dtype)
    return torch.cat([torch.addcmul(first * cos, second, -sin), torch.addcmul(first * sin, second, cos)], -1)


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    """From (batch, heads, length, head_size) each to (batch, query_len, hidden)."""
    if query.device.type == "cuda":  # On a CPU the fused kernel is no faster for sentences, and can't learn a bias.
        fused = F.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
        return fused.transpose(1, 2).flatten(2)
    scores = torch.add(bias, query @ key.transpose(-1, -2), alpha=query.shape[-1] ** -0.5)
    return (scores.softmax(-1).to(value.dtype) @ value).transpose(1, 2).flatten(2)


def split_heads(projected: Tensor, parts: int, heads: int) -> Tensor:
    """From (batch, length, parts * hidden) to (parts, batch, heads, length, head_size)."""
    return projected.reshape(*projected.shape[:2], parts, heads, -1).permute(2, 0, 3, 1, 4)


class FeedbackBias(nn.Module):
    """Each head's learnt liking for the copied position, the next one and the used ones."""

    # Adam moves a weight by about its learning rate, and these must grow to several logits.
    SCALE = 8

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.liking = nn.Parameter(torch.zeros(FEATURE_COUNT, heads))

    def forward(self, features: Tensor) -> Tensor:
        """From (batch, target_len, source_len, FEATURE_COUNT) to (batch, heads, target_len, source_len)."""
        liking = self.SCALE * self.liking[:, :, None, None]
        bias = features[:, None, :, :, 0] * liking[0]
        for index in range(1, FEATURE_COUNT):
            bias = bias + features[:, None, :, :, index] * liking[index]
        return bias


class FeedForward(nn.Module):
    def __init__(self, config: CopyTransformerConfig, inner_size: int) -> None:
        super().__init__()
        self.norm = nn.RMSNorm(config.hidden_size, NORM_EPSILON)
        self.widen = nn.Linear(config.hidden_size, inner_size, bias=False)
        self.narrow = nn.Linear(inner_size, config.hidden_size, bias=False)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, states: Tensor) -> Tensor:
        inner = F.relu(self.widen(self.norm(states)), inplace=not self.training)
        return states + self.dropout(self.narrow(inner * inner))


class EncoderLayer(GradientCheckpointingLayer):
    def __init__(self, config: CopyTransformerConfig) -> None:
        super().__init__()
        self.norm = nn.RMSNorm(config.hidden_size, NORM_EPSILON)
        # Words are mostly one or two characters, so each character is first mixed with its neighbours.
        self.left = nn.Parameter(torch.zeros(config.hidden_size))
        self.right = nn.Parameter(torch.zeros(config.hidden_size))
        self.heads = config.num_attention_heads
        self.projection = nn.Linear(config.hidden_size, 3 * config.hidden_size, bias=False)
        self.output = nn.Linear(config.hidden_size, config.hidden_size, bias=False)
        self.dropout = nn.Dropout(config.dropout)
        self.feed_forward = FeedForward(config, config.encoder_ffn_size)

    def forward(self, states: Tensor, mask: Tensor, angles: Tensor) -> Tensor:
        normed = self.norm(states) * mask[:, :, None]
        padded = F.pad(normed, (0, 0, 1, 1))
        states = states.addcmul(self.left, padded[:, :-2]).addcmul(self.right, padded[:, 2:])
        query, key, value = split_heads(self.projection(normed), 3, self.heads)
        mixed = attend(rotate(query, angles), rotate(key, angles), value, MASKED * ~mask[:, None, None])
        return self.feed_forward(states + self.dropout(self.output(mixed)))


class DecoderLayer(GradientCheckpointingLayer):
    def __init__(self, config: CopyTransformerConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.norm = nn.RMSNorm(size, NORM_EPSILON)
        self.heads = config.num_attention_heads
        self.projection = nn.Linear(size, 3 * size, bias=False)
        self.output = nn.Linear(size, size, bias=False)
        self.cross_norm = nn.RMSNorm(size, NORM_EPSILON)
        self.cross_query = nn.Linear(size, size, bias=False)
        self.cross_memory = nn.Linear(size, 2 * size, bias=False)
        self.cross_bias = FeedbackBias(config.num_attention_heads) if config.position_feedback else None
        self.cross_output = nn.Linear(size, size, bias=False)
        self.dropout = nn.Dropout(config.dropout)
        self.feed_forward = FeedForward(config, config.decoder_ffn_size)

    def remember(self, encoded: Tensor) -> KeysAndValues:
        keys, values = split_heads(self.cross_memory(encoded), 2, self.heads)
        return keys.contiguous(), values.contiguous()

    def forward(
        self,
        states: Tensor,
        recall: Recall,
        memory: KeysAndValues,
        mask: Tensor,
        features: Tensor | None,
        angles: Tensor,
    ) -> tuple[Tensor, KeysAndValues]:
        """
        Args:
            memory: From `remember`.
            mask: (batch, source_len), true at real tokens.
        """
        query, key, value = split_heads(self.projection(self.norm(states)), 3, self.heads)
        mixed, known = recall(rotate(query, angles), rotate(key, angles), value)
        states = states + self.dropout(self.output(mixed))

        bias = MASKED * ~mask[:, None, None]
        if self.cross_bias is not None:
            bias = bias + self.cross_bias(features)
        (query,) = split_heads(self.cross_query(self.cross_norm(states)), 1, self.heads)
        return self.feed_forward(states + self.dropout(self.cross_output(attend(query, *memory, bias)))), known
