"""Whether a text is classical or modern Chinese, by its characters. tools/fit_register.py counts them."""

import json
from functools import cache
from importlib.resources import files

from .script import fold


@cache
def _table() -> tuple[dict[str, float], float]:
    table = json.loads(files(__package__).joinpath("register.json").read_bytes())
    return table["odds"], table["other"]


def modern_odds(text: str) -> float:
    """In nats, as if the characters were independent."""
    odds, other = _table()
    return sum(
        odds.get(character, other) for character in fold(text) if character.isalpha() and not character.isascii()
    )
