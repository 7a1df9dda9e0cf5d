"""Put a trained model into the package, as rounded half-precision shards.

It replaces the packaged model of its architecture. That one's card and generation_config.json stay as they are: score
the new weights and update them.
"""

import argparse
import zlib
from pathlib import Path

import torch

from hf_ancient.backends.exporting import write_graphs
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.engine.card import PRETRAINED, SHIPPED_MODEL
from hf_ancient.errors import InputError
from hf_ancient.storage.folders import model_files
from hf_ancient.storage.stored import read_json, write_json
from hf_ancient.training.run_folder import HISTORY_NAME

_LARGE = 10_000
MOST_BYTES = {"copy-lstm": 10_000_000, "char-lstm": 6_000_000}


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


def bytes_in_wheel(folder: Path) -> int:
    return sum(len(zlib.compress(path.read_bytes())) for path in model_files(folder))


def ship(source: Path, destination: Path | None = None, earlier: Path | str | None = None) -> Path:
    if not (source / HISTORY_NAME).is_file():
        raise InputError(f"{source}: this is no finished run; end it, with a --max-steps that it has reached")
    model, tokenizer = load_checkpoint(source)
    packaged = PRETRAINED.get(model.config.model_type, SHIPPED_MODEL)
    destination = destination or packaged
    history = read_json(source / HISTORY_NAME, list, "restore it")
    if earlier:
        average_weights(model, load_checkpoint(earlier)[0])
        history[-1]["averaged_with_earlier_weights"] = True
    model.generation_config = model.generation_config.from_pretrained(packaged)
    round_weights(model)
    model.half().save_pretrained(destination, max_shard_size="15MB")
    tokenizer.save_pretrained(destination)
    write_json(destination / HISTORY_NAME, history)

    # The package has the code already. And half precision is for storage: it is slow on a CPU.
    for copy in destination.glob("*.py"):
        copy.unlink()
    del model.config.auto_map
    model.config.dtype = "float32"
    if hasattr(model.config, "dropout"):
        model.config.dropout = 0.0  # Fine-tuning would inherit a run's, which is slow on a CPU.
    if packaged == SHIPPED_MODEL:
        write_graphs(model, destination)
    model.config.to_json_file(destination / "config.json")
    if (most := MOST_BYTES.get(model.config.model_type)) and bytes_in_wheel(destination) > most:
        raise InputError(f"{destination}: it would take over {most / 1e6:g} MB of the wheel; ship a smaller model")
    return destination


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("-o", "--output", type=Path, help="default: the package's folder")
    parser.add_argument("--average-with", metavar="EARLIER", help="the weights that the run began from")
    arguments = parser.parse_args()
    try:
        folder = ship(arguments.model, arguments.output, arguments.average_with)
    except InputError as error:
        raise SystemExit(str(error)) from error
    print(f"{folder}: {bytes_in_wheel(folder) / 1e6:.1f} MB in the wheel")


if __name__ == "__main__":
    main()
