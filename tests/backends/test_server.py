"""Against a stand-in for a chat server, on loopback."""

import json
import os
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from threading import Barrier
from types import SimpleNamespace

import pytest
from transformers import pipeline

from hf_ancient import translate, translate_document
from hf_ancient.text.script import fold
from tests.samples import PAIRS, serving, write_pairs

KEY = "sk-not-a-real-key"
ANSWERS = {fold(ancient): modern for ancient, modern in PAIRS}
BOOK = "".join(ancient + "\n" for ancient, _ in PAIRS)


def completion(text, finish_reason="stop", **more):
    return 200, {
        "choices": [{"finish_reason": finish_reason, "message": {"role": "assistant", "content": text, **more}}]
    }


@pytest.fixture
def server(monkeypatch):
    """Set `answer` to a function of the sentence that gives a status, a body and perhaps headers."""
    state = SimpleNamespace(requests=[], answer=lambda sentence: completion(ANSWERS[sentence]))

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.requests.append(request | {"key": self.headers["Authorization"], "at": time.monotonic()})
            sentence = request["messages"][-1]["content"].rpartition("原文：")[2]
            status, body, *headers = state.answer(sentence) if self.path == "/v1/chat/completions" else (404, {})
            self.send_response(status)
            for name, value in [("Content-Type", "application/json"), *headers]:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *arguments):
            pass

    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with serving(Handler) as address:
        state.options = {"model": "big", "server": address + "/v1"}
        state.flags = ["--model", "big", "--server", address + "/v1"]
        yield state


def test_requests_go_out_together_and_come_back_in_order(server):
    together = Barrier(4, timeout=30)
    server.answer = lambda sentence: (together.wait(), completion(ANSWERS[sentence]))[1]
    assert translate(BOOK, **server.options) == "".join(modern + "\n" for _, modern in PAIRS)
    assert {(request["model"], request["key"]) for request in server.requests} == {("big", f"Bearer {KEY}")}


def test_a_server_gets_the_same_scripts_dates_and_checks(server):
    server.answer = lambda _: completion("<think>嗯</think>六月初三，中山王率领五百人向东进军。")
    (sentence,) = translate_document("六月辛卯，中山王將三百人東。", year=90, **server.options)
    assert sentence.translation == "六月十二日（辛卯），中山王率領五百人向東進軍。"
    assert "number" in sentence.flags


def test_it_waits_as_a_429_asks(server):
    answers = [(429, {}, ("Retry-After", "1")), completion("大王到了。")]
    server.answer = lambda _: answers.pop(0)
    assert translate("王至。", **server.options) == "大王到了。"
    assert server.requests[1]["at"] - server.requests[0]["at"] >= 0.99


def test_a_model_that_allows_no_temperature_is_asked_without(server):
    answers = [(400, {"error": {"message": "Unsupported value: temperature"}}), completion("大王到了。")]
    server.answer = lambda _: answers.pop(0)
    assert translate("王至。", **server.options) == "大王到了。"
    assert ["temperature" in request for request in server.requests] == [True, False]


@pytest.mark.parametrize(
    ("answer", "flags"),
    [
        (completion("大王到", "length"), ("untranslated", "cut_off")),
        (completion(None, refusal="No."), ("untranslated", "refused")),
        (completion("", "content_filter"), ("untranslated", "refused")),
        ((400, {"error": {"code": "content_filter"}}), ("untranslated", "refused")),
        (completion(" "), ("untranslated",)),
    ],
)
def test_a_failed_reply_is_flagged_and_the_source_stands(server, answer, flags):
    server.answer = lambda _: answer
    (sentence,) = translate_document("王至。", **server.options)
    assert (sentence.translation, sentence.flags) == ("王至。", flags)


def test_after_a_failure_the_same_command_pays_only_for_the_rest(command, server, tmp_path):
    (tmp_path / "book.txt").write_text(BOOK, encoding="utf-8")
    arguments = ["translate", "-i", tmp_path / "book.txt", "-o", tmp_path / "out.txt", *server.flags]
    sound, paid = server.answer, []

    def answer(sentence, broken=PAIRS[5][0]):
        if sentence == broken:
            return 402, {"error": {"message": f"No credit for {KEY}"}}
        paid.append(sentence)
        return sound(sentence)

    server.answer = answer
    failed = command(*arguments)
    assert failed.failed_with("No credit", "same command") and KEY not in failed.err
    kept = list(Path(os.environ["HF_HOME"], "hf_ancient/replies").iterdir())
    assert len(kept) >= 5 and not any(KEY in file.read_text("utf-8") for file in kept)
    server.answer = lambda sentence: answer(sentence, None)
    assert command(*arguments).status == 0
    assert sorted(paid) == sorted(ANSWERS) and not any(file.exists() for file in kept)
    assert (tmp_path / "out.txt").read_text("utf-8").split() == [modern for _, modern in PAIRS]


def test_the_prompt_can_be_replaced(command, server, tmp_path):
    prompt = tmp_path / "prompt.txt"
    prompt.write_text(
        'Answer like {"a": 1}, in {target_language}.\r\n原文：{text}\r\n', encoding="utf-8-sig", newline=""
    )
    assert command("translate", PAIRS[0][0], *server.flags, "--prompt", prompt).out == PAIRS[0][1] + "\n"
    assert server.requests[0]["messages"][0]["content"] == f'Answer like {{"a": 1}}, in Chinese.\n原文：{PAIRS[0][0]}'
    assert command("translate", "王至。", "--prompt", prompt).failed_with("takes no prompt")
    prompt.write_text("Translate.")
    assert command("translate", "王至。", *server.flags, "--prompt", prompt).failed_with(prompt, "{text}")


def test_evaluate_and_the_pipeline_take_a_server(command, server, toy_model, tmp_path):
    report = json.loads(command("evaluate", write_pairs(tmp_path / "a.jsonl", PAIRS), *server.flags, "--json").out)
    assert report["systems"][0]["bleu"] == 100
    task = pipeline("classical-translation", model=str(toy_model))
    assert task(PAIRS[0][0], server=server.options["server"], server_model="big") == [{"translation_text": PAIRS[0][1]}]


def test_mistakes_in_the_options_are_named(command, server):
    address = server.options["server"]
    assert command("translate", "王至。", "--server", address).failed_with("--model")
    assert command("translate", "王至。", "--model", "big", "--server", address[7:]).failed_with("http://")
    assert command("translate", "王至。", "--model", "big", "--server", address[:-3]).failed_with("ends in /v1")
    server.answer = lambda _: (401, {"error": {"message": f"Incorrect key {KEY[:9]}***"}})
    refused = command("translate", "王至。", *server.flags)
    assert refused.failed_with("OPENAI_API_KEY") and KEY[:9] not in refused.err
    server.answer = lambda _: (200, {"hello": 1})
    assert command("translate", "王至。", *server.flags).failed_with("no chat completion")
