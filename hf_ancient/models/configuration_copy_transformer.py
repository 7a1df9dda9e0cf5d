"""Settings of the Transformer with a pointer."""

from huggingface_hub.dataclasses import strict

from .configuration_translator import TranslatorConfig


@strict
class CopyTransformerConfig(TranslatorConfig):
    """
    Args:
        generator_size: Only ids below this can be generated; the rarer ones can only be copied.
        position_feedback: Tell the decoder where in the source its output so far came from.
    """

    model_type = "copy-transformer"

    hidden_size: int = 384
    num_attention_heads: int = 6
    encoder_layers: int = 4
    decoder_layers: int = 2
    encoder_ffn_size: int = 1024
    decoder_ffn_size: int = 1024
    generator_size: int = 3072
    position_feedback: bool = True
    dropout: float | int = 0.0

    def validate_heads(self) -> None:
        if self.hidden_size % (2 * self.num_attention_heads):
            raise ValueError("hidden_size must be a multiple of twice num_attention_heads")
