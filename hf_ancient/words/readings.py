"""How a classical word is pronounced, in pinyin."""

from functools import cache
from importlib.resources import files

from ..text.script import fold


def pinyin(text: str, **options: object) -> list[list[str]]:
    import pypinyin  # It takes a third of a second, and most commands give no reading.

    return pypinyin.pinyin(text, **options)  # type: ignore[arg-type]


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    """Each word's readings, with the senses that call for them."""
    table: dict[str, dict[str, list[str]]] = {}
    for line in files(__package__).joinpath("readings.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            usual, *others = line.split(" | ")
            word, first = usual.split(" ", 1)
            table[word] = {first: []} | {reading: senses for reading, *senses in map(str.split, others)}
    return table


def has_own_reading(folded: str) -> bool:
    """A name or title, such as 单于, that a reader would mispronounce."""
    return len(folded) > 1 and folded in _table() and reading(folded) != _character_by_character(folded)


def _character_by_character(word: str) -> str:
    return " ".join(pinyin(character)[0][0] for character in word)


def readings(word: str) -> tuple[str, ...]:
    """The usual one first."""
    word = fold(word)
    if word in _table() or len(word) > 1:
        return tuple(_table().get(word) or [reading(word)])
    return tuple(syllable for found in pinyin(word, heteronym=True, errors="ignore") for syllable in found)


def reading(word: str, sense: str = "") -> str:
    """A syllable for each character, or "" if one has none."""
    word, sense = fold(word), fold(sense)
    if len(word) > 1 and word in _table():
        return next(iter(_table()[word]))
    syllables = [found[0] for found in pinyin(word, errors="ignore")]
    if len(syllables) != len(word):
        return ""
    return " ".join(_in_sense(*known, sense, len(word) == 1) for known in zip(word, syllables, strict=True))


def _in_sense(character: str, modern: str, sense: str, is_alone: bool) -> str:
    choices = _table().get(character, {})
    # pypinyin knows a compound as a whole if it departs from the character's commonest reading.
    if not choices or (not is_alone and modern != pinyin(character)[0][0]):
        return modern
    fitting = [(len(cue), syllable) for syllable, cues in choices.items() for cue in cues if cue in sense]
    return max(fitting)[1] if fitting else next(iter(choices))


def is_uncommon(character: str) -> bool:
    """Outside the 3,755 commonest characters, which GB2312 has first."""
    code = fold(character).encode("gb2312", errors="ignore")
    return not code or code >= b"\xd8"


def is_hard(character: str, syllable: str) -> bool:
    """Uncommon, or not read as it usually is today."""
    return is_uncommon(character) or syllable != pinyin(fold(character))[0][0]
