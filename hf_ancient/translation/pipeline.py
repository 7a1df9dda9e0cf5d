"""The `classical-translation` task. transformers has removed `translation` and refuses its name."""

from typing import Any

from transformers import AutoModelForSeq2SeqLM, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from .api import translate_with
from .loading import SHIPPED_MODEL
from .translator import Translator

TASK = "classical-translation"
_OPTIONS = ("to", "year", "dates", "script", "beams")


class ClassicalTranslationPipeline(Pipeline):
    """Returns `[{"translation_text": ...}]` with one entry a text, as the stock task did."""

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_feature_extractor = _load_video_processor = False

    def __init__(self, *arguments: Any, languages: list[str] | None = None, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._translator = Translator(self.model, self.tokenizer, languages)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        if unknown := options.keys() - _OPTIONS:
            raise TypeError(f"{TASK} has no option {min(unknown)!r}; it takes {', '.join(_OPTIONS)}")
        return {}, options, {}

    def __call__(self, texts: Any, batch_size: int | None = None, **options: Any) -> list[dict[str, str]]:
        # All the texts go in as one input, because sorting their sentences makes better batches than `batch_size`.
        return super().__call__({"texts": [texts] if isinstance(texts, str) else list(texts)}, batch_size=1, **options)

    def preprocess(self, inputs: dict[str, Any]) -> dict[str, Any]:
        return inputs

    def _forward(self, inputs: dict[str, Any], **options: Any) -> dict[str, Any]:
        return {"texts": translate_with(self._translator, inputs["texts"], **options)}

    def postprocess(self, outputs: dict[str, Any]) -> list[dict[str, str]]:
        return [{"translation_text": text} for text in outputs["texts"]]


PIPELINE_REGISTRY.register_pipeline(
    TASK,
    ClassicalTranslationPipeline,
    pt_model=AutoModelForSeq2SeqLM,
    default=(str(SHIPPED_MODEL), "main"),
    type="text",
)
