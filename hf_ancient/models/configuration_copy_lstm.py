"""Settings of the attentional LSTM with a pointer. The defaults are its paper's sizes."""

from huggingface_hub.dataclasses import strict

from .configuration_translator import TranslatorConfig


@strict
class CopyLstmConfig(TranslatorConfig):
    """
    Args:
        copying: Mix the pointer into the output (equation 9).
        local_attention: Attend round a predicted pivot (equation 8), not everywhere (equation 7).
        window: How far local attention reaches on either side. The paper gives no figure.
        absolute_pivot: Predict the pivot as a place in the source, as Luong does, not as a step on from the last.
        tied_output: Score the output with the embeddings, which helps a model without a pointer to copy.
        scaled_embeddings: Multiply them by the root of their size, which speeds up learning. The paper doesn't.
    """

    model_type = "copy-lstm"

    embedding_size: int = 256
    hidden_size: int = 256
    copying: bool = True
    local_attention: bool = True
    window: int = 10
    absolute_pivot: bool = False
    tied_output: bool = True
    scaled_embeddings: bool = True
    dropout: float | int = 0.0

    def validate_window(self) -> None:
        if self.window < 1:
            raise ValueError("window must be at least 1")
