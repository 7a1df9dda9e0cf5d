"""Asking a language model for one sentence's translation."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..storage.files import read_text
from ..text.languages import ANCIENT, ENGLISH, MODERN, is_classical_pair, language_name
from ..text.terms import RENDERED_AS
from .base import Segment

_LONGEST_TEMPLATE = 100_000
_FIELD = re.compile(r"\{(text|context|terms|source_language|target_language)\}")
_TEMPLATES = {
    MODERN: "请把下面的文言文译成现代汉语。不要遗漏，不要添加原文没有的人名、地名和日期，干支照录。"
    "只输出译文。\n\n{context}{terms}原文：{text}",
    ANCIENT: "请把下面的现代汉语译成文言文。不要遗漏，人名、地名和数字照录。"
    "只输出译文。\n\n{context}{terms}原文：{text}",
}
_TO_ENGLISH = (
    "Translate this Classical Chinese text into English. Leave nothing out, and add no name, place or date. Write "
    "names in pinyin, and in full where the text shortens one of the full names below. Give months by number, as in "
    '"the sixth month". Never convert a stem-and-branch day: write it in pinyin, as in "the day jiazi". '
    "Reply with the translation alone.\n\n{context}{terms}Text: {text}"
)
_OTHER_TEMPLATE = (
    "Translate this {source_language} text into {target_language}. Reply with the translation alone.\n\n"
    "{context}{terms}Text: {text}"
)


def read_template(path: Path) -> str:
    template = read_text(path, "utf-8", _LONGEST_TEMPLATE).strip().replace("\r\n", "\n")
    if "{text}" not in template:
        raise InputError(f"{path}: the prompt has no {{text}}; write that where the sentence should go")
    return template


def writes_chinese(languages: Sequence[str], target: str | None) -> bool:
    return is_classical_pair(languages) and target != ENGLISH


def write_prompt(segment: Segment, languages: Sequence[str], target: str, template: str | None = None) -> str:
    """`{context}` and `{terms}` are whole lines, or nothing."""
    names = [term for term in segment.terms if RENDERED_AS not in term]
    glossary = [term for term in segment.terms if RENDERED_AS in term]
    is_chinese, source = writes_chinese(languages, target), next(code for code in languages if code != target)
    labels = (
        ("上文（不必翻译）：", "上文出现过的全名（原文可能用其简称）：", "指定译法：")
        if is_chinese
        else ("Earlier text, not to be translated: ", "Full names: ", "Required renderings: ")
    )
    parts = (("" if is_chinese else " ").join(segment.before), "、".join(names), "；".join(glossary))
    context, *terms = (f"{label}{part}\n" if part else "" for label, part in zip(labels, parts, strict=True))
    fields = {
        "text": segment.text,
        "context": context,
        "terms": "".join(terms),
        "source_language": language_name(source),
        "target_language": language_name(target),
    }
    if is_chinese:
        usual = _TEMPLATES[target]
    else:
        usual = _TO_ENGLISH if (source, target) == (ANCIENT, ENGLISH) else _OTHER_TEMPLATE
    # Not str.format: a user's prompt may have braces of its own.
    return _FIELD.sub(lambda name: fields[name[1]], template or usual)
