"""What a trained model says of itself, and the paper's preset."""

import json

from huggingface_hub import ModelCard

from tests.samples import PAIRS, toy_pairs, write_pairs


def test_a_tuned_models_card_carries_its_lineage_and_rights_but_no_score_from_a_handful(command, tmp_path):
    pairs = write_pairs(tmp_path / "pairs.jsonl", PAIRS)
    first, second, options = tmp_path / "first", tmp_path / "second", ["--dev", pairs, "--max-steps", 1]
    assert command("train", pairs, "-o", first, "--from", "default", *options).status == 0
    card = (first / "README.md").read_text("utf-8")
    assert "default translator" in card and "their rights are unclear" in card and "BLEU" not in card

    (first / "README.md").write_text(card.replace("---\n", "---\nbase_model: owner/base\n", 1), "utf-8")
    assert command("train", pairs, "-o", second, "--from", first, *options).status == 0
    card = ModelCard.load(second / "README.md")
    assert card.data.base_model == "owner/base" and "their rights are unclear" in card.text
    assert str(tmp_path) not in card.text


def test_the_papers_preset_is_the_papers(command, tmp_path):
    pairs = write_pairs(tmp_path / "pairs.jsonl", [*toy_pairs(9), ("天地玄黄，宇宙洪荒。",) * 2])
    options = ["--arch", "copy-lstm", "--preset", "paper", "--max-steps", 1, "--set", "hidden_size=16"]
    assert command("train", pairs, "-o", tmp_path / "run", *options).status == 0
    config, (history,) = (
        json.loads((tmp_path / "run" / name).read_bytes()) for name in ("config.json", "training_history.json")
    )
    assert (config["directions"], config["punctuation_marks"], history["pairs"]) == (["zh"], "", 10)
    assert config["absolute_pivot"] and not config["tied_output"] and not config["scaled_embeddings"]
    assert history["recipe"]["max_grad_norm"] == history["recipe"]["weight_decay"] == 0
