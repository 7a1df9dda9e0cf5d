import json
import os
import subprocess
import sys

from tests.samples import ANCIENT, MODERN, PAIRS, serving, write_pairs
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
names = "me/model", "me/stock", "me/shipped", None
print(json.dumps([hf_ancient.translate("天曰地玄。", model=name) for name in names]))
"""
PULL = """
import json, sys
sys.modules["hf_ancient"] = None
from datasets import load_dataset
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
outputs = []
for name in ("me/model", "me/shipped"):
    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=True)
    model = AutoModelForSeq2SeqLM.from_pretrained(name, trust_remote_code=True)
    generated = model.generate(**tokenizer("天曰地玄。", return_tensors="pt"))
    outputs += tokenizer.batch_decode(generated, skip_special_tokens=True)
rows = [row["translation"] for split in load_dataset("me/corpus").values() for row in split]
print(json.dumps([outputs, rows]))
"""


def test_what_is_pushed_loads_again_and_gives_the_same_results(command, toy_model, tmp_path):
    command("corpus", write_pairs(tmp_path / "book.jsonl", [(ANCIENT, MODERN)]), "-o", tmp_path / "corpus")
    repositories = {"me/corpus": {"data/train-00000-of-00009.parquet": b"stale"}}
    with serving(stand_in_hub(repositories)) as address:
        settings = {
            "HF_ENDPOINT": address,
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_TOKEN": "test",
        }
        settings |= {
            "HF_HOME": str(tmp_path / "home"),
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }

        def run(*arguments):
            return json.loads(
                subprocess.check_output([sys.executable, "-c", *arguments], env=os.environ | settings, cwd=tmp_path)
            )

        model, stock, shipped, local = run(PUSH, toy_model, tmp_path / "corpus")
        outputs, rows = run(PULL)
    assert model == stock == "天说道地玄。"
    assert outputs == [model, local] and shipped == local
    assert [(row["lzh"], row["zh"]) for row in rows] == PAIRS
    assert b"core-hours" in repositories["me/model"]["README.md"]
    assert not any(path.startswith("checkpoint") for path in repositories["me/model"])
