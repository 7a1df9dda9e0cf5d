"""Put a trained model into the package, as half-precision shards.

The card and generation_config.json stay as they are: score the new weights and update them.
"""

import argparse
import shutil
from pathlib import Path

from hf_ancient.training.run_folder import HISTORY_NAME
from hf_ancient.translation.loading import SHIPPED_MODEL, load_checkpoint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    source = parser.parse_args().model
    model, tokenizer = load_checkpoint(source)
    if (SHIPPED_MODEL / "generation_config.json").exists():
        model.generation_config = model.generation_config.from_pretrained(SHIPPED_MODEL)
    model.half().save_pretrained(SHIPPED_MODEL, max_shard_size="15MB")
    tokenizer.save_pretrained(SHIPPED_MODEL)
    shutil.copy(source / HISTORY_NAME, SHIPPED_MODEL)

    # The package has the code already. And half precision is for storage: it is slow on a CPU.
    for copy in SHIPPED_MODEL.glob("*.py"):
        copy.unlink()
    del model.config.auto_map
    model.config.dtype = "float32"
    model.config.to_json_file(SHIPPED_MODEL / "config.json")


if __name__ == "__main__":
    main()
