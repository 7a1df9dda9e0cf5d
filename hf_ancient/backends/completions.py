"""What a chat server's answer says: a reply, whole or not, or an error."""

import re
from typing import NamedTuple

# OpenAI's word, and those of TGI, Together and gateways to Anthropic.
_NORMAL_ENDS = {"stop", "eos", "eos_token", "stop_sequence", "end_turn"}
_MODERATED = re.compile(
    r"content[_ ]?(?:filter|policy|exists risk)|data_?inspection|invalid_prompt|moderation|flagged|prohibited_content"
    r"|(?<![a-z-])(?<!case )sensitive|'code': '?1301\b|敏感|不安全",
    re.IGNORECASE,
)


class ServerError(Exception):
    """`status` is None if the server gave no answer, or none that could be read."""

    def __init__(self, status: int | None, body: object) -> None:
        self.status, self.body = status, body

    @property
    def message(self) -> str:
        said = self.body[0] if isinstance(self.body, list) and self.body else self.body
        while isinstance(said, dict) and (inner := _inner_message(said)):
            said = inner
        return str(said)

    @property
    def is_moderation(self) -> bool:
        return self.status not in (None, 401, 402, 404, 429) and bool(_MODERATED.search(str(self.body)))


def _inner_message(body: dict[str, object]) -> object:
    names = ("error", "base_resp", "message", "msg", "status_msg", "detail")
    return next((body[name] for name in names if body.get(name)), None)


class Reply(NamedTuple):
    text: str
    is_whole: bool = False
    is_refused: bool = False


def read_completion(body: object) -> Reply:
    fields = body if isinstance(body, dict) else {}
    choices = fields.get("choices")
    choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
    if error := fields.get("error") or choice.get("error") or (not choice and _inner_message(fields) and fields):
        raise ServerError(200, error)
    end, message = str(choice.get("finish_reason")).lower(), choice.get("message")
    if _MODERATED.search(end) or end in ("safety", "refusal", "recitation"):
        return Reply("", is_refused=True)
    if not isinstance(message, dict):
        raise ServerError(None, "its reply is no chat completion")
    content = message.get("content")
    parts = [
        part if isinstance(part, dict) else {"text": part}
        for part in (content if isinstance(content, list) else [content])
    ]
    if message.get("refusal") or any(part.get("type") == "refusal" for part in parts):
        return Reply("", is_refused=True)
    texts = (
        part.get("text")
        for part in parts
        if part.get("type") in (None, "text", "output_text") and not part.get("thought")
    )
    text = "".join(text for text in texts if isinstance(text, str))
    return Reply(text.encode(errors="ignore").decode(), end in _NORMAL_ENDS)
