"""Text as a model that was trained on tokenised, truecased text reads and writes it."""

from typing import Any

from ..text.words import Truecaser, detokenise, recase, tokenise


class Preprocessing:
    """Changes nothing for a model that was trained on plain text."""

    def __init__(self, config: Any, start_token_id: int | None) -> None:
        """`start_token_id` gives the direction."""
        names = getattr(config, "truecasing", None)
        self._truecase = None
        if names is not None:
            source = next(code for code in config.languages if config.start_token_id(code) != start_token_id)
            self._truecase = Truecaser(names[source].split())

    def apply(self, text: str) -> str:
        return " ".join(self._truecase(tokenise(text))) if self._truecase else text

    def undo(self, output: str, source: str) -> str:
        return recase(detokenise(output.split()), source) if self._truecase else output
