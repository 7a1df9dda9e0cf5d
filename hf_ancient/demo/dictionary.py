"""The dictionary on the Translate tab: a word that is tapped in a sentence, or typed."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import gradio as gr
from pydantic import BaseModel, Field, ValidationError

from ..errors import InputError
from ..library.close_reading import read_closely
from ..library.entries import Entry, lookup
from ..library.memory import Memory
from ..library.quotations import Quotation, find_quotation
from ..library.senses import in_gloss
from ..reports.pages import Span, both, templates
from ..reports.wording import MODEL_WRITTEN
from ..text.script import fold, has_han
from ..words.headwords import senses_of
from ..words.senses import Sense
from ..words.uses import leading, name_offsets, uses_at, words_in

_HERE = Path(__file__).parent
STYLE, _SCRIPT = ((_HERE / f"dictionary.{kind}").read_text(encoding="utf-8") for kind in ("css", "js"))
_LONGEST_WORD, _LONGEST_CONTEXT, _MOST_PLACES = 20, 400, 5


class Question(BaseModel):
    """A tap has the place `at` in `text`, and may be on the word at `noted`, which has this `note`."""

    text: Annotated[str, Field(max_length=_LONGEST_CONTEXT)]
    at: int | None = None
    noted: Span | None = None
    note: Annotated[str, Field(max_length=2000)] = ""


class Found(NamedTuple):
    """The first `likely` of `senses` are what the word may mean where it was tapped."""

    entry: Entry
    senses: list[Sense]
    likely: int = 0


def _in_place(text: str, span: Span, note: str, memory: Memory | None) -> Found:
    entry = lookup(text[slice(*span)], memory)
    if not senses_of(fold(entry.word)):
        return Found(entry, list(entry.senses))
    (use,) = read_closely(fold(text), uses_at(fold(text), [span]))
    senses, chances = zip(*use.ranked(), strict=True)
    if not note:
        is_in_name = len(entry.word) == 1 and span[0] in name_offsets(fold(text), words_in(fold(text)))
        return Found(entry, list(senses), 0 if is_in_name else leading(chances))
    # The note stands above the entry, so the two must not disagree.
    fits = {sense: len(in_gloss(fold(note)).match(sense)) for sense in senses}
    return Found(entry, sorted(senses, key=lambda sense: -fits[sense]), 1 if any(fits.values()) else 0)


def _tapped(question: Question, at: int, memory: Memory | None) -> tuple[Span, list[Found]]:
    """Where the character's word stands; and its entry, then that of the character alone."""
    text, own = question.text, (at, at + 1)
    words = [question.noted] if question.noted else [use.span for use in words_in(fold(text))]
    word = next((span for span in words if span[0] <= at < span[1] <= len(text)), own)
    found = []
    if word == own or senses_of(fold(text[slice(*word)])):
        found.append(_in_place(text, word, question.note, memory))
    if word != own:
        # In a longer word, its sense alone is no more than a guess.
        found.append(_in_place(text, own, question.note, memory)._replace(likely=0))
    return word, found


def _typed(text: str, memory: Memory | None) -> tuple[list[Found], list[Quotation]]:
    """Words that the dictionary lacks are given in parts, unless they are a quotation."""
    places: list[Quotation] = []
    with suppress(InputError):  # It is too short to place.
        places = find_quotation(text)[:_MOST_PLACES]
    if len(text) > _LONGEST_WORD:
        return [], places
    entries = [lookup(text, memory)] if all(map(has_han, text)) else []
    if entries and (entries[0].senses or len(text) == 1):
        return [Found(entries[0], list(entries[0].senses))], places
    found = [Found(entry, []) for entry in entries if entry.renderings or entry.examples or entry.notes]
    if not places:
        found += [_in_place(text, use.span, "", memory)._replace(likely=0) for use in words_in(fold(text))]
    return found, places


def answer(question: Question, memory: Memory | None) -> tuple[Span | None, str]:
    """Where the tapped word stands, and what to show."""
    span, found, places = None, list[Found](), list[Quotation]()
    if question.at is None:
        found, places = _typed(question.text.strip(), memory)
    elif question.at >= 0 and has_han(question.text[question.at : question.at + 1]):
        span, found = _tapped(question, question.at, memory)
    view = templates().get_template("dictionary.html")
    return span, view.render(found=found, places=places, MODEL_WRITTEN=MODEL_WRITTEN)


def add_dictionary(memory: Memory | None) -> None:
    def look_up(asked: object) -> dict[str, object]:
        """The page calls this by name, so that it waits for nobody's translation."""
        try:
            span, view = answer(Question.model_validate(asked), memory)
        except (InputError, ValidationError):
            return {"view": both("请输入一个词，或一句引文。", "Give a word, or a short quotation.")}
        return {"span": span, "view": view}

    box = templates().get_template("dictionary_box.html").render(longest=_LONGEST_CONTEXT)
    gr.HTML(html_template=box, js_on_load=_SCRIPT, server_functions=[look_up], elem_id="dictionary")
