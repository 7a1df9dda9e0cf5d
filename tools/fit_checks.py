"""Learn the tables of hf_ancient/checking from the packed training pairs.

    python -m tools.fit_checks PACK DATA

The tables hold chances and weights, and no sentence. DATA's dev references set the thresholds.
"""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

import hf_ancient.checking
from benchmarks.planting import add_clause, drop_clause
from hf_ancient.checking.clauses import CLAUSE, SIDES, Lexicon, code_points, stray_odds, weigh_clauses
from hf_ancient.checking.comparing import Comparison
from hf_ancient.checking.negation import context_keys, negatives
from hf_ancient.checking.tables import FILE_NAME
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.text.script import fold

Pairs = Sequence[tuple[str, str]]
Arrays = dict[str, Any]
CHARACTERS = 5000
LEXICON_PAIRS, PLANTED_PAIRS = 400_000, 45_000
LEAST_CHANCE, LEAST_COUNT = 0.002, 1.5
# The share of the dev references in which an omission, and an addition, may be reported.
FALSE_ALARMS = 0.045, 0.03


def _batches(pairs: Pairs, characters: np.ndarray) -> list[list[torch.Tensor]]:
    """Pairs of equal ancient length as ids, with -1 for padding."""
    ids = np.zeros(0x110000, np.int64)
    ids[characters] = np.arange(len(characters))
    bare = sorted(
        (["".join(CLAUSE.findall(side)) for side in pair] for pair in pairs), key=lambda p: (len(p[0]), len(p[1]))
    )
    bare = [pair for pair in bare if all(pair) and len(pair[1]) < 90]
    return [
        [
            torch.nn.utils.rnn.pad_sequence([torch.from_numpy(ids[code_points(text)]) for text in side], True, -1)
            for side in zip(*bare[start : start + 500], strict=True)
        ]
        for start in range(0, len(bare), 500)
    ]


def fit_lexicon(pairs: Pairs) -> Arrays:
    """IBM Model 1, with a leaning towards the diagonal and a share for what nothing explains."""
    common = Counter("".join(CLAUSE.findall("，".join(side for pair in pairs[::4] for side in pair))))
    characters = np.array([0, *sorted(ord(character) for character, _ in common.most_common(CHARACTERS - 1))])
    size, batches = len(characters), _batches(pairs, characters)
    arrays: Arrays = {"characters": characters}
    for side, name in enumerate(SIDES):
        totals = torch.bincount(torch.cat([batch[side][batch[side] >= 0] for batch in batches]), minlength=size) + 1.0
        given_totals = torch.bincount(torch.cat([b[1 - side][b[1 - side] >= 0] for b in batches]), minlength=size) + 1.0
        frequencies = totals / totals.sum()
        chances = 0.5 * frequencies[:, None] + 0.5 * torch.eye(size)
        for _ in range(4):
            counts = torch.zeros(size * size)
            for batch in batches:
                own, given = batch[side], batch[1 - side]
                places = [(torch.arange(ids.shape[1]) + 0.5) / (ids >= 0).sum(1, keepdim=True) for ids in (own, given)]
                near = (-3 * (places[0][:, :, None] - places[1][:, None]).abs()).exp() * (given >= 0)[:, None]
                cells = own.clamp(min=0)[:, :, None] * size + given.clamp(min=0)[:, None]
                links = chances.take(cells) * near / (near.sum(2, keepdim=True) + 1e-30)
                shares = links / (links.sum(2, keepdim=True) + 0.1 * frequencies[own][:, :, None])
                counts.index_add_(0, cells.flatten(), (shares * (own >= 0)[:, :, None]).flatten())
            counts = counts.view(size, size)
            chances = counts / (counts.sum(0) + 2)
        kept = (chances >= LEAST_CHANCE) & (counts >= LEAST_COUNT)
        kept[0], kept[:, 0] = False, False
        keys = kept.flatten().nonzero()[:, 0].numpy()
        arrays |= {
            f"{name}_keys": np.diff(keys, prepend=0).astype(np.int32),
            f"{name}_chances": chances[kept].numpy().astype(np.float16),
            f"{name}_frequencies": frequencies.numpy(),
            f"{SIDES[1 - side]}_fertilities": ((counts.sum(0) + 1) / given_totals).numpy().astype(np.float16),
        }
    return arrays


def _examples(pairs: Pairs, side: int, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray]:
    """Every clause of sound pairs, and of the same with a fault. A dropped clause's source is found by alignment."""
    rng, others = random.Random(side), [modern for _, modern in pairs]
    rows, labels = [], []
    for ancient, modern in pairs:
        planted = (drop_clause, add_clause)[side](ancient, modern, others, rng) if rng.random() < 0.6 else None
        if not (evidence := weigh_clauses([(ancient, planted.modern if planted else modern)], lexicon)):
            continue
        _, spans, features = evidence[side]
        first, last = planted.span if planted else (0, 0)
        if planted and side == 0:
            whole = Comparison(ancient, modern)
            first, last = whole.in_ancient(first), whole.in_ancient(first + len(modern) - len(planted.modern))
        covered = np.array([max(0, min(end, last) - max(start, first)) / (end - start) for start, end in spans])
        # A clause that lost only a little of its translation is neither.
        is_clear = (covered == 0) | (covered >= 0.5)
        rows.append(features[is_clear])
        labels.append(covered[is_clear] > 0)
    return np.concatenate(rows), np.concatenate(labels)


def fit_network(features: np.ndarray, labels: np.ndarray, name: str) -> Arrays:
    torch.manual_seed(0)
    mean, spread = features.mean(0), features.std(0) + 1e-3
    inputs, wanted = torch.from_numpy((features - mean) / spread), torch.from_numpy(labels).float()
    layers = [torch.nn.Linear(*shape) for shape in ((len(mean), 48), (48, 24), (24, 1))]
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    optimizer, steps = torch.optim.AdamW(network.parameters(), 5e-3, weight_decay=0.05), 5000
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for _ in range(steps):
        rows = torch.randint(len(inputs), (512,))
        optimizer.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(network(inputs[rows])[:, 0], wanted[rows]).backward()
        optimizer.step()
        schedule.step()
    arrays = {}
    for index, layer in enumerate(layers):
        arrays[f"{name}_w{index}"], arrays[f"{name}_b{index}"] = (
            layer.weight.detach().numpy().T,
            layer.bias.detach().numpy(),
        )
    arrays[f"{name}_w0"] = arrays[f"{name}_w0"] / spread[:, None]
    arrays[f"{name}_b0"] = arrays[f"{name}_b0"] - mean @ arrays[f"{name}_w0"]
    return arrays


def fit_negatives(pairs: Pairs) -> Arrays:
    """How often a negative in each context has one on the other side."""
    seen: list[Counter[str]] = [Counter(), Counter()]
    matched: list[Counter[str]] = [Counter(), Counter()]
    for pair in pairs:
        for side, offset, is_matched in negatives(Comparison(*pair)):
            keys = context_keys(pair[side], offset)
            seen[side].update(keys)
            matched[side].update(keys * is_matched)
    arrays = {}
    for side, name in enumerate(("kept", "given")):
        keys = sorted(key for key, count in seen[side].items() if count >= 20)
        arrays[f"{name}_keys"] = np.array(keys)
        arrays[f"{name}_rates"] = np.array([matched[side][key] / (seen[side][key] + 1) for key in keys], np.float16)
    return arrays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    pairs = [pair[:2] for pair in ParallelData(sorted(arguments.pack.glob("train-*"))).read("train")]
    random.Random(0).shuffle(pairs)
    arrays = fit_lexicon(pairs[:LEXICON_PAIRS]) | fit_negatives(pairs[: LEXICON_PAIRS // 2])
    lexicon, thresholds = Lexicon(arrays), []
    references = ParallelData([arguments.data / "classical/dev.jsonl"]).read("validation")
    dev = [weigh_clauses([(fold(pair.source), fold(pair.target))], lexicon) for pair in references]
    for side, name in enumerate(SIDES):
        # Pairs that the lexicon hasn't seen, as it won't have seen a user's.
        arrays |= fit_network(*_examples(pairs[-PLANTED_PAIRS:], side, lexicon), name)
        worst = [stray_odds(side, evidence[side].features, arrays).max() for evidence in dev if evidence]
        thresholds.append(np.quantile(worst, 1 - FALSE_ALARMS[side]))
    np.savez_compressed(Path(hf_ancient.checking.__file__).with_name(FILE_NAME), thresholds=thresholds, **arrays)


if __name__ == "__main__":
    main()
