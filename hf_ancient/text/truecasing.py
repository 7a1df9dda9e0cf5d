"""Tokenising and truecasing, for languages that are written with spaces, and their undoing."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

# NLTK's detokeniser can place straight quotes only.
_STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
# It can't rejoin EU:n or 'tis either, so those marks go through it as letters that look like them.
_BOUND_MARK = re.compile(r"(?<=\w):(?=[^\W\d])|(?<![^\s(\"])'(?=\w)")
_AS_LETTER = {":": "\u02d0", "'": "\u02bb"}
_AS_MARK = str.maketrans({letter: mark for mark, letter in _AS_LETTER.items()})
_SENTENCE_MAY_FOLLOW = {"``", "''", ":", "?", "!"}


@cache
def _treebank() -> tuple[Any, Any]:
    """What `word_tokenize` runs on each sentence. Only its sentence splitter needs a download."""
    from nltk.tokenize import NLTKWordTokenizer, TreebankWordDetokenizer

    return NLTKWordTokenizer(), TreebankWordDetokenizer()


def _bind_marks(text: str) -> str:
    return _BOUND_MARK.sub(lambda mark: _AS_LETTER[mark[0]], text)


def tokenise(text: str) -> list[str]:
    return _treebank()[0].tokenize(_bind_marks(text.translate(_STRAIGHT_QUOTES)))


def detokenise(tokens: Sequence[str]) -> str:
    return _treebank()[1].detokenize(list(tokens)).translate(_AS_MARK)


def _first_word(tokens: Sequence[str]) -> int:
    return next((index for index, token in enumerate(tokens) if any(map(str.isalnum, token))), len(tokens))


def _lower_initial(word: str) -> str:
    return word[:1].lower() + word[1:]


class Truecaser:
    """Takes the capital off a sentence's first word, unless it is one of `names`."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = frozenset(names)

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]]) -> "Truecaser":
        """A name is a word that mostly has a capital where its place doesn't call for one."""
        counts: Counter[str] = Counter()
        for tokens in sentences:
            counts.update(
                tokens[index]
                for index in range(_first_word(tokens) + 1, len(tokens))
                if tokens[index - 1] not in _SENTENCE_MAY_FOLLOW and not tokens[index - 1].endswith(".")
            )
        return cls(word for word in counts if word.istitle() and counts[word] > counts[_lower_initial(word)])

    def __call__(self, tokens: Sequence[str]) -> list[str]:
        first = _first_word(tokens)
        return [
            _lower_initial(token)
            if index == first and token not in self.names and token[1:] == token[1:].lower()
            else token
            for index, token in enumerate(tokens)
        ]


def recase(output: str, source: str) -> str:
    """Begin `output` with a capital, unless `source` has none: it may be the rest of a long sentence."""
    if next(filter(str.isalnum, source), "").islower():
        return output
    return re.sub(r"[^\W_]", lambda letter: letter[0].title(), output, count=1)
