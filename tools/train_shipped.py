"""Train the shipped translator further from a pack, and leave shards that are ready to ship. It needs no network.

    python -m tools.train_shipped PACK -o RUN --minutes 120

RUN/shipped then holds what belongs in hf_ancient/translation/shipped. The same command goes on after a stop, and
with more minutes after an end. Other options go to `hf-ancient train`, as in `--set cooldown=0.9` for the last run.
"""

import argparse
import ctypes.util
import json
import os
import subprocess
import sys
from pathlib import Path

from hf_ancient.backends.hardware import choose_device
from hf_ancient.training.run_folder import HISTORY_NAME
from tools.classics_pairs import CLASSICS_NAME
from tools.ship_model import ship

RECIPE = {
    "clean": False,  # The pack is clean already.
    "terms": True,
    "sense_share": 0.7,
    "learning_rate": 6e-4,
    "batches_per_step": 24,
    "warmup_steps": 10,
    "cooldown": 0,
    "average_steps": 150,
    "punctuation_share": 0.16,
    "terse_below": 1.5,
    # Higher limits raise BLEU with filler: at 2.15, a third more of the verse misleads.
    "terse_by_genre": {"tales": 1.6, "philosophy": 1.65, "verse": 1.65},
    "genre_weights": {"philosophy": 1.5, "tales": 1.5, "verse": 1.5},
}
# They are a fiftieth of the pairs, and the only close translations of verse.
CLASSICS_REPEATS = 4
# A GPU makes a hundred passes where a CPU makes one, and is idle on small batches.
ON_A_GPU = {"batch_tokens": 24_000, "batches_per_step": 3, "dropout": 0.1, "average_steps": 500}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--minutes", required=True)
    parser.add_argument("--from", dest="start", default="default", help='a model, or "new" for the gpu preset afresh')
    parser.add_argument("--also", type=Path, action="append", default=[], help="more pairs, such as a teacher's")
    parser.add_argument("--processes", type=int, default=os.cpu_count(), help="on a CPU (default: one a core)")
    arguments, passed_on = parser.parse_known_args()

    is_cpu, environment = choose_device().type == "cpu", dict(os.environ)
    command, recipe = [sys.executable], RECIPE if is_cpu else RECIPE | ON_A_GPU
    if is_cpu:
        command += ["-m", "torch.distributed.run", f"--nproc-per-node={arguments.processes}", "--rdzv-backend=c10d"]
        command += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
        # One process a core suffers less from other work than threads do. glibc's allocator takes a tenth of the time.
        environment |= {"OMP_NUM_THREADS": "1", "LD_PRELOAD": ctypes.util.find_library("tcmalloc_minimal") or ""}
    classics = [arguments.pack / CLASSICS_NAME] * CLASSICS_REPEATS
    command += [
        "-m",
        "hf_ancient",
        "train",
        *map(str, [*sorted(arguments.pack.glob("train-*")), *classics, *arguments.also]),
    ]
    command += [
        "--dev",
        str(arguments.pack / "dev.jsonl.xz"),
        "-o",
        str(arguments.output),
        "--minutes",
        arguments.minutes,
    ]
    if arguments.start == "new":
        own = ("learning_rate", "warmup_steps", "batch_tokens", "batches_per_step")
        recipe = {name: value for name, value in recipe.items() if name not in own}
    command += ["--preset", "gpu"] if arguments.start == "new" else ["--from", arguments.start]
    command += [f"--set={name}={json.dumps(value)}" for name, value in recipe.items()]
    command += ["--checkpoint-minutes=30", *["--resume"] * (arguments.output / HISTORY_NAME).exists(), *passed_on]
    if status := subprocess.call(command, env=environment):
        raise SystemExit(status)
    ship(arguments.output, arguments.output / "shipped")


if __name__ == "__main__":
    main()
