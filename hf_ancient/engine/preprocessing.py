"""Text as a model that was trained on tokenised, truecased text reads and writes it."""

from ..text.truecasing import Truecaser, detokenise, recase, tokenise
from .card import ModelCard


class Preprocessing:
    """Changes nothing for a model that was trained on plain text."""

    def __init__(self, card: ModelCard | None, start_token_id: int | None) -> None:
        """`start_token_id` gives the direction."""
        self._truecase = None
        if card and card.truecasing is not None:
            source = next(code for code in card.languages if card.start_token_id(code) != start_token_id)
            self._truecase = Truecaser(card.truecasing[source].split())

    def apply(self, text: str) -> str:
        return " ".join(self._truecase(tokenise(text))) if self._truecase else text

    def undo(self, output: str, source: str) -> str:
        return recase(detokenise(output.split()), source) if self._truecase else output
