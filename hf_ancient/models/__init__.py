"""The three architectures. Importing this registers them with the Auto classes."""

from transformers import AutoConfig, AutoModelForSeq2SeqLM

from .configuration_char_lstm import CharLstmConfig
from .configuration_copy_lstm import CopyLstmConfig
from .configuration_copy_transformer import CopyTransformerConfig
from .modeling_char_lstm import CharLstmForConditionalGeneration
from .modeling_copy_lstm import CopyLstmForConditionalGeneration
from .modeling_copy_transformer import CopyTransformerForConditionalGeneration
from .tokenization import build_tokenizer

__all__ = [
    "CharLstmConfig",
    "CharLstmForConditionalGeneration",
    "CopyLstmConfig",
    "CopyLstmForConditionalGeneration",
    "CopyTransformerConfig",
    "CopyTransformerForConditionalGeneration",
    "build_tokenizer",
]

for _config, _model in (
    (CopyTransformerConfig, CopyTransformerForConditionalGeneration),
    (CopyLstmConfig, CopyLstmForConditionalGeneration),
    (CharLstmConfig, CharLstmForConditionalGeneration),
):
    AutoConfig.register(_config.model_type, _config)
    AutoModelForSeq2SeqLM.register(_config, _model)
    # Saving then copies this code beside the weights, for `trust_remote_code`.
    _config.register_for_auto_class()
    _model.register_for_auto_class("AutoModelForSeq2SeqLM")
