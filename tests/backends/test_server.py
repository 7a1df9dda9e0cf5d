"""Against a stand-in for a chat server, on loopback."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from threading import Barrier, Event
from types import SimpleNamespace

import pytest
from transformers import pipeline

import hf_ancient.translation.pipeline  # noqa: F401 (registers the task)
from hf_ancient import translate, translate_document
from hf_ancient.backends.connection import Connection, is_local
from hf_ancient.text.script import fold
from tests.samples import PAIRS, serving, write_pairs

KEY = "sk-not-a-real-key"
ANSWERS = {fold(ancient): modern for ancient, modern in PAIRS}
UNFINISHED = ("abort", "repetition", "insufficient_system_resource", "tool_calls", "error", None)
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
            state.headers = str(self.headers)
            sentence = request["messages"][-1]["content"].rpartition("原文：")[2]
            status, body, *headers = state.answer(sentence) if self.path == "/v1/chat/completions" else (404, {})
            self.send_response(status)
            for name, value in [("Content-Type", "application/json"), *headers]:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *arguments):
            pass

    monkeypatch.setenv("HF_ANCIENT_API_KEY", KEY)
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
        *((completion("大王到", end), ("untranslated", "cut_off")) for end in UNFINISHED),
        (completion("大王到", "sensitive"), ("untranslated", "refused")),
        ((400, {"error": {"code": "invalid_prompt"}}), ("untranslated", "refused")),
        ((400, {"error": {"code": "1301", "message": "…"}}), ("untranslated", "refused")),
        ((403, {"error": {"message": "This model requires moderation"}}), ("untranslated", "refused")),
        ((200, {"error": {"message": "Your input was flagged"}}), ("untranslated", "refused")),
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
    assert refused.failed_with('export HF_ANCIENT_API_KEY="$OPENAI_API_KEY"') and KEY[:9] not in refused.err
    server.answer = lambda _: (200, {"hello": 1})
    assert command("translate", "王至。", *server.flags).failed_with("no chat completion")


def test_a_refusal_in_unknown_words_is_one_sentences_alone(server):
    def answer(sentence):
        prompts = [request["messages"][0]["content"] for request in server.requests]
        is_offensive = PAIRS[1][0] in next(prompt for prompt in reversed(prompts) if prompt.endswith(sentence))
        return (400, {"error": {"code": 20015}}) if is_offensive else completion(ANSWERS.get(sentence, "一二三。"))

    server.answer = answer
    refused = ["refused" in sentence.flags for sentence in translate_document(BOOK, **server.options)]
    assert refused == [False, True, *[False] * 6]


@pytest.mark.parametrize(
    "answer",
    [
        (402, {"error": {"message": "Out of tea"}}),
        (403, {"error": {"message": "Out of tea"}}),
        (400, [{"error": {"message": "Out of tea; names are case-sensitive"}}]),
        (200, {"error": {"message": "Out of tea", "code": 502}}),
        (200, {"choices": [{"error": {"message": "Out of tea"}, "message": {"content": "大王"}}]}),
        (200, {"choices": None, "base_resp": {"status_code": 1008, "status_msg": "Out of tea"}}),
    ],
)
def test_an_error_is_given_in_the_servers_own_words(command, server, answer):
    server.answer = lambda _: answer
    result = command("translate", "王至。", *server.flags)
    assert result.failed_with("Out of tea") and "is running" not in result.err


def test_a_reply_in_parts_gives_its_text(server):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "想"}]}
    server.answer = lambda _: completion(
        [thought, {"type": "text", "text": "大王"}, {"type": "text", "text": "到了。"}]
    )
    assert translate("王至。", **server.options) == "大王到了。"


def test_extra_fields_are_sent(command, server):
    fields = ["enable_thinking=false", 'thinking={"type": "disabled"}', "reasoning_effort=Low", "temperature=null"]
    assert command("translate", PAIRS[0][0], *server.flags, *(f"--server-field={each}" for each in fields)).status == 0
    (request,) = server.requests
    assert request["enable_thinking"] is False and request["thinking"] == {"type": "disabled"}
    assert request["reasoning_effort"] == "Low" and "temperature" not in request


@pytest.mark.parametrize(
    ("complaint", "cap"),
    [
        ("'max_tokens' is not supported. Use 'max_completion_tokens' instead.", {"max_completion_tokens": 8192}),
        ("This model's maximum context length is 8192 tokens.", {"max_tokens": 4096}),
    ],
)
def test_a_reply_is_capped_as_the_server_allows(server, complaint, cap):
    answers = [(400, {"error": {"message": complaint}}), completion("大王到了。")]
    server.answer = lambda _: answers.pop(0)
    assert translate("王至。", **server.options) == "大王到了。"
    caps = [{name: value for name, value in each.items() if name.startswith("max")} for each in server.requests]
    assert caps == [{"max_tokens": 8192}, cap]


def test_a_reply_that_never_ends_is_asked_for_once_and_ctrl_c_stops_at_once(command, server, monkeypatch):
    asked, over = Event(), Event()
    server.answer = lambda _: (asked.set(), over.wait(120), completion(""))[2]
    arguments = ["translate", "王至。", *server.flags]
    try:
        with subprocess.Popen(
            [sys.executable, "-m", "hf_ancient", *arguments],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            assert asked.wait(100)
            process.send_signal(signal.SIGINT)
            assert process.wait(15) == 130
        monkeypatch.setattr("hf_ancient.backends.server._LONGEST_WAIT_SECONDS", 3)
        assert command(*arguments).failed_with("no reply has ended") and len(server.requests) == 2
    finally:
        over.set()


@pytest.mark.parametrize("saves", [False, True])
def test_evaluate_pays_once_though_a_later_system_fails(command, server, tmp_path, saves):
    arguments = ["evaluate", write_pairs(tmp_path / "a.jsonl", PAIRS), *server.flags, "--model", "later"]
    arguments += ["-o", tmp_path / "out"] if saves else []
    sound = server.answer
    server.answer = lambda sentence: (402, {}) if server.requests[-1]["model"] == "later" else sound(sentence)
    assert command(*arguments).status == 1
    server.answer = sound
    assert command(*arguments).status == 0
    assert sum(request["model"] == "big" for request in server.requests) == len(PAIRS)


@pytest.mark.parametrize("is_named", [False, True])
def test_openais_credentials_go_only_where_they_belong(server, monkeypatch, is_named):
    monkeypatch.delenv("HF_ANCIENT_API_KEY")
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: secret")
    monkeypatch.setenv("OPENAI_BASE_URL", server.options["server"] + ("/" if is_named else "/other"))
    translate(PAIRS[0][0], **server.options)
    assert server.headers.count("secret") == (4 if is_named else 0)
    urls = ("https://api.openai.com/v1", "http://api.openai.com/v1", "https://api.openai.com.example/v1")
    assert [Connection(url).key_variable for url in urls] == ["OPENAI_API_KEY", *["HF_ANCIENT_API_KEY"] * 2]


@pytest.mark.parametrize("scheme", ["http", "socks5", "socks"])
def test_a_local_server_is_reached_directly(server, monkeypatch, scheme):
    # Asked as a proxy, the stand-in sees a whole address for a path, and answers 404.
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, server.options["server"].replace("http", scheme).removesuffix("/v1"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert translate(PAIRS[0][0], **server.options) == PAIRS[0][1]
    if scheme == "socks":
        with pytest.raises(ValueError, match="the proxy in"):
            Connection("https://models.example/v1").open()


def test_which_hosts_are_local():
    assert all(map(is_local, ["localhost", "127.1", "::1", "0.0.0.0", "192.168.1.5", "gpu-box", "mac.local"]))
    assert not any(map(is_local, ["api.openai.com", "8.8.8.8", "localhost.example"]))


def in_english(server, text, *replies, **options):
    """Each reply is a word of the sentence that it answers, a colon, and the English."""
    answers = dict(reply.split(":", 1) for reply in replies)
    server.answer = lambda prompt: next(
        completion(reply) for word, reply in answers.items() if word in prompt.rpartition("Text: ")[2]
    )
    return translate(text, to="en", **server.options, **options)


@pytest.mark.parametrize(
    "day",
    [
        "the day xinmao",
        "the Xin-Mao day",
        "the day of *xīnmǎo* (辛卯)",
        "day 辛卯",
        "the day 'Xinmao'",
        "the twenty-eighth day",
        "the 3rd day (xinmao)",
        "the xinmao day (the 28th)",
        "the 3rd",
    ],
)
def test_a_resolved_day_is_right_in_english(server, day):
    reply = f"王:On {day} of the sixth month, the king died."
    assert in_english(server, "六月辛卯，王薨。", reply, year=90) == reply[2:].replace(day, "the 12th day (xinmao)")


@pytest.mark.parametrize(
    ("text", "options", "reply", "expected"),
    [
        ("六月辛卯，王薨。", {}, "On the 3rd day, he died.", "On the day xinmao, he died."),
        ("六月辛卯，王薨。", {"dates": "keep"}, "On the 3rd day, he died.", "On the day xinmao, he died."),
        ("六月辛卯，王薨。", {"year": 90}, "He died on June 3.", "He died on the 12th day (xinmao) of the 6th month."),
        ("六月辛卯，王薨。", {"year": 90}, "He died.", "He died. [the 12th day (xinmao)]"),
        (
            "六月辛卯，王薨。",
            {"year": 90, "dates": "western"},
            "Xinmao: he died.",
            "The 12th day (xinmao, 27 July 90 CE): he died.",
        ),
        ("六月辛卯，王薨。", {"year": 90}, "On the 28th day he died (xinmao).", "On the 12th day he died (xinmao)."),
        ("王居三日而去。", {}, "He left on the third day.", None),
        ("王曰：「歲歲如是。」", {}, "He said, “So it's been, year after year after year.”", None),
        ("王不许。", {"script": "traditional"}, "The king (王) refused", None),
        ("王不许。", {}, "大王不答应。", "王不许。"),
    ],
)
def test_english_is_changed_only_in_its_days(server, text, options, reply, expected):
    assert in_english(server, text, f"王:{reply}", **options) == (expected or reply)


@pytest.mark.parametrize("languages", [None, ["lzh", "en"]])
def test_english_gets_sentences_names_and_lines(server, languages):
    replies = "太守:Wang Xuanmo was made governor.", "引兵:Wang Xuanmo led the troops back."
    text = "以王玄谟为太守。玄谟不许，遂引兵还。\n\n以王玄谟为<b>太守</b>。"
    lines = in_english(server, text, *replies, languages=languages).split("\n")
    assert lines[:2] == ["Wang Xuanmo was made governor. Wang Xuanmo led the troops back.", ""]
    assert re.sub("</?b>", "", lines[2]) == replies[0][3:] and not re.search(r"\w</?b>\w", lines[2])
    assert any("Full names: 王玄谟" in request["messages"][0]["content"] for request in server.requests)
