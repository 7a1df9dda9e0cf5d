"""Train a large translator from the pools; or, given that one as a teacher, train the shipped model further.

    python -m tools.gpu.train POOLS -o large --minutes 10
    python -m tools.gpu.train POOLS -o small --minutes 5 --teacher large

The minutes include compiling. The folder has the latest weights all along, and its history once the run has ended.
"""

import argparse
import itertools
import json
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch
import torch.fx.experimental._config as shapes

from hf_ancient.backends.hardware import choose_device, has_fast_bf16
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.engine.card import SHIPPED_MODEL
from hf_ancient.storage.stored import write_json
from hf_ancient.training.budget import Budget
from hf_ancient.training.optimizer import build_optimizer
from hf_ancient.training.run_folder import HISTORY_NAME, read_history
from hf_ancient.training.tasks import summed_loss

from .losses import batch_loss
from .pools import DEV_NAME, MIXTURE, Tensors, on_device, read_pools, token_count

# Just under 50 million weights.
LARGE = {
    "hidden_size": 640,
    "num_attention_heads": 10,
    "encoder_layers": 7,
    "decoder_layers": 3,
    "encoder_ffn_size": 1792,
    "decoder_ffn_size": 1792,
    "dropout": 0.2,
}
_BOTH = replace(MIXTURE, batches_per_step=2, average_steps=0, warmup_steps=100)
TEACHER = replace(_BOTH, learning_rate=1.6e-3, weight_decay=0.12, cooldown=0.75, model=LARGE)
# The teacher's chances keep it from learning the pairs by heart, so it needs no dropout.
STUDENT = replace(_BOTH, learning_rate=1.5e-3, weight_decay=0.05, cooldown=0.9)
_STEPS_TO_COMPILE, _LOG_SECONDS, _SAVE_SECONDS = 3, 20, 100


@torch.no_grad()
def _untrained(shipped: Any, shape: dict[str, Any]) -> Any:
    """With the shipped model's embeddings, which know the rare characters better than the pairs could teach."""
    model = type(shipped)(type(shipped.config).from_dict(shipped.config.to_dict() | shape))
    model.generation_config = shipped.generation_config
    table, known = model.get_input_embeddings().weight, shipped.get_input_embeddings().weight
    turned = (known - known.mean(0)) @ torch.nn.init.orthogonal_(torch.empty(known.shape[1], table.shape[1]))
    table.lerp_(turned * table.std() / turned.std(), 0.8)
    return model


def _compile(*models: Any) -> None:
    # Or equal sizes and plain numbers would be taken for constants at first, and cost another compilation.
    shapes.use_duck_shape, torch._dynamo.config.specialize_float = False, True
    torch._dynamo.config.recompile_limit = 32
    # cuDNN plans anew for each shape, and flash attention's tiles are several times as long as a sentence.
    torch.backends.cuda.enable_cudnn_sdp(False)
    torch.backends.cuda.enable_flash_sdp(False)
    for model in filter(None, models):
        for layer in (*model.encoder.layers, *model.layers):
            layer.compile(dynamic=True)


def _precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bf16(device))


@torch.compiler.set_stance("force_eager")
def _dev_losses(model: Any, dev: dict[str, list[Tensors]]) -> dict[str, float]:
    model.eval()
    losses = {}
    for name, batches in dev.items():
        with _precision(model.device):
            total, count = summed_loss(
                model, [{**on_device(each, model.device), "loss_only": True} for each in batches]
            )
        losses[f"eval_{name}_loss"] = round(total / count, 4)
    model.train()
    return losses


def train(pools: Path, output: Path, minutes: float, teacher_folder: Path | None, shape: dict[str, Any]) -> None:
    begun, device = time.monotonic(), choose_device()
    torch.manual_seed(0)
    model, tokenizer = load_checkpoint(None)
    if teacher_folder:
        recipe, history = STUDENT, read_history(SHIPPED_MODEL)
        teacher = load_checkpoint(teacher_folder, device)[0].requires_grad_(False)
    else:
        recipe, history, teacher = replace(TEACHER, model=TEACHER.model | shape), [], None
        model = _untrained(model, recipe.model)
    model.to(device).train()
    _compile(model, teacher)
    optimizer, dev = build_optimizer(model, recipe), torch.load(pools / DEV_NAME)
    batches, curve = read_pools(pools, device), []
    budget, started, logged, saved, tokens = Budget(recipe, None, minutes, 0), begun, begun, begun, 0

    for step in itertools.count(1):
        for group in optimizer.param_groups:
            group["lr"] = recipe.learning_rate * budget.learning_rate_factor(step - 1)
        for batch in itertools.islice(batches, recipe.batches_per_step):
            with _precision(device):
                loss = batch_loss(model, batch, teacher)
            (loss / recipe.batches_per_step).backward()
            tokens += token_count(batch)
        torch.nn.utils.clip_grad_norm_(model.parameters(), recipe.max_grad_norm)
        optimizer.step()
        optimizer.zero_grad()

        now = time.monotonic()
        if step == _STEPS_TO_COMPILE:  # The schedule is spread over the time that compiling has left.
            started, budget.minutes = now, max(1e-9, minutes - (now - begun) / 60)
        budget.seconds = now - started if step >= _STEPS_TO_COMPILE else 0
        is_done = step > _STEPS_TO_COMPILE and budget.spent(step) >= 1
        if now - logged >= _LOG_SECONDS or step == _STEPS_TO_COMPILE:
            logged = now
            print(f"step {step}, {now - begun:.0f} s, {tokens / 1e6:.0f}M tokens: loss {loss.item():.3f}", flush=True)
        if now - saved >= _SAVE_SECONDS or is_done:
            if not loss.isfinite():
                raise SystemExit(f"the loss is no longer a number; {output} has the last weights that were saved")
            saved = now
            curve.append({"step": step, "minutes": round(budget.seconds / 60, 2), **_dev_losses(model, dev["batches"])})
            print(json.dumps(curve[-1]), flush=True)
            model.save_pretrained(output)
            tokenizer.save_pretrained(output)
        if is_done:
            break
    record = {
        "pairs": dev["pairs"],
        "recipe": asdict(replace(recipe, batch_tokens=round(tokens / step / recipe.batches_per_step))),
        "steps": step,
        "batches": step * recipe.batches_per_step,
        "core_hours": 0,
        "gpu_minutes": round(budget.seconds / 60, 1),
        "curve": curve,
    }
    if teacher_folder:
        record["teacher"] = read_history(teacher_folder)
    write_json(output / HISTORY_NAME, [*history, record])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pools", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--minutes", type=float, required=True)
    parser.add_argument("--teacher", type=Path)
    parser.add_argument("--shape", type=json.loads, default={}, help='for the large model, as {"dropout": 0.1}')
    arguments = parser.parse_args()
    if arguments.output.exists():
        raise SystemExit(f"{arguments.output}: this exists already; choose another -o")
    if not (arguments.pools / DEV_NAME).exists() or not any(arguments.pools.glob("pool-*.pt")):
        raise SystemExit(f"{arguments.pools}: there is no pool here yet; see tools.gpu.pools")
    train(arguments.pools, arguments.output, arguments.minutes, arguments.teacher, arguments.shape)


if __name__ == "__main__":
    main()
