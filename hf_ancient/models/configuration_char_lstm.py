"""Settings of the plain character-level LSTM."""

from huggingface_hub.dataclasses import strict

from .configuration_translator import TranslatorConfig


@strict
class CharLstmConfig(TranslatorConfig):
    """
    Args:
        source_alphabet: The token ids that the encoder tells apart; None for all of them.
        target_alphabet: The token ids that the decoder reads and writes; None for all of them.
        embedding_size: The width of learnt embeddings; None for the paper's one-hot characters.
        bidirectional: Read the source backwards too.
        global_attention: Let each output look at the whole source, not only at the encoder's last state.
        dropout: The share of each LSTM layer's outputs that training hides. The paper names none.
    """

    model_type = "char-lstm"

    hidden_size: int = 256
    num_layers: int = 1
    embedding_size: int | None = None
    bidirectional: bool = False
    global_attention: bool = False
    dropout: float | int = 0.0
    source_alphabet: list[int] | None = None
    target_alphabet: list[int] | None = None
