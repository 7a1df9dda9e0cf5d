"""The part of a sequence-to-sequence model that `Trainer` and `generate()` see."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import GenerationMixin, PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput
from transformers.utils.versions import require_version

from .configuration_translator import TranslatorConfig
from .pointer import Prediction

# A copy of this code on the Hub meets any release. Older ones drop `cache` and write garbage with no error.
require_version("transformers>=5.24", "This model needs it; upgrade with: pip install -U transformers")

IGNORED = -100
DEFAULT_MAX_LENGTH = 512


@dataclass
class EncodedSource(ModelOutput):
    """
    Attributes:
        last_hidden_state: (batch, source_len, hidden).
        source_ids: (batch, source_len). `generate()` gives the decoder no `input_ids`, so they travel here.
        source_mask: (batch, source_len), true at real tokens.
        final_state: (batch, ...), a recurrent encoder's summary.
        hidden_states: The embeddings and each layer's output, if they were asked for.
    """

    last_hidden_state: Tensor | None = None
    source_ids: Tensor | None = None
    source_mask: Tensor | None = None
    final_state: Tensor | None = None
    hidden_states: tuple[Tensor, ...] | None = None
    attentions: None = None


@dataclass
class DecoderCache:
    """
    Attributes:
        per_beam: Tensors that depend on the output so far, batch first.
        per_source: Tensors that all the beams of a sentence share, so that reordering can skip them.
        length: The number of tokens decoded.
    """

    per_beam: dict[str, Tensor] = field(default_factory=dict)
    per_source: dict[str, Tensor] = field(default_factory=dict)
    length: int = 0

    def reorder_cache(self, beam_idx: Tensor) -> None:
        self.per_beam = {name: value.index_select(0, beam_idx) for name, value in self.per_beam.items()}


@dataclass
class TranslatorOutput(ModelOutput):
    """`logits` are log-probabilities. `cross_attentions` holds one (batch, 1, target_len, source_len)."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    cache: DecoderCache | None = None
    cross_attentions: tuple[Tensor, ...] | None = None
    decoder_attentions: None = None
    decoder_hidden_states: tuple[Tensor, ...] | None = None
    encoder_last_hidden_state: Tensor | None = None
    encoder_hidden_states: tuple[Tensor, ...] | None = None


def padding_last(is_real: Tensor) -> Tensor:
    """For each row, the order that moves its padding to the end."""
    return (~is_real).to(torch.uint8).argsort(dim=1, stable=True)


def reordered(rows: Tensor, order: Tensor) -> Tensor:
    """`rows` is (batch, length, size), and `order` is (batch, length)."""
    return rows.gather(1, order[..., None].expand_as(rows))


class SourceEncoder(nn.Module):
    """An architecture supplies `self.embedding` and `encode`."""

    main_input_name = "input_ids"
    is_recurrent = False
    embedding: Any

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        inputs_embeds: Tensor | None = None,
        output_hidden_states: bool | None = None,
        **kwargs: Any,
    ) -> EncodedSource:
        if input_ids is None:
            if inputs_embeds is None:
                raise ValueError("give input_ids or inputs_embeds")
            input_ids = self._nearest_tokens(inputs_embeds)
        embedded = self.embedding(input_ids) if inputs_embeds is None else inputs_embeds
        mask = input_ids != TranslatorConfig.pad_token_id if attention_mask is None else attention_mask.bool()
        if self.is_recurrent and not mask[:, 0].all():
            order = padding_last(mask)
            layers, final_state = self.encode(reordered(embedded, order), mask.gather(1, order))
            layers = [reordered(states, order.argsort(1)) for states in layers]
        else:
            layers, final_state = self.encode(embedded, mask)
        return EncodedSource(layers[-1], input_ids, mask, final_state, tuple(layers) if output_hidden_states else None)

    @torch.no_grad()
    def _nearest_tokens(self, embedded: Tensor) -> Tensor:
        """A pointer copies tokens, so it must know which ones the vectors stand for."""
        table = self.embedding(torch.arange(self.embedding.num_embeddings, device=embedded.device))
        return torch.cdist(embedded.float(), table.float()[None]).argmin(-1)

    def encode(self, embedded: Tensor, mask: Tensor) -> tuple[list[Tensor], Tensor | None]:
        """Return the states before and after each layer and, from a recurrent encoder, the final state."""
        raise NotImplementedError


class TranslatorModel(PreTrainedModel, GenerationMixin):
    """An architecture supplies `self.encoder`, a `SourceEncoder`, and `decode`."""

    config: TranslatorConfig
    base_model_prefix = "translator"
    main_input_name = "input_ids"

    def __init__(self, config: TranslatorConfig) -> None:
        super().__init__(config)
        # The stock default of 20 tokens would cut most sentences short.
        self.generation_config.max_length = DEFAULT_MAX_LENGTH
        self.config.keys_to_ignore_at_inference = ["cache", "cross_attentions", "encoder_last_hidden_state"]

    @classmethod
    def _supports_default_dynamic_cache(cls) -> bool:
        return False

    def decode(self, ids: Tensor, source: Any, cache: DecoderCache) -> Prediction:
        """Predict the token after each of `ids`, (batch, target_len), and advance `cache` past them."""
        raise NotImplementedError

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.embedding

    def enable_input_require_grads(self) -> None:
        """Checkpointing that isn't reentrant needs none, and a one-hot input can have none."""
        if isinstance(self.get_input_embeddings(), nn.Embedding):
            super().enable_input_require_grads()

    def direction_options(self, language: str) -> dict[str, Any]:
        """What `generate()` needs to write `language`: its start token, and any search settings tuned for it."""
        tuned = getattr(self.generation_config, "by_direction", {}).get(language, {})
        return {"decoder_start_token_id": self.config.start_token_id(language), **tuned}

    def set_direction(self, language: str) -> None:
        """Make `language` the one that `generate()` writes and that `labels` are taken to be in."""
        self.generation_config.update(**self.direction_options(language))
        self.config.decoder_start_token_id = self.config.start_token_id(language)
        self.config.directions = list(dict.fromkeys([language, *(self.config.directions or [])]))

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        """The start token stands at the first label, after any padding on the left."""
        is_first = (labels != IGNORED).cumsum(1) * (labels != IGNORED) == 1
        start = self.generation_config.decoder_start_token_id
        shifted = F.pad(labels[:, :-1], (1, 0), value=IGNORED).masked_fill(is_first, start)
        return shifted.masked_fill(shifted == IGNORED, self.config.pad_token_id)

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        labels: Tensor | None = None,
        encoder_outputs: EncodedSource | None = None,
        cache: DecoderCache | None = None,
        use_cache: bool | None = None,
        output_attentions: bool | None = None,
        inputs_embeds: Tensor | None = None,
        output_hidden_states: bool | None = None,
        num_items_in_batch: Tensor | int | None = None,
        loss_only: bool = False,
        punctuation_targets: Tensor | None = None,
        **kwargs: Any,
    ) -> TranslatorOutput:
        """
        Args:
            loss_only: Skip the logits, which the loss doesn't need.
            punctuation_targets: (batch, source_len), 0 or 1 + the index of the mark that follows.
                Given these, the loss is the punctuation head's and the decoder doesn't run.
        """
        source: Any = encoder_outputs
        if source is None:
            source = self.encoder(input_ids, attention_mask, inputs_embeds, output_hidden_states)
        if punctuation_targets is not None:
            scores = self.punctuation(source.last_hidden_state).float()
            return TranslatorOutput(loss=F.cross_entropy(scores.flatten(0, 1), punctuation_targets.flatten()))
        if decoder_input_ids is None:
            if labels is None:
                raise ValueError("give labels or decoder_input_ids")
            decoder_input_ids = self.prepare_decoder_input_ids_from_labels(labels)

        cache = cache or DecoderCache()
        prediction = self._decode_padded(decoder_input_ids, source, cache)
        cache.length += decoder_input_ids.shape[1]

        loss = None
        if labels is not None:
            counted = labels != IGNORED
            total = -(prediction.label_log_probs(source.source_ids, labels) * counted).sum()
            loss = total / (counted.sum().clamp(min=1) if num_items_in_batch is None else num_items_in_batch)
        attention = prediction.attention if output_attentions else None
        return TranslatorOutput(
            loss=loss,
            logits=None if loss_only else prediction.log_probs(source.source_ids, self.config.vocab_size),
            cache=cache if use_cache else None,
            cross_attentions=None if attention is None else (attention[:, None],),
            decoder_hidden_states=prediction.states if output_hidden_states else None,
            encoder_last_hidden_state=source.last_hidden_state,
            encoder_hidden_states=source.hidden_states,
        )

    def _decode_padded(self, ids: Tensor, source: Any, cache: DecoderCache) -> Prediction:
        """The decoders start at position 0, so padding on the left goes to the end and comes back."""
        has_started = (ids != self.config.pad_token_id).cumsum(1) > 0
        if cache.length or has_started.all():
            return self.decode(ids, source, cache)
        order = padding_last(has_started)
        found, back = self.decode(ids.gather(1, order), source, cache), partial(reordered, order=order.argsort(1))
        attention, gate = (None if each is None else back(each) for each in (found.attention, found.gate))
        return Prediction(back(found.scores), attention, gate, tuple(map(back, found.states)))

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear):
            init.normal_(module.weight, std=0.6 * module.in_features**-0.5)
            if module.bias is not None:
                init.zeros_(module.bias)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=module.embedding_dim**-0.5)
        elif isinstance(module, nn.RMSNorm):
            init.ones_(module.weight)
        elif isinstance(module, nn.LSTM | nn.LSTMCell):
            size = module.hidden_size
            for name, parameter in module.named_parameters():
                if name.startswith("weight"):
                    init.uniform_(parameter, -(size**-0.5), size**-0.5)
                else:
                    # The two biases add up to a forget gate of 1, which starts out remembering.
                    init.copy_(parameter, torch.tensor([0.0, 0.5, 0.0, 0.0]).repeat_interleave(size))
        else:
            for parameter in module.parameters(recurse=False):
                init.zeros_(parameter)
