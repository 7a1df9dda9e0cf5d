import json
import shutil
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file

import hf_ancient
from hf_ancient.training.optimizer import MuonWithAdam, orthogonalise
from hf_ancient.training.recipes import choose_recipe
from tests.samples import tiny_options, toy_pairs, write_pairs


def log_of(folder, key):
    entries = map(json.loads, (folder / "training_log.jsonl").read_bytes().splitlines())
    return [entry for entry in entries if key in entry]


def weights_of(folder):
    return load_file(folder / "model.safetensors")


def test_a_trained_model_beats_copying_in_both_directions(toy_model):
    for scores in log_of(toy_model, "dev")[-1]["dev"].values():
        assert scores["bleu"] > scores["copy_bleu"] + 5
        assert scores["samples"]
    assert hf_ancient.translate("天曰地玄。", model=toy_model) == "天说道地玄。"
    assert hf_ancient.translate("天说道地玄。", model=toy_model, to="ancient") == "天曰地玄。"


@pytest.mark.parametrize(("architecture", "pairs", "rate"), [("copy-lstm", 64, 1e-4), ("char-lstm", 128, 1e-3)])
def test_the_papers_presets_train(command, toy_data, tmp_path, architecture, pairs, rate):
    recipe = choose_recipe(architecture, "paper", {})
    assert (recipe.batch_pairs, recipe.learning_rate) == (pairs, rate)
    options = ["--arch", architecture, "--preset", "paper", "--to", "ancient", "--max-steps", 2]
    assert "copying" in command("train", toy_data, "-o", tmp_path, *options).err
    assert json.loads((tmp_path / "config.json").read_text())["directions"] == ["lzh"]


def test_fine_tuning_keeps_the_history_and_learns_the_new_pairs(command, toy_model, tmp_path):
    data = write_pairs(tmp_path / "new.jsonl", [(old, new.replace("。", "！")) for old, new in toy_pairs(300, seed=1)])
    options = [
        "--from",
        toy_model,
        "--to",
        "zh",
        "--max-steps",
        120,
        "--set=learning_rate=0.005",
        "--set=batches_per_step=1",
        "--set=noise=false",
    ]
    assert command("train", data, "-o", tmp_path / "out", *options).status == 0
    assert hf_ancient.translate("天曰地玄。", model=tmp_path / "out") == "天说道地玄！"
    assert [run["steps"] for run in json.loads((tmp_path / "out/training_history.json").read_bytes())] == [
        200,
        120,
    ]


def test_after_a_full_disk_the_same_command_ends_where_an_unbroken_run_does(command, toy_data, tmp_path, monkeypatch):
    options = ["--max-steps", 4, "--checkpoint-minutes", 1e-9, *tiny_options()]
    command("train", toy_data, "-o", tmp_path / "whole", *options)
    save = torch.save

    def save_until_full(value, path, **keywords):
        if "checkpoint-3" in str(path):
            raise RuntimeError("PytorchStreamWriter failed writing file data/0: file write failed")
        save(value, path, **keywords)

    with monkeypatch.context() as patch:
        patch.setattr(torch, "save", save_until_full)
        assert command("train", toy_data, "-o", tmp_path / "broken", *options).failed_with("free some space")
    other_data = write_pairs(tmp_path / "other.jsonl", toy_pairs(50, seed=1))
    assert command("train", other_data, "-o", tmp_path / "broken", *options).failed_with(
        "different data", "checkpoint-2"
    )
    resumed = command("train", toy_data, "-o", tmp_path / "broken", *options)
    assert "step 3" in resumed.err and "step 2" not in resumed.err
    # Some processors round differently after a reload. A wrong batch or optimiser state moves weights far more.
    torch.testing.assert_close(weights_of(tmp_path / "broken"), weights_of(tmp_path / "whole"), atol=1e-5, rtol=0)


def test_the_same_command_carries_on_after_a_kill(command, toy_data, tmp_path):
    arguments = [
        "train",
        toy_data,
        "-o",
        tmp_path,
        "--max-steps",
        "12",
        "--checkpoint-minutes",
        "1e-9",
        *tiny_options(),
    ]
    with subprocess.Popen([sys.executable, "-m", "hf_ancient", *arguments], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / "checkpoint-3").exists():
            time.sleep(0.005)
        process.kill()
    resumed = command(*arguments)
    assert resumed.status == 0 and "step 12," in resumed.err and "step 1," not in resumed.err


def test_a_finished_model_is_kept_unless_resumed_with_more_budget(command, toy_data, toy_model, tmp_path):
    folder = shutil.copytree(toy_model, tmp_path / "model")
    arguments = ["train", toy_data, "-o", folder, *tiny_options(learning_rate=0.01)]
    assert command(*arguments, "--max-steps", 202).failed_with(folder, "finished model")
    assert command(*arguments, "--max-steps", 200, "--resume").failed_with(folder, "larger")
    torch.testing.assert_close(weights_of(folder), weights_of(toy_model))
    assert "step 202" in command(*arguments, "--max-steps", 202, "--resume").err


def test_a_loss_that_is_not_finite_stops_training_and_keeps_the_last_checkpoint(
    command, toy_data, tmp_path, monkeypatch
):
    from hf_ancient.training.trainer import TranslatorTrainer

    compute = TranslatorTrainer.compute_loss

    def spoiled(self, *arguments, **keywords):
        return compute(self, *arguments, **keywords) * (torch.nan if self.state.global_step == 2 else 1)

    monkeypatch.setattr(TranslatorTrainer, "compute_loss", spoiled)
    result = command("train", toy_data, "-o", tmp_path, "--max-steps", 5, "--checkpoint-minutes", 1e-9, *tiny_options())
    assert result.failed_with("not finite", "step 3")
    assert [folder.name for folder in tmp_path.glob("checkpoint-*")] == ["checkpoint-2"]
    assert all(weight.isfinite().all() for weight in weights_of(tmp_path / "checkpoint-2").values())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--to", "fr"], "--to"),
        (["--set", "hiden_size=8"], "hiden_size"),
        (["--set", "hidden_size=big"], "hidden_size"),
        (["--set", "batch_tokens=0"], "above 0"),
        (["--preset", "paper"], "no preset"),
        (["--from", "./nowhere"], "no model"),
        (["--minutes", "nan"], "out of range"),
        (["--resume"], "no run"),
    ],
)
def test_bad_options_write_nothing(command, toy_data, tmp_path, options, cause):
    assert command("train", toy_data, "-o", tmp_path / "out", *options).failed_with(cause)
    assert not (tmp_path / "out").exists()


def test_a_folder_with_other_things_is_refused(command, toy_data):
    assert command("train", toy_data, "-o", toy_data.parent).failed_with("isn't empty")


def launch(launcher, *arguments):
    subprocess.run(
        [sys.executable, "-m", *launcher, "-m", "hf_ancient", "train", *map(str, arguments)],
        check=True,
        timeout=240,
    )


TORCHRUN = [
    "torch.distributed.run",
    "--nproc-per-node=2",
    "--rdzv-backend=c10d",
    "--rdzv-endpoint=127.0.0.1:0",
    "--local-addr=127.0.0.1",
]


def test_two_processes_learn_and_evaluate_as_one_does(command, toy_data, tmp_path):
    dev = write_pairs(tmp_path / "dev.jsonl", toy_pairs(11, seed=2))
    options = [toy_data, "--dev", dev, "--max-steps", 10, *tiny_options()]
    command("train", *options, "-o", tmp_path / "one")
    launch(TORCHRUN, *options, "-o", tmp_path / "two")
    one, two = (log_of(tmp_path / name, "loss")[-1]["loss"] for name in ("one", "two"))
    assert two == pytest.approx(one, rel=1e-3)
    assert [scores["pairs"] for scores in log_of(tmp_path / "two", "dev")[-1]["dev"].values()] == [11, 11]


def test_a_budget_in_minutes_stops_two_processes_on_one_step(toy_data, tmp_path):
    launch(TORCHRUN, toy_data, "-o", tmp_path, "--minutes", 0.02, *tiny_options())
    (checkpoint,) = tmp_path.glob("checkpoint-*")
    assert sorted(file.name for file in checkpoint.glob("rng_state*")) == [
        "rng_state_0.pth",
        "rng_state_1.pth",
    ]
    assert log_of(tmp_path, "dev")[-1]["minutes"] >= 0.02


def test_accelerate_launch_runs_the_same_command(toy_data, tmp_path):
    launch(["accelerate.commands.launch", "--cpu"], toy_data, "-o", tmp_path, "--max-steps", 2, *tiny_options())
    assert log_of(tmp_path, "loss")[-1]["step"] == 2


def test_muon_agrees_with_torchs_own():
    torch.manual_seed(0)
    ours, theirs = (torch.nn.Parameter(torch.zeros(48, 32)) for _ in range(2))
    optimizers = [
        MuonWithAdam([{"params": [ours], "muon": True}], 0.1, weight_decay=0.1),
        torch.optim.Muon([theirs], 0.1, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    ]
    for gradient in torch.randn(3, 48, 32):
        for weight, optimizer in zip((ours, theirs), optimizers, strict=True):
            weight.grad = gradient.clone()
            optimizer.step()
    assert (ours - theirs).norm() < 0.05 * theirs.norm()
    assert torch.linalg.svdvals(orthogonalise(gradient).float()).sub(1).abs().max() < 0.4


def test_the_average_is_what_is_scored_and_kept_and_it_survives_a_stop(command, toy_data, tmp_path):
    options = [toy_data, *tiny_options(average_steps=4, cooldown=0)]
    command("train", *options, "-o", tmp_path / "whole", "--max-steps", 6)
    command("train", *options, "-o", tmp_path / "parts", "--max-steps", 3)
    command("train", *options, "-o", tmp_path / "parts", "--max-steps", 6, "--resume")
    kept, checkpoint = weights_of(tmp_path / "whole"), tmp_path / "whole/checkpoint-6"
    torch.testing.assert_close(kept, load_file(checkpoint / "average.safetensors"))
    torch.testing.assert_close(kept, weights_of(tmp_path / "parts"), atol=1e-5, rtol=0)
    assert not torch.allclose(kept["pointer_key.weight"], weights_of(checkpoint)["pointer_key.weight"])


def test_dev_loss_is_logged_for_each_genre_and_direction(command, toy_data, tmp_path):
    rows = [(*pair, genre) for pair, genre in zip(toy_pairs(8, seed=2), ["verse", "Tales"] * 4, strict=True)]
    dev = write_pairs(tmp_path / "dev.jsonl", rows, ("ancient", "modern", "genre"))
    options = ["--dev", dev, "--max-steps", 8, "--checkpoint-minutes", 1e-9, *tiny_options(learning_rate=0.01)]
    command("train", toy_data, "-o", tmp_path / "out", *options)
    first, *_, last = log_of(tmp_path / "out", "dev")
    names = [name for name in last if name.startswith("eval_") and name.endswith("_loss")]
    assert names == ["eval_zh_tales_loss", "eval_zh_verse_loss", "eval_lzh_tales_loss"]
    assert all(last[name] < first[name] for name in names)


def test_the_first_step_after_a_cool_down_learns(command, toy_data, tmp_path):
    arguments = ["train", toy_data, "-o", tmp_path, "--checkpoint-minutes", 1e-9, *tiny_options()]
    command(*arguments, "--max-steps", 3)
    command(*arguments, "--max-steps", 5, "--resume")
    rates = [entry["learning_rate"] for entry in log_of(tmp_path, "learning_rate")]
    assert rates == pytest.approx([0.001, 0.002, 0.003, 0.003, 0.003])


def test_fine_tuning_keeps_the_limits_for_terseness(command, toy_data, tmp_path):
    limits = {"terse_below": 1.5, "terse_by_genre": {"verse": 1.7}}
    command("train", toy_data, "-o", tmp_path / "base", "--max-steps", 1, *tiny_options(**limits))
    for name, start in (("a", "base"), ("b", "base/checkpoint-1")):
        command("train", toy_data, "-o", tmp_path / name, "--from", tmp_path / start, "--max-steps", 1)
        assert limits.items() <= json.loads((tmp_path / name / "run.json").read_bytes()).items()
    resumed = command("train", toy_data, "-o", tmp_path / "a", "--resume", "--max-steps", 2)
    assert resumed.failed_with("different --from")


def test_batches_and_warm_up_fit_200_pairs(command, toy_model, tmp_path):
    arguments = ["train", write_pairs(tmp_path / "a.jsonl", toy_pairs(200)), "-o", tmp_path / "a", "--from", toy_model]
    assert command(*arguments).status == 0
    record = json.loads((tmp_path / "a/training_history.json").read_bytes())[-1]
    assert record["steps"] >= 30 and record["recipe"]["warmup_steps"] <= record["steps"] / 10
    assert command(*arguments, "--resume", "--max-steps", record["steps"] + 1).status == 0
