import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.samples import ANCIENT, MODERN, PAIRS, serving, tiny_options, write_pairs
from tests.stand_in_hub import stand_in_hub

# The libraries read the Hub's address when they are imported, so each side runs in a process of its own.
PUSH = """
import json, sys, hf_ancient, hf_ancient.models
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
model, corpus = sys.argv[1:]
hf_ancient.push_to_hub(model, "me/model")
hf_ancient.push_to_hub(corpus, "me/corpus")
hf_ancient.push_to_hub("default", "me/shipped")
for kind in (AutoModelForSeq2SeqLM, AutoTokenizer):
    kind.from_pretrained(model).push_to_hub("me/stock")
# The shipped model gets a sentence that it is sure of, as int8 and float32 may settle a near tie differently.
texts = {"me/model": "天曰地玄。", "me/stock": "天曰地玄。", "me/shipped": "大赦天下。", None: "大赦天下。"}
print(json.dumps([hf_ancient.translate(text, model=name) for name, text in texts.items()]))
"""
PULL = """
import json, sys
sys.modules["hf_ancient"] = None
from datasets import load_dataset
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
outputs = []
for name, text in (("me/model", "天曰地玄。"), ("me/shipped", "大赦天下。")):
    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=True)
    model = AutoModelForSeq2SeqLM.from_pretrained(name, trust_remote_code=True)
    generated = model.generate(**tokenizer(text, return_tensors="pt"))
    outputs += tokenizer.batch_decode(generated, skip_special_tokens=True)
rows = [row["translation"] for split in load_dataset("me/corpus").values() for row in split]
print(json.dumps([outputs, rows]))
"""


@pytest.fixture
def repositories():
    return {"me/corpus": {"data/train-00000-of-00009.parquet": b"stale"}}


@pytest.fixture
def created():
    return []


@pytest.fixture
def run(repositories, created, tmp_path):
    with serving(stand_in_hub(repositories, created)) as address:
        settings = {"HF_ENDPOINT": address, "HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_XET": "1", "HF_TOKEN": "test"}
        settings |= {
            "HF_HOME": str(tmp_path / "home"),
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }

        def run(*arguments):
            output = subprocess.check_output(
                [sys.executable, "-c", *arguments], env=os.environ | settings, cwd=tmp_path
            )
            return json.loads(output)

        yield run


@pytest.fixture
def corpus(command, tmp_path):
    command("corpus", write_pairs(tmp_path / "book.jsonl", [(ANCIENT, MODERN)]), "-o", tmp_path / "corpus")
    return tmp_path / "corpus"


def test_what_is_pushed_loads_again_and_gives_the_same_results(run, repositories, toy_model, corpus):
    model, stock, shipped, local = run(PUSH, toy_model, corpus)
    outputs, rows = run(PULL)
    assert model == stock == "天说道地玄。"
    assert outputs == [model, local] and shipped == local
    assert [(row["lzh"], row["zh"]) for row in rows] == PAIRS
    assert b"core-hours" in repositories["me/model"]["README.md"]
    assert not any(path.startswith("checkpoint") for path in repositories["me/model"])


PAPERS = """
import json, hf_ancient
texts = {"copy-lstm": "太子闻之，大怒。", "char-lstm": "Hyvää yötä."}
for name in texts:
    hf_ancient.push_to_hub(name, f"me/{name}")
print(json.dumps([[hf_ancient.translate(texts[name], model=owner + name) for name in texts] for owner in ("", "me/")]))
"""


def test_the_papers_models_are_pushed_by_name_with_their_cards_and_code(run, repositories):
    local, pushed = run(PAPERS)
    assert local == pushed
    for name in ("copy-lstm", "char-lstm"):
        files = repositories[f"me/{name}"]
        assert b"## Data and rights" in files["README.md"] and f"modeling_{name.replace('-', '_')}.py" in files


PRIVATE = """
import json, sys, hf_ancient
refusals = []
for folder in sys.argv[1:]:
    hf_ancient.push_to_hub(folder, "me/secret", private=True)
    try:
        hf_ancient.push_to_hub(folder, "me/open", private=True)
    except hf_ancient.InputError as error:
        refusals.append(str(error))
print(json.dumps(refusals))
"""


def test_nothing_private_goes_into_a_public_repository(run, repositories, toy_model, corpus):
    repositories["me/open"] = {}
    assert ["is public" in refusal for refusal in run(PRIVATE, toy_model, corpus)] == [True, True]
    assert repositories["me/open"] == {} and "config.json" in repositories["me/secret"]


KNOWN_FILES = """
import json, sys, hf_ancient
model, adapter, corpus = sys.argv[1:]
try:
    hf_ancient.push_to_hub(adapter, "me/never")
except hf_ancient.InputError as error:
    print(json.dumps(str(error)))
hf_ancient.push_to_hub(model, "me/base")
for name in ("me/adapter", "me/replaced"):
    hf_ancient.push_to_hub(adapter, name, base="me/base")
hf_ancient.translate("王至。", model="me/adapter")
hf_ancient.push_to_hub(model, "me/replaced")
hf_ancient.push_to_hub(corpus, "me/corpus")
"""


def test_a_push_sends_known_files_and_no_path(run, command, repositories, created, toy_model, toy_data, corpus):
    model, adapter = shutil.copytree(toy_model, corpus.parent / "model"), corpus.parent / "adapter"
    assert command("train", toy_data, "-o", adapter, "--from", model, "--lora", "--max-steps", 1).status == 0
    history = json.loads((model / "training_history.json").read_bytes())
    (model / "training_history.json").write_text(json.dumps([history[0] | {"embeddings_from": str(model)}]))
    for folder in (model, adapter, corpus):
        (folder / "data").mkdir(exist_ok=True)
        for name in (".env", "source.docx", "report copy.tsv", "keys.json", "mine.py", "data/my notes.parquet"):
            (folder / name).write_text("top secret")
    assert "push that first" in run(KNOWN_FILES, model, adapter, corpus) and "me/never" not in repositories
    sent = b"".join(content for files in repositories.values() for content in files.values())
    assert b"top secret" not in sent and bytes(corpus.parent) not in sent
    assert repositories["me/replaced"] == repositories["me/base"]
    assert all(request.get("private") is None and "visibility" not in request for request in created)


COMMANDS = """
import contextlib, io, json, sys
from hf_ancient.cli.main import main
results = []
for arguments in json.loads(sys.argv[1]):
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.redirect_stderr(text):
        results.append([main(arguments), text.getvalue()])
print(json.dumps(results))
"""
CARD = b"""---
configs:
- {config_name: fi-en, data_files: [{split: train, path: a.jsonl}, {split: later, path: a.jsonl}]}
- {config_name: other, data_files: [{split: train, path: b.jsonl}]}
---
"""


def test_a_hub_name_is_data_with_its_config_and_split(run, repositories):
    row = json.dumps({"translation": {"fi": "Kiitos.", "en": "Thanks."}}).encode() + b"\n"
    repositories["me/pairs"] = {"README.md": CARD, "a.jsonl": row * 9, "b.jsonl": row}
    chosen = ["me/pairs", "--config", "fi-en", "--split"]
    commands = [
        ["train", *chosen, "train[:5]", "-o", "model", "--max-steps", "1", *tiny_options()],
        ["evaluate", *chosen, "later", "--model", "model"],
        ["evaluate", *chosen, "gone", "--model", "model"],
        ["evaluate", "me/pairs", "--config", "gone"],
    ]
    trained, scored, no_split, no_config = run(COMMANDS, json.dumps(commands))
    assert trained[0] == 0 and "5 pairs" in trained[1]
    assert scored[0] == 0 and "9 pairs, into en" in scored[1]
    assert no_split[0] == no_config[0] == 1 and "later" in no_split[1] and "fi-en" in no_config[1]
