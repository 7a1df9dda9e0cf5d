"""Other people's sequence-to-sequence checkpoints, each asked for a translation in the way that it was taught."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import langcodes

from ..engine.running import Hypothesis
from ..errors import InputError
from ..text.languages import ANCIENT, MODERN, language_name
from .base import Job, Segment, Traits
from .decoding import generate

_PREFIXED = ("t5", "mt5", "umt5", "longt5")


class Request(NamedTuple):
    """`prefix` goes before each source, and `options` to `generate()`."""

    prefix: str
    options: dict[str, Any]


def _language_token(tokenizer: Any, language: str) -> str:
    """fi is fi_FI to mBART, fin_Latn to NLLB and fi to M2M100. All of them take classical Chinese for Chinese."""
    known = list(getattr(tokenizer, "lang_code_to_id", None) or tokenizer.all_special_tokens)
    wanted = [language]
    if langcodes.tag_is_valid(language):
        tag = langcodes.get(MODERN if language == ANCIENT else language).maximize()
        wanted += [f"{tag.to_alpha3()}_{tag.script}", f"{tag.language}_{tag.territory}", f"{tag.language}_XX"]
        wanted += [str(tag.language), *(code for code in known if code.startswith(f"{tag.language}_"))]
    by_case = {code.lower(): code for code in known}
    if found := next((by_case[code.lower()] for code in wanted if code.lower() in by_case), None):
        return found
    raise InputError(f"the model has no language {language!r}; give --languages its own codes, such as {known[-1]}")


def prepare_request(model: Any, tokenizer: Any, source: str | None, target: str | None) -> Request:
    """This also sets the tokenizer's languages."""
    config = model.config
    tasks = getattr(config, "task_specific_params", None) or {}
    is_multilingual = hasattr(tokenizer, "src_lang")
    if not source or not target:
        if is_multilingual or any(task.startswith("translation") for task in tasks):
            raise InputError("this model knows several languages; say which with --languages SOURCE TARGET")
        return Request(getattr(config, "prefix", None) or "", {})
    if is_multilingual:
        tokenizer.src_lang, tokenizer.tgt_lang = (_language_token(tokenizer, code) for code in (source, target))
        code = tokenizer.tgt_lang
        first = getattr(tokenizer, "lang_code_to_id", {}).get(code) or tokenizer.convert_tokens_to_ids(code)
        # The first mBART starts from the language's token. Its successors write it after their start token.
        starts_from_it = type(tokenizer).__name__.removesuffix("Fast") == "MBartTokenizer"
        return Request("", {"decoder_start_token_id" if starts_from_it else "forced_bos_token_id": first})
    prefix = tasks.get(f"translation_{source}_to_{target}", {}).get("prefix") or getattr(config, "prefix", None)
    if prefix is None and config.model_type in _PREFIXED:
        prefix = f"translate {language_name(source)} to {language_name(target)}: "
    if marian_codes := getattr(tokenizer, "supported_language_codes", None):
        alpha3 = langcodes.get(target).to_alpha3() if langcodes.tag_is_valid(target) else target
        prefix = next((f"{code} " for code in (f">>{target}<<", f">>{alpha3}<<") if code in marian_codes), prefix)
    return Request(prefix or "", {})


class Seq2SeqBackend:
    def __init__(self, model: Any, tokenizer: Any, traits: Traits) -> None:
        self.model, self.tokenizer, self.traits = model, tokenizer, traits

    def translate(self, segments: Sequence[Segment], job: Job) -> list[Hypothesis]:
        source = next((code for code in self.traits.languages if code != job.target), None)
        prefix, options = prepare_request(self.model, self.tokenizer, source, job.target)
        options |= {"num_beams": job.beams} if job.beams else {}
        distinct = list(dict.fromkeys(segment.text for segment in segments))
        sources = [prefix + text for text in distinct]
        outputs = generate(self.model, self.tokenizer, sources, job.scored, job.on_progress, **options)
        found = dict(zip(distinct, outputs, strict=True))
        return [found[segment.text] for segment in segments]
