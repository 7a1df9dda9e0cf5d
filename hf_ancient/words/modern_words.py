"""Telling names from words in modern Chinese, with jieba's dictionary."""

from collections.abc import Iterator

from .surnames import COMPOUND, ONLY_SURNAMES

_TITLE_ENDINGS = tuple("王帝后公侯伯祖宗妃氏国州县郡军水山城")


def _tagged(text: str, guess: bool) -> list[tuple[str, str]]:
    import rjieba  # Its dictionary takes a fifth of a second to load, and most sentences don't need it.

    return rjieba.tag(text, guess)


def word_starts(text: str) -> dict[int, str]:
    import rjieba

    return {start: word for word, start, _ in rjieba.tokenize(text, hmm=False)}


def is_one_word(text: str) -> bool:
    return len(_tagged(text, guess=False)) == 1


def is_ordinary_word(name: str) -> bool:
    """成功 and 黄河 look like a surname and a given name, and so do titles and places."""
    words = _tagged(name, guess=False)
    return name.endswith(_TITLE_ENDINGS) or (len(words) == 1 and not words[0][1].startswith("nr"))


def is_known_name(word: str) -> bool:
    return _tagged(word, guess=True)[0][1].startswith("nr")


def people_in(text: str) -> Iterator[tuple[int, str]]:
    """What may be people's names, whether or not the dictionary has them, each with its offset."""
    start = 0
    for word, tag in _tagged(text, guess=True):
        if tag.startswith("nr"):
            yield start, word
        start += len(word)


def opens_with_function_word(text: str) -> bool:
    """A conjunction, an adverb, a preposition, a pronoun, a verb, or a word of time or place."""
    return _tagged(text, guess=False)[0][1][0] in "cdprvtf"


def is_surname_at(offset: int, surname: str, words: dict[int, str]) -> bool:
    """Not so in 御林军, 杜绝 or 祖先, some of which the dictionary takes for names. `words` are from `word_starts`."""
    if surname in COMPOUND or words.get(offset) == surname:
        return True
    # The dictionary runs a title into the name after it: 王刘焉.
    word = words.get(offset) or (words.get(offset - 1, "") if words.get(offset - 1, " ")[0] == "王" else "")
    return surname in ONLY_SURNAMES and bool(word) and is_known_name(word)
