"""The tools that train the shipped model on a GPU, here on a CPU and without compiling."""

import json
import lzma
import os
import subprocess
import sys

import pytest
import torch

from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.engine.card import SHIPPED_MODEL
from hf_ancient.models.modeling_translator import IGNORED
from hf_ancient.training.data.batching import pad
from hf_ancient.training.optimizer import orthogonalise, orthogonalise_in_stacks
from hf_ancient.training.run_folder import last_recipe, read_history
from tests.samples import ROOT
from tools.gpu import losses
from tools.gpu.pools import ALIGNMENT, on_device, regrouped, token_count


def batch_of(lengths):
    targets = [[9 + source] * target for source, target in lengths]
    return {
        "input_ids": pad([[9 + target] * source for source, target in lengths], 0),
        "decoder_input_ids": pad([[3, *target[:-1]] for target in targets], 0),
        "labels": pad(targets, IGNORED),
    }


def rows_of(batches):
    return sorted(
        [[token for token in row if token not in (0, IGNORED)] for row in rows]
        for batch in batches
        for rows in zip(*(value.tolist() for value in batch.values()), strict=True)
    )


def test_regrouping_keeps_every_row_whole_and_no_batch_over_its_size():
    small = [batch_of([(1 + (7 * row + at) % 40, 1 + (11 * row) % 33) for row in range(at, at + 9)]) for at in range(9)]
    large = regrouped(small, 400)
    assert rows_of(large) == rows_of(small)
    assert max(map(token_count, large)) <= 400
    assert {value.shape[1] % ALIGNMENT for batch in large for value in batch.values()} == {0}


@torch.compiler.set_stance("force_eager")
def test_the_loss_is_the_models_own_and_a_teacher_adds_its_chances():
    (model, _), batch = load_checkpoint(None), on_device(batch_of([(5, 7), (9, 3)]), torch.device("cpu"))
    own = model(**batch)
    assert losses.batch_loss(model, batch).item() == pytest.approx(own.loss.item(), rel=1e-4)
    entropy = -(own.logits.exp() * own.logits).sum(-1)[batch["labels"] != IGNORED].mean()
    expected = torch.lerp(own.loss, entropy, losses.TEACHER_SHARE).item()
    assert losses.batch_loss(model, batch, teacher=model).item() == pytest.approx(expected, rel=1e-4)


def test_matrices_in_stacks_get_the_updates_that_they_would_alone():
    matrices = [
        torch.randn(shape, generator=torch.manual_seed(0)) + n for n, shape in enumerate([(8, 4), (4, 8), (8, 4)])
    ]
    for stacked, matrix in zip(orthogonalise_in_stacks(matrices), matrices, strict=True):
        assert torch.allclose(stacked, orthogonalise(matrix), atol=0.05)


def test_a_pack_becomes_pools_a_teacher_and_a_student_that_records_both(tmp_path):
    pairs = [{"lzh": f"王至{place}。", "zh": f"大王到了{place}。", "genre": "history"} for place in "齐楚燕韩赵魏秦"]
    for name in ("train-0", "classics", "dev"):
        with lzma.open(tmp_path / f"{name}.jsonl.xz", "wt", encoding="utf-8") as file:
            file.writelines(json.dumps(pair) + "\n" for pair in pairs)
    pools, large, small = (tmp_path / name for name in ("pools", "large", "small"))
    shape = json.dumps({"hidden_size": 32, "num_attention_heads": 2, "encoder_layers": 1, "decoder_layers": 1})
    for arguments in (
        ["tools.gpu.pools", tmp_path, "-o", pools, "--pools=2", "--pool-tokens=9000", "--batch-tokens=100"],
        ["tools.gpu.train", pools, "-o", large, "--minutes=0", "--shape", shape],
        ["tools.gpu.train", pools, "-o", small, "--minutes=0", "--teacher", large],
    ):
        environment = os.environ | {"TORCHDYNAMO_DISABLE": "1"}
        subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, env=environment, check=True, timeout=240)
    *earlier, last = read_history(small)
    assert (earlier, last["teacher"]) == (read_history(SHIPPED_MODEL), read_history(large))
    assert last_recipe(small)["sense_share"] == last_recipe(SHIPPED_MODEL)["sense_share"]
    assert load_checkpoint(large)[0].config.hidden_size == 32
    before, after = (load_checkpoint(folder)[0].norm.weight for folder in (SHIPPED_MODEL, small))
    assert 0 < (after - before).abs().max() < 0.01
