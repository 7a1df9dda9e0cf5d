"""`hf-ancient train` beside a bare PyTorch loop over the same model, optimiser and batches."""

import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch

from hf_ancient.backends.hardware import has_fast_bf16, trade_memory_for_speed
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.models.configuration_translator import PAD_ID
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.training.data.batching import BatchStream, TranslationTask
from hf_ancient.training.data.cleaning import select_pairs
from hf_ancient.training.optimizer import build_optimizer
from hf_ancient.training.recipes import Recipe
from hf_ancient.training.run_folder import read_history

from .common import argument_parser, print_table, sentence_pairs
from .runs import hf_ancient, write_pairs


def bare_loop(pairs: Path, model_folder: Path, steps: int) -> tuple[int, float]:
    """Tokens and seconds. The batches are made before the clock starts."""
    torch.set_num_threads(1)
    trade_memory_for_speed()
    model, tokenizer = load_checkpoint(model_folder)
    recipe = Recipe(**read_history(model_folder)[-1]["recipe"])
    table = select_pairs(ParallelData([pairs]).read("train"), recipe, classical=True).table
    task = TranslationTask(table, model.config.start_token_id("zh"), tokenizer, recipe, seed=0)
    stream = BatchStream({task: 1}, seed=0, first=0, length=steps * recipe.batches_per_step)
    batches = [stream[index] for index in range(len(stream))]
    optimizer = build_optimizer(model.train(), recipe)
    start = time.monotonic()
    for count, batch in enumerate(batches, 1):
        with torch.autocast("cpu", torch.bfloat16, enabled=has_fast_bf16(model.device)):
            loss = model(**batch).loss
        loss.backward()
        if count % recipe.batches_per_step == 0:
            optimizer.step()
            optimizer.zero_grad()
    seconds = time.monotonic() - start
    tokens = sum((batch[name] != PAD_ID).sum() for batch in batches for name in ("input_ids", "decoder_input_ids"))
    return int(tokens), seconds


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--steps", type=int, default=20)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # The model is thrown away, so it may learn from dev pairs.
        dev = sentence_pairs(arguments.data, "dev")
        pairs, few = write_pairs(Path(folder, "pairs.jsonl"), dev), write_pairs(Path(folder, "few.jsonl"), dev[:2])
        model = Path(folder, "model")
        hf_ancient("train", pairs, "-o", model, "--dev", few, "--to", "modern", "--max-steps", arguments.steps)
        ours = 60 * read_history(model)[-1]["curve"][-1]["minutes"]
        # A new process, so that it too starts without compiled kernels.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            tokens, bare = pool.submit(bare_loop, pairs, model, arguments.steps).result()
    print_table(
        ["Tokens a second on one core: `train`", "A bare loop", "Ratio"],
        [[round(tokens / ours), round(tokens / bare), bare / ours]],
    )


if __name__ == "__main__":
    main()
