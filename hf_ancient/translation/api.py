"""`translate`, `translate_document` and `punctuate`."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, overload

from ..backends.choosing import named_backend, server_backend
from ..backends.prompts import read_template
from ..errors import InputError
from ..library.memory import MemoryName
from .glossary import GlossaryName
from .options import DEFAULTS, Options
from .results import TranslatedSentence
from .translator import Line, Translator, split_lines

ModelName = str | os.PathLike[str] | None
_cached_translator = lru_cache(maxsize=3)(Translator)


def load_translator(
    model: ModelName = None,
    languages: Sequence[str] | None = None,
    device: str | None = None,
    server: str | None = None,
    prompt: ModelName = None,
    server_fields: Mapping[str, object] | None = None,
) -> Translator:
    template = None if prompt is None else read_template(Path(prompt))
    if server is not None:
        if not model:
            raise InputError("a server must be told which of its models to use; give --model too")
        return Translator(server_backend(os.fspath(model), server, languages, template, server_fields))
    if server_fields:
        raise InputError("only a server takes extra fields; give --server, or leave out --server-field")
    name = model if model is None or isinstance(model, str) else Path(model)
    return _cached_translator(named_backend(name, device, languages, template))  # type: ignore[arg-type]


def line_text(line: Line) -> str:
    notes = "；".join(dict.fromkeys(str(note) for sentence in line for note in sentence.notes))
    return "".join(sentence.translation for sentence in line) + f"〔{notes}〕" * bool(notes)


def as_texts(text: str | Iterable[str]) -> list[str]:
    # A mapping would give its keys, and bytes their numbers.
    is_many = isinstance(text, Iterable) and not isinstance(text, str | bytes | Mapping)
    texts: list[Any] = list(text) if is_many else [text]
    for item in texts:
        if not isinstance(item, str):
            raise TypeError(f"expected a string or a list of strings, and found {type(item).__name__}")
    return texts


def translate_with(translator: Translator, text: str | Iterable[str], options: Options = DEFAULTS) -> Any:
    """Translate a text or several, and put the lines between the same line ends."""
    texts = as_texts(text)
    translated = list(translator.translate_documents(map(split_lines, texts), options))
    # A string has no flags to show this by.
    for sentence in (sentence for line in translated for sentence in line if "differs" in sentence.flags):
        warnings.warn(sentence.difference(), stacklevel=3)
    lines = iter(translated)
    joined = ["".join(_with_line_ends(lines, item)) for item in texts]
    return joined[0] if isinstance(text, str) else joined


def _with_line_ends(lines: Iterator[Line], text: str) -> Iterator[str]:
    """Each line end of the output is the one that it stands for. A paragraph that is joined loses its inner ones."""
    ends, index = [*re.findall("\r?\n", text), ""], 0
    while index < len(ends):
        line = next(lines)
        *inner, last = line_text(line).split("\n")
        yield from map(str.__add__, inner, ends[index : index + len(inner)])
        index += sum(sentence.source.count("\n") for sentence in line)
        yield last + ends[index]
        index += 1


@overload
def translate(text: str, **options: Any) -> str: ...  # type: ignore[overload-overlap]
@overload
def translate(text: Iterable[str], **options: Any) -> list[str]: ...
def translate(  # type: ignore[misc]
    text: str | Iterable[str],
    *,
    to: str | None = None,
    model: ModelName = None,
    year: int | str | None = None,
    dates: str = "resolve",
    script: str = "auto",
    beams: int | None = None,
    languages: Sequence[str] | None = None,
    device: str | None = None,
    server: str | None = None,
    prompt: ModelName = None,
    wrapped: bool = False,
    glossary: GlossaryName = None,
    memory: MemoryName = None,
    notes: bool = False,
    server_fields: Mapping[str, object] | None = None,
    classics: bool = True,
) -> str | list[str]:
    """Translate a text of any length, line for line, or each of a list of texts.

    Args:
        to: "modern" or "zh", "ancient" or "lzh", "en" with a chat model, or another model's language.
        model: A folder, a name on the Hub, or a paper's model: "copy-lstm" or "char-lstm". By default, the shipped one.
        year: The year in which each text starts: 90, -104 or "崇宁四年".
        dates: "western" adds each day's Western date, and "keep" leaves 干支 days as they are.
        script: "simplified" or "traditional". The default follows the input.
        beams: The width of the search; 1 is fastest.
        languages: The source and target language of a checkpoint that doesn't record them.
        device: "cuda", "mps" or "cpu". The default is the first of these that is here.
        server: The address of an OpenAI-compatible server, ending in /v1. `model` is then a name that it knows.
        prompt: A file with the prompt for a chat model, with {text} where the sentence goes.
        wrapped: Read hard-wrapped lines as running text, and give one line for them.
        glossary: Words with the renderings that they must get, or a file of them.
        memory: A corpus, a TMX file or a fetched corpus's name. Its translation is used where it has the passage.
        notes: Explain the hard words, in 〔〕 at the end of each line.
        classics: With the default model, give a passage of the classics our own translation of it.
        server_fields: More fields for each request, such as {"enable_thinking": False}. None leaves a field out.
    """
    options = Options(to, year, dates, script, beams, wrapped, glossary, memory, notes, classics)
    return translate_with(load_translator(model, languages, device, server, prompt, server_fields), text, options)


def translate_document(
    text: str,
    *,
    to: str | None = None,
    model: ModelName = None,
    year: int | str | None = None,
    dates: str = "resolve",
    script: str = "auto",
    beams: int | None = None,
    languages: Sequence[str] | None = None,
    device: str | None = None,
    server: str | None = None,
    prompt: ModelName = None,
    wrapped: bool = False,
    glossary: GlossaryName = None,
    memory: MemoryName = None,
    notes: bool = False,
    server_fields: Mapping[str, object] | None = None,
    classics: bool = True,
) -> list[TranslatedSentence]:
    """Like `translate`, but return one record a sentence, with its confidence, flags, dates and notes."""
    if not isinstance(text, str):
        raise TypeError(f"expected a string, and found {type(text).__name__}")
    options = Options(to, year, dates, script, beams, wrapped, glossary, memory, notes, classics, as_records=True)
    lines = load_translator(model, languages, device, server, prompt, server_fields).translate_documents(
        [split_lines(text)], options
    )
    return [sentence for line in lines for sentence in line]


@overload
def punctuate(text: str, *, model: ModelName = None, device: str | None = None) -> str: ...  # type: ignore[overload-overlap]
@overload
def punctuate(text: Iterable[str], *, model: ModelName = None, device: str | None = None) -> list[str]: ...
def punctuate(text: str | Iterable[str], *, model: ModelName = None, device: str | None = None) -> str | list[str]:
    """Add punctuation to classical text that lacks it, and change nothing else."""
    punctuated = list(load_translator(model, device=device).punctuate_texts(as_texts(text)))
    return punctuated[0] if isinstance(text, str) else punctuated
