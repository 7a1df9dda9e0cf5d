"""The tokenizer that all architectures share. It is a stock class, so loading needs no code."""

import json
from collections.abc import Iterable, Mapping, Sequence

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from transformers import PreTrainedTokenizerFast

PAD = "<pad>"
EOS = "</s>"
BYTES = [f"<0x{value:02X}>" for value in range(256)]
SPECIAL_COUNT = 4
# No subword spans two of these. Digits stand alone, so that any number is easy to copy.
_WORD = r" ?(?:[\p{L}\p{M}]+|\S)"


def build_tokenizer(
    characters: Sequence[str],
    languages: Sequence[str],
    folding: Mapping[str, str] | None = None,
    merges: Sequence[tuple[str, str]] = (),
) -> PreTrainedTokenizerFast:
    """One token for each of `characters`, in that order; any other character becomes its UTF-8 bytes.

    `folding` maps characters to others before that, and is stored in tokenizer.json. `merges`, from
    `learn_merges`, join characters into subwords.
    """
    starts = [f"<2{language}>" for language in languages]
    subwords = dict.fromkeys(left + right for left, right in merges)
    vocabulary = {token: index for index, token in enumerate([PAD, EOS, *starts, *characters, *subwords, *BYTES])}
    backend = Tokenizer(models.BPE(vocabulary, merges=list(merges), byte_fallback=True))
    backend.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()])
    if merges:
        _split_words(backend)
    if folding:
        backend.normalizer = _compile_folding(folding)
    backend.post_processor = processors.TemplateProcessing(single=f"$A {EOS}", special_tokens=[(EOS, vocabulary[EOS])])
    return PreTrainedTokenizerFast(
        tokenizer_object=backend,
        pad_token=PAD,
        eos_token=EOS,
        extra_special_tokens=starts,
        split_special_tokens=True,
        clean_up_tokenization_spaces=False,
        model_input_names=["input_ids", "attention_mask"],
    )


def _split_words(backend: Tokenizer) -> None:
    """The first word is given a space like the others, so that it has the same tokens wherever it stands."""
    backend.normalizer = normalizers.Prepend(" ")
    backend.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD), "isolated")
    backend.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", left=1)])


def learn_merges(texts: Iterable[str], characters: Sequence[str], count: int) -> list[tuple[str, str]]:
    """Byte-pair encoding: the merges that make at most `count` subwords out of `characters`."""
    learner = Tokenizer(models.BPE())
    _split_words(learner)
    size = len(characters)
    trainer = trainers.BpeTrainer(
        vocab_size=size + count, initial_alphabet=list(characters), limit_alphabet=size, show_progress=False
    )
    learner.train_from_iterator(texts, trainer)
    return [(left, right) for left, right in json.loads(learner.to_str())["model"]["merges"]]


def has_subwords(tokenizer: PreTrainedTokenizerFast) -> bool:
    return tokenizer.backend_tokenizer.pre_tokenizer is not None


def _compile_folding(folding: Mapping[str, str]) -> normalizers.Normalizer:
    """One trie lookup a character, where a `Replace` for each rule would make thousands of passes."""
    from sentencepiece import SentencePieceNormalizer, sentencepiece_model_pb2, set_min_log_level

    set_min_log_level(2)
    compiled = SentencePieceNormalizer(norm_map=list(folding.items())).serialized_model_proto()
    specification = sentencepiece_model_pb2.ModelProto.FromString(compiled).normalizer_spec  # type: ignore[attr-defined]
    return normalizers.Precompiled(specification.precompiled_charsmap)
