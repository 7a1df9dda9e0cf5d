import torch

from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.training.run_folder import read_history
from hf_ancient.training.trainer import TranslatorTrainer
from tests.samples import tiny_options


def test_a_run_ends_with_its_best_weights_even_from_before_a_stop(command, toy_data, tmp_path, monkeypatch):
    bleus, weights = {1: 5.0, 2: 9.0, 3: 7.0, 4: 8.0}, {}

    def score(trainer, language, pairs):
        step = trainer.state.global_step
        weights[step] = trainer.model.get_input_embeddings().weight.detach().clone()
        return {"pairs": 100, "bleu": bleus[step], "copy_bleu": 0, "samples": []}

    monkeypatch.setattr(TranslatorTrainer, "_score", score)
    options = [toy_data, "-o", tmp_path, "--checkpoint-minutes", 1e-9, *tiny_options("copy-lstm", keep_best=True)]
    for budget in (["--max-steps", 3], ["--max-steps", 4, "--resume"]):
        assert command("train", *options, *budget).status == 0
        assert torch.equal(load_checkpoint(tmp_path)[0].get_input_embeddings().weight, weights[2])
    assert not torch.equal(weights[2], weights[4])
    assert read_history(tmp_path)[-1]["kept_step"] == 2
    assert "| zh | 9.0 |" in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_the_papers_preset_does_not_end_on_a_late_collapse(command, toy_data, tmp_path, monkeypatch):
    def score(trainer, language, pairs):
        return {"pairs": 100, "bleu": {1: 19.0, 2: 10.9}[trainer.state.global_step], "copy_bleu": 0, "samples": []}

    monkeypatch.setattr(TranslatorTrainer, "_score", score)
    options = ["--arch", "copy-lstm", "--preset", "paper", "--set=hidden_size=16", "--checkpoint-minutes", 1e-9]
    assert command("train", toy_data, "-o", tmp_path, "--max-steps", 2, *options).status == 0
    assert read_history(tmp_path)[-1]["kept_step"] == 1


def test_one_of_our_own_models_lends_its_embeddings(command, toy_data, tmp_path):
    options = ["--embeddings-from", "default", "--max-steps", 1, *tiny_options("copy-lstm")]
    assert command("train", toy_data, "-o", tmp_path, *options).status == 0
    assert read_history(tmp_path)[-1]["embeddings_from"] == "default"
