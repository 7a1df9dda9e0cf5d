"""The output distribution of every architecture, and the pointer-generator head that two of them share."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

# Keeps log-probabilities finite for tokens that can be neither generated nor copied.
FLOOR = 1e-12
# A CPU takes five times as long over a softmax whose float32 copies don't fit in its cache.
_CACHED_SCORES = 2**20


@dataclass
class Prediction:
    """
    Attributes:
        scores: (batch, target_len, generator_size), the generator's logits for the lowest ids.
        attention: (batch, target_len, source_len), where the decoder looks. Rows sum to one.
        gate: (batch, target_len, 1), the chance of generating. None for a model that can't copy.
        states: The decoder's, before and after each layer.
    """

    scores: Tensor
    attention: Tensor | None = None
    gate: Tensor | None = None
    states: tuple[Tensor, ...] = ()

    def log_probs(self, source_ids: Tensor, vocab_size: int) -> Tensor:
        """Equation 9 for the whole vocabulary: (batch, target_len, vocab_size)."""
        padding = (0, vocab_size - self.scores.shape[-1])
        generated = self.scores.float().softmax(-1)
        if self.gate is None or self.attention is None:
            return F.pad(generated, padding).add_(FLOOR).log()
        mixed = F.pad(generated * self.gate, padding)
        mixed.scatter_add_(-1, source_ids[:, None].expand_as(self.attention), self.attention * (1 - self.gate))
        return mixed.add_(FLOOR).log()

    def label_log_probs(self, source_ids: Tensor, labels: Tensor) -> Tensor:
        """Equation 9 for the labels alone, which is all that training needs: (batch, target_len)."""
        size = self.scores.shape[-1]
        parts = [(self.scores.flatten(0, 1), labels.clamp(0, size - 1).flatten())]
        if labels.is_cpu and not torch.compiler.is_compiling():
            parts = list(zip(*(whole.split(max(1, _CACHED_SCORES // size)) for whole in parts[0]), strict=True))
        surprises = [F.cross_entropy(scores.float(), wanted, reduction="none") for scores, wanted in parts]
        surprise = torch.cat(surprises).view_as(labels)
        if self.gate is None or self.attention is None:
            return -surprise
        gate = self.gate.squeeze(-1)
        copied = (self.attention * (labels[:, :, None] == source_ids[:, None])).sum(-1)
        return (gate * (-surprise).exp() * (labels < size) + (1 - gate) * copied + FLOOR).log()


class PointerHead(nn.Module):
    """Decides at each step between generating a token and copying the one attended to."""

    def __init__(self, state_size: int, context_size: int) -> None:
        super().__init__()
        self.gate = nn.Linear(state_size + context_size, 1)

    def forward(self, scores: Tensor, attention: Tensor, states: tuple[Tensor, ...], context: Tensor) -> Prediction:
        gate = self.gate(torch.cat([states[-1], context], -1)).float().sigmoid()
        return Prediction(scores, attention.float(), gate, states)
