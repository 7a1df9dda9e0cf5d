"""Our architectures under the engine's search, in torch: for a GPU, or a checkpoint without graphs."""

import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import PreTrainedTokenizerFast

from ..engine.card import ModelCard
from ..engine.network import Floats, Ids
from ..engine.running import Engine
from ..models.modeling_translator import DecoderCache, EncodedSource, TranslatorModel
from ..models.pointer import Prediction


def next_tokens(prediction: Prediction, ids: Tensor, same: Tensor, count: int | Tensor) -> tuple[Tensor, Tensor]:
    """What `Decoder.step` returns, found without a distribution over the whole vocabulary.

    Args:
        ids: (sentences, source_len), the source.
        same: (sentences, source_len, source_len), 1 where two positions have the same token.
    """
    generated = prediction.scores.float().softmax(-1)
    # Id 0 is padding, which is never written, and so can stand for the ids that can't be generated.
    can_generate = ids < generated.shape[-1]
    inside = (ids * can_generate)[:, None].expand(-1, generated.shape[1], -1)
    in_source = generated.gather(2, inside) * can_generate[:, None]
    others, other_ids = generated.scatter(2, inside, torch.zeros_like(in_source)).topk(count)  # type: ignore[arg-type]
    others = others * (other_ids != 0)
    if prediction.gate is None or prediction.attention is None:
        return torch.cat([in_source, others], 2), other_ids
    copied = prediction.attention @ same * (1 - prediction.gate)
    return torch.cat([copied + in_source * prediction.gate, others * prediction.gate], 2), other_ids


def same_tokens(ids: Tensor) -> Tensor:
    return (ids[:, :, None] == ids[:, None]).float()


class TorchNetwork:
    workers = 1

    def __init__(self, model: TranslatorModel) -> None:
        self._model = model
        self.padding, self.batch_tokens = (16, 32_000) if model.device.type == "cuda" else (4, 4000)

    @torch.inference_mode()
    def encode(self, ids: Ids, beams: int) -> "TorchDecoder":
        source = self._model.encoder(torch.from_numpy(ids).to(self._model.device))
        return TorchDecoder(self._model, EncodedSource(**{n: v.repeat_interleave(beams, 0) for n, v in source.items()}))

    @torch.inference_mode()
    def marks(self, ids: Ids) -> Floats:
        states = self._model.encoder(torch.from_numpy(ids).to(self._model.device)).last_hidden_state
        return self._model.punctuation(states).float().softmax(-1).cpu().numpy()


class TorchDecoder:
    """Each beam is a row of its own."""

    def __init__(self, model: TranslatorModel, source: EncodedSource) -> None:
        self._model, self._source, self._cache = model, source, DecoderCache()

    @torch.inference_mode()
    def step(self, tokens: Ids, count: int) -> tuple[Floats, Ids]:
        last, ids = torch.tensor(tokens, device=self._model.device).reshape(-1, 1), self._source["source_ids"]
        prediction = self._model.decode(last, self._source, self._cache)
        self._cache.length += 1
        found = next_tokens(prediction, ids, same_tokens(ids), min(count, prediction.scores.shape[-1]))
        chances, others = (each.reshape(*tokens.shape, -1).cpu().numpy() for each in found)
        return chances, others

    @torch.inference_mode()
    def keep(self, sentences: Ids | None, parents: Ids) -> None:
        first = torch.arange(len(parents)) if sentences is None else torch.from_numpy(sentences)
        order = (first[:, None] * parents.shape[1] + torch.from_numpy(parents)).flatten().to(self._model.device)
        self._cache.reorder_cache(order)
        if sentences is not None:
            self._source = EncodedSource(**{name: value[order] for name, value in self._source.items()})
            self._cache.per_source = {name: value[order] for name, value in self._cache.per_source.items()}


def torch_engine(model: TranslatorModel, tokenizer: PreTrainedTokenizerFast) -> Engine:
    card = ModelCard.of(vars(model.config), model.generation_config.to_diff_dict())
    # A copy, as transformers leaves the padding of its last call set on its own.
    return Engine(card, Tokenizer.from_str(tokenizer.backend_tokenizer.to_str()), TorchNetwork(model))
