"""A chat model behind a server that speaks OpenAI's protocol."""

import json
import multiprocessing
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.pool import ThreadPool
from threading import Event
from typing import TYPE_CHECKING

from ..engine.running import Hypothesis
from ..errors import InputError
from ..extras import import_extra
from ..text.languages import ENGLISH
from .base import Job, Segment, Traits
from .completions import Reply, ServerError, read_completion
from .connection import KEY_VARIABLE, OPENAI_KEY_VARIABLE, Connection
from .journal import Journal
from .prompts import write_prompt, writes_chinese
from .replies import read_reply

if TYPE_CHECKING:
    from openai import OpenAI

_REQUESTS_AT_ONCE = 4
_LONGEST_WAIT_SECONDS = 600
# A sentence needs a few hundred; the rest is room for thinking.
_MOST_TOKENS, _LEAST_CAP = 8192, 512
_CAPS = ("max_tokens", "max_completion_tokens")
_ABOUT_THE_CAP = re.compile("max_(?:new_|completion_|output_)?tokens|context (?:length|size|window)", re.IGNORECASE)
_REJECTED = (400, 403, 422, 451)
_HARMLESS = Segment("一二三。")


class ServerBackend:
    def __init__(
        self,
        name: str,
        url: str,
        traits: Traits,
        template: str | None = None,
        fields: Mapping[str, object] | None = None,
    ) -> None:
        """`fields` go into each request as they are; one that is None is left out."""
        self._connection, self._journal = Connection(url), Journal()
        self._openai = import_extra("openai", "server")
        self._name, self._template, self.traits, self._fields = name, template, traits, dict(fields or {})
        if taken := self._fields.keys() & {"model", "messages", "stream"}:
            raise InputError(f"the field {min(taken)} can't be changed; leave it out of --server-field")
        # These give way to the user's fields, and to what the server turns out to allow.
        self._settings: dict[str, int] = {} if "temperature" in self._fields else {"temperature": 0}
        if self._fields.keys().isdisjoint(_CAPS):
            self._settings["max_tokens"] = _MOST_TOKENS

    def translate(self, segments: Sequence[Segment], job: Job) -> list[Hypothesis]:
        target = str(job.target)
        prompts = [self._prompt(segment, target) for segment in segments]
        distinct = dict(zip(prompts, segments, strict=True))
        fields = [json.dumps(self._fields, sort_keys=True)] if self._fields else []
        paths = {prompt: self._journal.path(self._connection.url, self._name, prompt, *fields) for prompt in distinct}
        self._journal.open()
        job.when_done.append(partial(self._journal.forget, list(paths.values())))
        stop, errors, found = Event(), list[ServerError](), dict[str, Hypothesis]()

        def answer(prompt: str) -> None:
            if stop.is_set():
                return
            if kept := self._journal.read(paths[prompt]):
                found[prompt] = Hypothesis(kept)
                return
            try:
                found[prompt] = self._answer(client, distinct[prompt], target)
            except ServerError as error:
                # The requests under way go on, so that their replies are kept too.
                errors.append(error)
                stop.set()
                return
            if found[prompt].text:
                self._journal.write(paths[prompt], found[prompt].text)

        # Unlike an executor's, this pool's threads aren't waited for, so Ctrl-C stops at once.
        with self._connection.open() as client, ThreadPool(_REQUESTS_AT_ONCE) as pool:
            try:
                answers = pool.imap_unordered(answer, distinct)
                for _ in distinct:
                    answers.next(_LONGEST_WAIT_SECONDS)
                    job.on_progress(0 if errors else 1)
            except multiprocessing.TimeoutError:
                errors.append(ServerError(None, f"no reply has ended in {_LONGEST_WAIT_SECONDS} seconds"))
            finally:
                stop.set()
        if errors:
            raise self._explain(errors[0])
        return [found[prompt] for prompt in prompts]

    def _prompt(self, segment: Segment, target: str) -> str:
        return write_prompt(segment, self.traits.languages, target, self._template)

    def _answer(self, client: "OpenAI", segment: Segment, target: str) -> Hypothesis:
        try:
            reply = self._ask(client, self._prompt(segment, target))
        except ServerError as error:
            if not (error.is_moderation or (error.status in _REJECTED and self._takes_others(client, target))):
                raise
            reply = Reply("", is_refused=True)
        if not reply.is_refused:
            is_chinese = writes_chinese(self.traits.languages, target)
            return read_reply(segment.text, reply.text, reply.is_whole, is_chinese, target == ENGLISH)
        if segment.before:  # What offends may be in the sentences before.
            return self._answer(client, segment._replace(before=()), target)
        return Hypothesis("", failure="refused")

    def _takes_others(self, client: "OpenAI", target: str) -> bool:
        """Servers word a refusal in many ways. It is of one sentence if they translate a harmless one."""
        with suppress(ServerError):
            return not self._ask(client, self._prompt(_HARMLESS, target)).is_refused
        return False

    def _ask(self, client: "OpenAI", prompt: str) -> Reply:
        settings = self._settings
        request = {"model": self._name, "messages": [{"role": "user", "content": prompt}]}
        fields = {name: value for name, value in {**settings, **self._fields}.items() if value is not None}
        try:
            # As bytes: the client's own types hide an error that comes with status 200.
            body = json.loads(client.post("/chat/completions", body=request | fields, cast_to=bytes))
        except self._openai.APIStatusError as error:
            allowed = _as_allowed(settings, str(error.body)) if error.status_code in (400, 422) else settings
            if allowed == settings:
                raise ServerError(error.status_code, error.body) from None
            self._settings = allowed
            return self._ask(client, prompt)
        except self._openai.OpenAIError as error:
            raise ServerError(None, str(error)) from None
        except (ValueError, RecursionError):
            body = None
        return read_completion(body)

    def _explain(self, error: ServerError) -> InputError:
        said = " ".join(self._connection.without_key(error.message[:2000]).split())[:300]
        cause = f"status {error.status}: {said}" if error.status else said
        variable = self._connection.key_variable
        if error.status == 401:
            cause, remedy = "it refused the key, with status 401", f"set {variable}"
            if variable == KEY_VARIABLE:
                remedy += (
                    f". {OPENAI_KEY_VARIABLE} goes only to OpenAI and to OPENAI_BASE_URL, so if it holds this "
                    f'server\'s key, run: export {KEY_VARIABLE}="${OPENAI_KEY_VARIABLE}"'
                )
        elif error.status is None:
            remedy = "check that the server is running, and that the address ends in /v1"
        elif 300 <= error.status < 400:
            remedy = "it redirects, so give --server the address that it leads to"
        else:
            remedy = {
                400: "see to what it says; --server-field sends any field that it needs",
                402: "check the account's credit",
                403: f"check {variable}",
                404: "check --model, and that the address ends in /v1",
                429: "wait, or check the quota",
            }.get(error.status, "see to what it says, or wait")
        url = self._connection.url
        return InputError(f"{url}: the request failed ({cause}); {remedy}. The same command goes on from here")


def _as_allowed(settings: dict[str, int], complaint: str) -> dict[str, int]:
    """Reasoning models allow only their own temperature, and OpenAI's have another name for the cap."""
    allowed = dict(settings)
    cap = next((name for name in _CAPS if name in allowed), None)
    if "temperature" in allowed and "temperature" in complaint:
        del allowed["temperature"]
    elif cap == "max_tokens" and re.search("[Uu]se .?max_completion_tokens", complaint):
        allowed["max_completion_tokens"] = allowed.pop(cap)
    # A model with so small a context ends its replies soon enough without a cap.
    elif cap and _ABOUT_THE_CAP.search(complaint) and (half := allowed.pop(cap) // 2) >= _LEAST_CAP:
        allowed[cap] = half
    return allowed
