import json

import hf_ancient
from tests.samples import tiny_options, write_pairs

PAIRS = [("Hyvää yötä, Tom.", "Good night, Tom."), ("Tom ei tiedä!", "Tom doesn't know!")]


def test_a_char_lstm_learns_tokenised_truecased_text_and_writes_plain_text(command, tmp_path):
    data = write_pairs(tmp_path / "pairs.jsonl", [*PAIRS * 5, ("ja, " * 41, "and")], ("fi", "en"))
    options = ["--languages", "fi", "en", *tiny_options("char-lstm", hidden_size=64, learning_rate=0.02)]
    result = command("train", data, "-o", tmp_path / "model", "--max-steps", 80, *options)
    assert "'a side has over 80 tokens': 1" in result.err
    assert json.loads((tmp_path / "model/config.json").read_bytes())["truecasing"] == {"fi": "Tom", "en": "Tom"}
    assert "G" not in json.loads((tmp_path / "model/tokenizer.json").read_bytes())["model"]["vocab"]
    sources, targets = map(list, zip(*PAIRS, strict=True))
    assert hf_ancient.translate(sources, model=tmp_path / "model") == targets

    # Fine-tuning prepares text as the model's first run did, whatever the new data's names.
    more = write_pairs(tmp_path / "more.jsonl", [("Hei, Mari.", "Hi, Mari.")], ("fi", "en"))
    assert not command("train", more, "-o", tmp_path / "tuned", "--from", tmp_path / "model", "--max-steps", 1).status
    assert json.loads((tmp_path / "tuned/config.json").read_bytes())["truecasing"] == {"fi": "Tom", "en": "Tom"}
