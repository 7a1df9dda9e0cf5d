"""Train the shipped translator further on CPUs, and leave shards that are ready to ship. It needs no network.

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


def training_files(pack: Path, classics_repeats: int) -> list[Path]:
    return [*sorted(pack.glob("train-*")), *[pack / CLASSICS_NAME] * classics_repeats]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--minutes", required=True)
    parser.add_argument("--processes", type=int, default=os.cpu_count(), help="default: one a core")
    arguments, passed_on = parser.parse_known_args()

    # One process a core suffers less from other work than threads do. glibc's allocator takes a tenth of the time.
    environment = os.environ | {
        "OMP_NUM_THREADS": "1",
        "LD_PRELOAD": ctypes.util.find_library("tcmalloc_minimal") or "",
    }
    pack, output = arguments.pack, arguments.output
    pairs = training_files(pack, CLASSICS_REPEATS)
    command: list[str | Path] = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        f"--nproc-per-node={arguments.processes}",
    ]
    command += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    command += ["-m", "hf_ancient", "train", *pairs, "--dev", pack / "dev.jsonl.xz", "-o", output]
    command += ["--minutes", arguments.minutes, "--from=default", "--device=cpu", "--checkpoint-minutes=30"]
    command += [f"--set={name}={json.dumps(value)}" for name, value in RECIPE.items()]
    command += [*["--resume"] * (output / HISTORY_NAME).exists(), *passed_on]
    if status := subprocess.call(command, env=environment):
        raise SystemExit(status)
    ship(arguments.output, arguments.output / "shipped")


if __name__ == "__main__":
    main()
