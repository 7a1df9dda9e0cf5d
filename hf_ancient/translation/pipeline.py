"""The `classical-translation` task. transformers has removed `translation` and refuses its name."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from .. import models  # noqa: F401 (registers the Auto classes)
from ..backends.choosing import local_backend
from ..backends.prompts import read_template
from ..engine.card import SHIPPED_MODEL
from .api import as_texts, load_translator, translate_with
from .options import Options, UserOptions
from .translator import Translator

TASK = "classical-translation"
_OPTIONS = (*(field.name for field in fields(UserOptions)), "server", "server_model", "server_fields", "prompt")


class ClassicalTranslationPipeline(Pipeline):
    """Returns `[{"translation_text": ...}]` with one entry a text, as the stock task did."""

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_feature_extractor = _load_video_processor = False

    def __init__(
        self, *arguments: Any, languages: list[str] | None = None, prompt: Any = None, **keywords: Any
    ) -> None:
        super().__init__(*arguments, **keywords)
        template = None if prompt is None else read_template(Path(prompt))
        self._translator = Translator(local_backend(self.model, self.tokenizer, languages, template))

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        if unknown := options.keys() - _OPTIONS:
            raise TypeError(f"{TASK} has no option {min(unknown)!r}; it takes {', '.join(_OPTIONS)}")
        if "server" not in options and (stray := options.keys() & {"server_model", "server_fields", "prompt"}):
            raise TypeError(f"in a call, {min(stray)} goes with server")
        return {}, options, {}

    def __call__(self, texts: Any, batch_size: int | None = None, **options: Any) -> list[dict[str, str]]:
        # All the texts go in as one input, because sorting their sentences makes better batches than `batch_size`.
        return super().__call__({"texts": as_texts(texts)}, batch_size=1, **options)

    def save_pretrained(self, save_directory: Any, **keywords: Any) -> None:
        """The model and its tokenizer. The stock method would also copy this module, which can't stand alone."""
        self.model.save_pretrained(save_directory, **keywords)
        self.tokenizer.save_pretrained(save_directory, **keywords)

    def preprocess(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return inputs

    def _forward(self, inputs: dict[str, Any], **options: Any) -> dict[str, Any]:
        name, server, prompt = (options.pop(option, None) for option in ("server_model", "server", "prompt"))
        fields = options.pop("server_fields", None)
        translator = (
            load_translator(name, server=server, prompt=prompt, server_fields=fields) if server else self._translator
        )
        return {"texts": translate_with(translator, inputs["texts"], Options(**options))}

    def postprocess(self, outputs: dict[str, Any]) -> list[dict[str, str]]:
        return [{"translation_text": text} for text in outputs["texts"]]


PIPELINE_REGISTRY.register_pipeline(
    TASK,
    ClassicalTranslationPipeline,
    pt_model=(AutoModelForSeq2SeqLM, AutoModelForCausalLM),
    default=(str(SHIPPED_MODEL), "main"),
    type="text",
)
