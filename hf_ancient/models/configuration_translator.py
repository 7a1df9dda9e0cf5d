"""What every checkpoint records, whatever its architecture."""

from typing import Any

from huggingface_hub.dataclasses import strict
from transformers import PreTrainedConfig

FORMAT_VERSION = 1
PAD_ID = 0
EOS_ID = 1
FIRST_LANGUAGE_ID = 2


@strict
class TranslatorConfig(PreTrainedConfig):
    """
    Args:
        languages: The two language codes, the usual source first.
        directions: The languages that the model was trained to translate into, the default first.
        punctuation_marks: The marks that the encoder can restore; empty without that head.
        term_token_ids: For a model that reads terms before a sentence, the ids of the sign that ends a term and
            of the one that comes before a rendering.
        reads_senses: It was also trained with the dictionary's senses among its terms.
        truecasing: For a model of tokenised, truecased text, the words that keep their capital at the start
            of a sentence, by language. They are joined by spaces, as `generate()` copies the config.
    """

    vocab_size: int = 6144
    languages: list[str] | None = None
    directions: list[str] | None = None
    punctuation_marks: str = ""
    term_token_ids: list[int] | None = None
    reads_senses: bool = False
    truecasing: dict[str, str] | None = None
    format_version: int = FORMAT_VERSION
    is_encoder_decoder: bool = True
    use_cache: bool = True
    pad_token_id: int = PAD_ID
    eos_token_id: int = EOS_ID
    decoder_start_token_id: int | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"the checkpoint has format {self.format_version} and this release reads up to "
                f"{FORMAT_VERSION}; upgrade hf_ancient"
            )
        self.languages = self.languages or ["lzh", "zh"]
        self.directions = self.directions or self.languages[1:]
        if self.decoder_start_token_id is None:
            self.decoder_start_token_id = self.start_token_id(self.directions[0])
        super().__post_init__(**kwargs)

    def start_token_id(self, language: str) -> int:
        """The decoder's first token, which asks for a translation into `language`."""
        if not self.languages or language not in self.languages:
            raise ValueError(f"the model's languages are {self.languages}, and {language!r} is not one")
        return FIRST_LANGUAGE_ID + self.languages.index(language)
