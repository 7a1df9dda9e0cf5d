"""The character tokenizer that all architectures share. It is a stock class, so loading needs no code."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from tokenizers import Tokenizer, decoders, models, normalizers, processors
from transformers import PreTrainedTokenizerFast

PAD = "<pad>"
EOS = "</s>"
BYTES = [f"<0x{value:02X}>" for value in range(256)]
SPECIAL_COUNT = 4


def build_tokenizer(
    characters: Sequence[str], languages: Sequence[str], folding: Mapping[str, str] | None = None
) -> PreTrainedTokenizerFast:
    """One token for each of `characters`, in that order; any other character becomes its UTF-8 bytes.

    `folding` maps characters to others before that, and is stored in tokenizer.json.
    """
    starts = [f"<2{language}>" for language in languages]
    vocabulary = {token: index for index, token in enumerate([PAD, EOS, *starts, *characters, *BYTES])}
    backend = Tokenizer(models.BPE(vocabulary, merges=[], byte_fallback=True))
    if folding:
        backend.normalizer = _compile_folding(folding)
    backend.post_processor = processors.TemplateProcessing(single=f"$A {EOS}", special_tokens=[(EOS, vocabulary[EOS])])
    backend.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()])
    return PreTrainedTokenizerFast(
        tokenizer_object=backend,
        pad_token=PAD,
        eos_token=EOS,
        extra_special_tokens=starts,
        split_special_tokens=True,
        clean_up_tokenization_spaces=False,
        model_input_names=["input_ids", "attention_mask"],
    )


def _compile_folding(folding: Mapping[str, str]) -> normalizers.Normalizer:
    """One trie lookup a character, where a `Replace` for each rule would make thousands of passes."""
    from sentencepiece import SentencePieceNormalizer, sentencepiece_model_pb2, set_min_log_level

    set_min_log_level(2)
    compiled = SentencePieceNormalizer(norm_map=list(folding.items())).serialized_model_proto()
    specification = sentencepiece_model_pb2.ModelProto.FromString(compiled).normalizer_spec  # type: ignore[attr-defined]
    return normalizers.Precompiled(specification.precompiled_charsmap)


def last_tokens(text: str, ids: Sequence[int], tokenizer: PreTrainedTokenizerFast) -> list[int]:
    """For each character of `text`, the index in `ids` of its token, or of the last of its bytes."""
    if len(ids) == len(text) + 1:
        return list(range(len(text)))
    sizes = tokenizer(list(text), add_special_tokens=False)["input_ids"]
    return [min(end, len(ids)) - 1 for end in accumulate(map(len, sizes))]
