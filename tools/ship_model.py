"""Put a trained model into the package, as rounded half-precision shards.

The card and generation_config.json stay as they are: score the new weights and update them.
"""

import argparse
from pathlib import Path

import torch

from hf_ancient.backends.exporting import write_graphs
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.engine.card import SHIPPED_MODEL
from hf_ancient.storage.stored import read_json, write_json
from hf_ancient.training.run_folder import HISTORY_NAME

_LARGE = 10_000


@torch.no_grad()
def round_weights(model: torch.nn.Module) -> None:
    """Steps of under an eighth of a matrix's spread barely move the loss, and halve what git and a wheel store."""
    for weight in model.parameters():
        if weight.numel() >= _LARGE:
            step = 2 ** (weight.std() / 8).log2().floor()
            # Adding 0 turns -0 into 0, which is one value fewer to store.
            weight.copy_((weight / step).round() * step + 0.0)


@torch.no_grad()
def average_weights(model: torch.nn.Module, earlier: torch.nn.Module) -> None:
    """A run at a constant rate wanders, so halfway back to where it began can be better than either end."""
    for weight, old in zip(model.parameters(), earlier.parameters(), strict=True):
        weight.lerp_(old, 0.5)


def ship(source: Path, destination: Path = SHIPPED_MODEL, earlier: Path | None = None) -> None:
    model, tokenizer = load_checkpoint(source)
    history = read_json(source / HISTORY_NAME, list, "restore it")
    if earlier:
        average_weights(model, load_checkpoint(earlier)[0])
        history[-1]["averaged_with_earlier_weights"] = True
    model.generation_config = model.generation_config.from_pretrained(SHIPPED_MODEL)
    round_weights(model)
    model.half().save_pretrained(destination, max_shard_size="15MB")
    tokenizer.save_pretrained(destination)
    write_json(destination / HISTORY_NAME, history)

    # The package has the code already. And half precision is for storage: it is slow on a CPU.
    for copy in destination.glob("*.py"):
        copy.unlink()
    del model.config.auto_map
    model.config.dtype = "float32"
    model.config.dropout = 0.0  # Fine-tuning would inherit a run's, which is slow on a CPU.
    write_graphs(model, destination)
    model.config.to_json_file(destination / "config.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED_MODEL, help="default: the package's folder")
    parser.add_argument("--average-with", type=Path, metavar="EARLIER", help="the weights that the run began from")
    arguments = parser.parse_args()
    ship(arguments.model, arguments.output, arguments.average_with)


if __name__ == "__main__":
    main()
