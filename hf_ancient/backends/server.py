"""A chat model behind a server that speaks OpenAI's protocol."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from ..errors import InputError
from ..extras import import_extra
from ..text.languages import is_classical_pair
from .base import Hypothesis, Job, Segment, Traits
from .journal import Journal
from .prompts import write_prompt
from .replies import read_reply

KEY_VARIABLE = "OPENAI_API_KEY"
_REQUESTS_AT_ONCE = 4
# The client waits as long as a 429 asks, and otherwise from half a second to eight.
_RETRIES = 5
_FILTERED = re.compile("content_filter|content_policy|data_inspection_failed|Content Exists Risk", re.IGNORECASE)


class ServerBackend:
    def __init__(self, name: str, url: str, traits: Traits, template: str | None = None) -> None:
        address = urlsplit(url) if re.fullmatch(r"https?://[^\s/\[\]]+(/\S*)?|https?://\[[\w:]+\]\S*", url) else None
        if not address or address.username or address.query:
            raise InputError(
                f"--server takes an address like http://localhost:8080/v1, and any key goes in {KEY_VARIABLE}"
            )
        self._openai = import_extra("openai", "server")
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} has characters that no key has; set it again")
        # A local server wants no key, but the client does.
        self._client = self._openai.OpenAI(base_url=url, api_key=self._key or "none", max_retries=_RETRIES)
        self._name, self._url, self._template, self.traits = name, url.rstrip("/"), template, traits
        self._journal = Journal()
        self._sampling: dict[str, Any] = {"temperature": 0}

    def translate(self, segments: Sequence[Segment], job: Job) -> list[Hypothesis]:
        prompts = [write_prompt(each, self.traits.languages, str(job.target), self._template) for each in segments]
        sources = {prompt: segment.text for prompt, segment in zip(prompts, segments, strict=True)}
        paths = {prompt: self._journal.path(self._url, self._name, prompt) for prompt in sources}
        self._journal.open()
        job.when_done.append(partial(self._journal.forget, list(paths.values())))
        stop, found = Event(), {}
        # Leaving the block waits for the requests under way, so that their replies are kept too.
        with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
            try:
                asked = {pool.submit(self._answer, p, sources[p], paths[p], stop): p for p in sources}
                for request in as_completed(asked):
                    found[asked[request]] = request.result()
                    job.on_progress(1)
            finally:
                stop.set()
        return [found[prompt] for prompt in prompts]

    def _answer(self, prompt: str, source: str, path: Path, stop: Event) -> Hypothesis:
        if stop.is_set():
            return Hypothesis("")
        if kept := self._journal.read(path):
            return Hypothesis(kept)
        try:
            answer = self._ask(prompt, source)
        except (self._openai.OpenAIError, ValueError) as error:
            stop.set()
            # Not chained: servers quote the key in their errors.
            raise self._explain(error) from None
        if answer.text:
            self._journal.write(path, answer.text)
        return answer

    def _ask(self, prompt: str, source: str) -> Hypothesis:
        messages, sampling = [{"role": "user", "content": prompt}], self._sampling
        try:
            reply = self._client.chat.completions.create(model=self._name, messages=messages, **sampling)
        except self._openai.BadRequestError as error:
            if _FILTERED.search(str(error.body)):
                return Hypothesis("", failure="refused")
            if not (sampling and "temperature" in str(error.body)):
                raise
            self._sampling = {}  # Reasoning models allow only their own.
            return self._ask(prompt, source)
        choice = next(iter(getattr(reply, "choices", None) or ()), None)
        if choice is None or choice.message is None:
            raise ValueError("its reply is no chat completion")
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            return Hypothesis("", failure="refused")
        text = str(choice.message.content or "").encode(errors="ignore").decode()
        return read_reply(source, text, choice.finish_reason != "length", is_classical_pair(self.traits.languages))

    def _explain(self, error: Exception) -> InputError:
        status = getattr(error, "status_code", None)
        body = getattr(error, "body", None)
        said = f"status {status}: {body.get('message', body) if isinstance(body, dict) else body}" if status else error
        cause = " ".join(str(said).replace(self._key or "\0", "[key]").split())[:200]
        if status in (401, 403):
            cause = f"it refused the key, with status {status}"
        remedy = {
            401: f"set {KEY_VARIABLE}",
            403: f"check {KEY_VARIABLE}",
            404: "check --model, and that the address ends in /v1",
            429: "wait, or check the quota",
        }.get(status or 0, "check that the server is running, and that the address ends in /v1")
        return InputError(f"{self._url}: the request failed ({cause}); {remedy}. The same command goes on from here")
