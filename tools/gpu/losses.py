"""A batch's loss, against the published translations alone or against a teacher's chances too."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from hf_ancient.models.modeling_translator import IGNORED, DecoderCache
from hf_ancient.models.pointer import Prediction

from .pools import Tensors

# The rest of the student's target is the published translation.
TEACHER_SHARE = 0.8


def _recall(layer: int, query: Tensor, keys: Tensor, values: Tensor) -> tuple[Tensor, Any]:
    """The model's own keeps a past for each layer, and so would have each layer compiled apart."""
    return F.scaled_dot_product_attention(query, keys, values, is_causal=True).transpose(1, 2).flatten(2), ()


def _predict(model: Any, batch: Tensors) -> Prediction:
    source, cache = model.encoder(batch["input_ids"]), DecoderCache()
    model.start_decoding(source, cache)
    found = model.run_decoder(batch["decoder_input_ids"], source, cache, _recall)[0]
    return Prediction(found.scores, found.attention, found.gate)


def _mean(surprises: Tensor, labels: Tensor) -> Tensor:
    counted = labels != IGNORED
    return (surprises * counted).sum() / counted.sum()


def _against_both(log_probs: Tensor, taught: Tensor, labels: Tensor) -> Tensor:
    is_label = labels[..., None] == torch.arange(log_probs.shape[-1], device=labels.device)
    return _mean(-((TEACHER_SHARE * taught + (1 - TEACHER_SHARE) * is_label) * log_probs).sum(-1), labels)


@torch.compile(dynamic=True)
def _published_loss(found: Prediction, sources: Tensor, labels: Tensor) -> Tensor:
    return _mean(-found.label_log_probs(sources, labels), labels)


@torch.compile(dynamic=True)
def _taught_loss(found: Prediction, taught: Prediction, sources: Tensor, labels: Tensor, vocab_size: int) -> Tensor:
    return _against_both(found.log_probs(sources, vocab_size), taught.log_probs(sources, vocab_size).exp(), labels)


def _marks(model: Any, batch: Tensors) -> Tensor:
    return model.punctuation(model.encoder(batch["input_ids"]).last_hidden_state).float().log_softmax(-1)


def batch_loss(model: Any, batch: Tensors, teacher: Any = None) -> Tensor:
    """The mean for a token. The teacher has the same tokenizer, and no weight of its needs a gradient."""
    if "labels" not in batch:
        marks, wanted = _marks(model, batch), batch["punctuation_targets"]
        if teacher is None:
            return F.nll_loss(marks.flatten(0, 1), wanted.flatten())
        return _against_both(marks, _marks(teacher, batch).exp(), wanted)
    found, sources, labels = _predict(model, batch), batch["input_ids"], batch["labels"]
    if teacher is None:
        return _published_loss(found, sources, labels)
    return _taught_loss(found, _predict(teacher, batch), sources, labels, model.config.vocab_size)
