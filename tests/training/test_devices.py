"""Choosing a device, and what follows from it. GPUs are simulated: only the choices are tested."""

import json
import subprocess
import sys

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import Trainer

from hf_ancient.backends.hardware import choose_device, fast_dtype, trains_in_bf16
from hf_ancient.training.recipes import choose_recipe, fit_to_card
from hf_ancient.training.trainer import TranslatorTrainer
from tests.samples import tiny_options


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_the_default_is_cuda_then_mps_then_the_cpu(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: int(cuda))
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert (choose_device().type, choose_device("CPU").type) == (chosen, "cpu")


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float16)])
def test_a_gpu_without_bfloat16_gets_float16(monkeypatch, native, dtype):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: native or including_emulation)
    assert fast_dtype(torch.device("cuda")) == dtype


@pytest.mark.parametrize("name", ["translate", "punctuate", "evaluate", "train", "demo"])
def test_a_device_that_is_not_here_is_refused(command, toy_data, tmp_path, name):
    given = {"evaluate": [toy_data], "train": [toy_data, "-o", tmp_path / "out"], "demo": []}.get(name, ["王至。"])
    assert command(name, *given, "--device", "cuda:99").failed_with("cuda:99", "cpu")


@pytest.mark.parametrize(("gibibytes", "tokens"), [(80, 32_000), (24, 32_000), (16, 16_000), (8, 8000), (6, 4000)])
def test_the_gpu_preset_fits_the_card_and_keeps_its_step(gibibytes, tokens):
    recipe = fit_to_card(choose_recipe("copy-transformer", "gpu", {}), gibibytes * 2**30)
    assert (recipe.batch_tokens, recipe.batch_tokens * recipe.batches_per_step) == (tokens, 128_000)


def test_a_preset_says_that_it_cannot_reshape_a_model(command, toy_data, toy_model, tmp_path):
    options = ["--preset", "gpu", "--max-steps", 1, "--set", "batch_tokens=200", "--device", "cpu"]
    assert "keeps its own shape" in command("train", toy_data, "-o", tmp_path, "--from", toy_model, *options).err
    assert json.loads((tmp_path / "config.json").read_bytes())["hidden_size"] == 32


SPAWNED = """
import multiprocessing, sys
from hf_ancient.cli.main import main
from hf_ancient.training import arguments
multiprocessing.set_start_method("spawn")
arguments.loader_workers = lambda device: 1
sys.exit(main(sys.argv[1:]))
"""


def test_a_step_with_spawned_workers_learns_what_one_without_does(command, toy_data, tmp_path):
    options = ["train", toy_data, "--max-steps", "1", *tiny_options(), "-o"]
    subprocess.run([sys.executable, "-c", SPAWNED, *options, tmp_path / "spawned"], check=True, timeout=240)
    command(*options, tmp_path / "plain")
    logs = ((tmp_path / name / "training_log.jsonl").read_bytes().splitlines() for name in ("spawned", "plain"))
    spawned, plain = (json.loads(lines[0])["loss"] for lines in logs)
    assert spawned == pytest.approx(plain, rel=1e-4)


def test_a_tracker_gets_the_losses_and_scores(command, toy_data, tmp_path):
    options = ["--max-steps", 2, *tiny_options(), "--report-to"]
    assert command("train", toy_data, "-o", tmp_path, *options, "ledger").failed_with("ledger", "tensorboard")
    assert command("train", toy_data, "-o", tmp_path, *options, "TensorBoard").status == 0
    (events,) = tmp_path.rglob("events.out.*")
    assert {"train/loss", "eval/zh_loss", "eval/lzh_bleu"} <= set(
        EventAccumulator(str(events)).Reload().Tags()["scalars"]
    )


def test_the_trainer_overrides_no_private_method():
    private = {name for name in vars(TranslatorTrainer) if name.startswith("_") and not name.endswith("__")}
    assert private and not any(hasattr(Trainer, name) for name in private)


def test_only_an_lstm_on_cuda_goes_without_bfloat16(monkeypatch):
    monkeypatch.setattr("hf_ancient.backends.hardware.fast_dtype", lambda device: torch.bfloat16)
    recurrent, cuda = torch.nn.Sequential(torch.nn.LSTM(2, 2)), torch.device("cuda")
    assert not trains_in_bf16(recurrent, cuda)
    assert trains_in_bf16(recurrent, torch.device("cpu")) and trains_in_bf16(torch.nn.Linear(2, 2), cuda)
