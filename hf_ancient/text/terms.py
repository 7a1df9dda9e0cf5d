"""The short list before a sentence that tells a model what the document or the user knows.

    王玄谟|行在=皇帝驻地|诣=~前往|玄谟诣行在。

A full name stands alone, and the model decides whether the sentence is shortening it. After `=` comes a rendering
that it must use, and after `=~` the dictionary's sense, which it may use. No sign can reach the model from a
user's text, where stand-ins hide them.
"""

from collections.abc import Iterable

TERM_END = "|"
RENDERED_AS = "="
_PERHAPS = "~"


def glossary_term(word: str, rendering: str) -> str:
    return f"{word}{RENDERED_AS}{rendering}"


def sense_term(word: str, rendering: str) -> str:
    return glossary_term(word, _PERHAPS + rendering)


def with_terms(sentence: str, terms: Iterable[str]) -> str:
    return TERM_END.join([*terms, sentence])
