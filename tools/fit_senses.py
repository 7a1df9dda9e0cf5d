"""Fit hf_ancient/words/context.npz, which chooses a word's sense in a sentence and says how hard that sense is.

    python -m tools.fit_senses PACK DATA

It learns from the packed training pairs, the classics and the notes of DATA's literary works, and keeps no text of
theirs. Passages of the classics that a dev or test set has are left out.

Run it again after adding much to the dictionary.
"""

import argparse
import json
import lzma
import math
import random
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import expit
from torch import Tensor, nn

from hf_ancient.text.script import fold
from hf_ancient.words import context
from hf_ancient.words.headwords import headwords, senses_of
from hf_ancient.words.readings import is_uncommon
from hf_ancient.words.senses import Sense, equivalents
from hf_ancient.words.uses import Span, order_odds, word_spans, words_in
from tools.classics_pairs import held_out_clauses, unseen_classics
from tools.sense_labels import ONE_CHARACTER, Annotated, Label, editions, from_notes, from_translation

EMBEDDING, HIDDEN, VECTOR = 40, 256, 56
BATCH, PASSES, RATE, DROPPED = 2048, 4, 0.01, 0.1
# With full trust in its own guesses, the network gives all that is unexplained to whichever sense needs no evidence.
TRUST, WEAK_LABEL = 0.5, 0.2
# The histories would drown the rest, and a common word would take all the time.
HISTORY_SHARE, MOST_USES = 0.35, 1200
# So many works' worth of weight goes to what a sense's features predict, against its own notes.
PRIOR_WEIGHT = 5


class Examples:
    """A row of the network is a word or a sense. Each word's row is followed by those of its senses."""

    def __init__(self, characters: Sequence[str]) -> None:
        self.ids = {character: number for number, character in enumerate(characters, 1)}
        self.rows: list[Sense | str] = []
        for word in headwords():
            self.rows += [word, *senses_of(word)]
        self._first_rows = {item: row for row, item in enumerate(self.rows) if isinstance(item, str)}
        self._read: list[np.ndarray] = []
        self._likelihoods, self._facts = array("f"), array("f")

    def read(self, text: str, spans: Sequence[Span]) -> np.ndarray:
        """What the network is given of each span."""
        return context.surroundings(text, spans, self.ids).astype(np.int16)

    def add(self, text: str, found: Iterable[Label]) -> None:
        if labels := list(found):
            self._read.append(self.read(text, [label.span for label in labels]))
        for span, senses, doubt, weight in labels:
            self._facts.extend((self._first_rows[text[slice(*span)]], len(senses), doubt, weight))
            self._likelihoods.extend(senses)

    def tensors(self) -> tuple[Tensor, Tensor, Tensor]:
        facts = torch.tensor(np.array(self._facts)).view(-1, 4)
        return torch.from_numpy(np.concatenate(self._read)), facts, torch.tensor(np.array(self._likelihoods))


def gather(
    kind: type[Examples],
    pairs: Sequence[tuple[str, str]],
    units: Sequence[tuple[Annotated, str]],
    works: list[Annotated],
) -> Examples:
    counts = Counter("".join(source for source, _ in pairs))
    examples, draw = kind([character for character, count in counts.most_common() if count >= 5]), random.Random(0)
    shares = {character: math.sqrt(MOST_USES / count) for character, count in counts.items() if count > MOST_USES}
    for source, translation in pairs:
        spans = [span for span in word_spans(source) if draw.random() < shares.get(source[slice(*span)], 1)]
        examples.add(source, from_translation(source, translation, spans))
    for unit, translation in units:
        examples.add(
            unit.text, [*from_translation(unit.text, translation, [*word_spans(unit.text)]), *from_notes(unit)]
        )
    for work in works:
        examples.add(work.text, from_notes(work))
    return examples


class Network(nn.Module):
    def __init__(self, examples: Examples) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(len(examples.ids) + 1, EMBEDDING)
        self.hidden = nn.Linear((3 + 2 * context.NEAR) * EMBEDDING, HIDDEN)
        self.output = nn.Linear(HIDDEN, VECTOR)
        self.shared = nn.Parameter(torch.zeros(context.SHARED_ROWS, VECTOR))
        self.own = nn.Parameter(0.01 * torch.randn(len(examples.rows), VECTOR))
        nn.init.normal_(self.embeddings.weight, std=0.1)
        self.kinds = torch.tensor(list(map(context.shared_row, examples.rows)))
        words = (row for row in examples.rows if isinstance(row, str))
        self.order = torch.tensor([odds for word in words for odds in (0, *order_odds(len(senses_of(word))))])

    def vectors(self, rows: Tensor) -> Tensor:
        return self.own.index_select(0, rows) + self.shared.index_select(0, self.kinds[rows])

    def places(self, read: Tensor) -> Tensor:
        read = read.long()
        read[:, 2:] *= torch.rand(read[:, 2:].shape) > DROPPED
        ordered = self.embeddings(read[:, : 2 + 2 * context.NEAR]).flatten(1)
        inputs = torch.cat([ordered, nn.functional.embedding_bag(read[:, 2:], self.embeddings.weight)], 1)
        return self.output(self.hidden(inputs).relu())

    def loss(self, read: Tensor, facts: Tensor, likelihoods: Tensor, starts: Tensor) -> Tensor:
        """The sense is never seen, so the target is what the evidence and the network itself make of it."""
        places = self.places(read)
        first, sizes, doubt, weight = facts[:, 0].long(), facts[:, 1].long(), facts[:, 2], facts[:, 3]
        owners = torch.repeat_interleave(sizes)
        ranks = torch.arange(len(owners)) - (sizes.cumsum(0) - sizes)[owners]
        rows = first[owners] + 1 + ranks
        learnt = (places.index_select(0, owners) * self.vectors(rows)).sum(1).clamp(-20, 20)
        evidence = likelihoods[starts[owners] + ranks]

        def chances(weights: Tensor) -> Tensor:
            return weights / torch.zeros(len(read)).index_add(0, owners, weights).index_select(0, owners)

        targets = chances(evidence * (TRUST * learnt.detach() + self.order[rows]).exp())
        strongest = torch.zeros(len(read)).scatter_reduce(0, owners, evidence, "amax")
        weight = weight * torch.where(strongest >= ONE_CHARACTER, 1, WEAK_LABEL)
        fit = (weight[owners] * targets * chances((learnt + self.order[rows]).exp()).log()).sum()
        doubted = (places * self.vectors(first)).sum(1).sigmoid()
        return -(fit + 0.3 * (doubted * doubt + 1 - doubted).log().sum()) / len(read)


def train(kind: type[Network], examples: Examples, rate: float = RATE) -> Network:
    torch.manual_seed(0)
    network, (read, facts, likelihoods) = kind(examples), examples.tensors()
    starts = facts[:, 1].long().cumsum(0) - facts[:, 1].long()
    optimizer = torch.optim.AdamW(network.parameters(), rate, eps=1e-6, weight_decay=0.05, fused=True)
    steps = PASSES * math.ceil(len(read) / BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, steps, pct_start=0.05, anneal_strategy="linear")
    for number in range(PASSES):
        losses = []
        for batch in torch.randperm(len(read)).split(BATCH):
            optimizer.zero_grad()
            (loss := network.loss(read[batch], facts[batch], likelihoods, starts[batch])).backward()
            optimizer.step()
            schedule.step()
            losses.append(loss.item())
        print(f"pass {number + 1} over {len(read):,} examples: {np.mean(losses):.4f}", flush=True)
    return network


@torch.no_grad()
def tables_of(network: Network, examples: Examples) -> dict[str, np.ndarray]:
    keys = [context.word_key(row) if isinstance(row, str) else context.sense_key(row) for row in examples.rows]
    vectors = torch.cat([network.shared, network.vectors(torch.arange(len(keys)))])
    tables = {"characters": np.array([*examples.ids]), "keys": np.array(keys, np.uint32)}
    for name, values in (("embeddings", network.embeddings.weight), ("vectors", vectors)):
        # Coarser than int8 allows, so that the file compresses.
        scale = (values.abs().amax(1, keepdim=True) / 31).clamp(min=1e-4).half()
        tables |= {name: (values / scale).round().char().numpy(), f"{name}_scale": scale.numpy()}
    for name, layer in (("hidden", network.hidden), ("output", network.output)):
        tables |= {name: layer.weight.T.half().numpy(), f"{name}_bias": layer.bias.half().numpy()}
    return tables | {"difficulties": np.zeros(len(vectors), np.float16)}


def _features(sense: Sense, uses: Counter[str], modern_uses: Counter[str]) -> list[float]:
    word, words = sense.word, equivalents(sense.gloss)
    own = [
        1,
        word in words,
        any(word in each for each in words),
        any(map(is_uncommon, word)),
        math.log(1 + min(modern_uses[character] for character in word)) / 5,
        math.log(1 + min(uses[character] for character in word)) / 5,
        math.log(1 + senses_of(word).index(sense)),
        sense.reading != senses_of(word)[0].reading,
        *(sense.kind.startswith(kind) for kind in "通同古活"),
        *(sense.word_class in kinds for kinds in ("名", "专名", "代介连助")),
    ]
    return [*own, *(value * (len(word) > 1) for value in own)]


def difficulties(examples: Examples, works: Iterable[Annotated], pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """The share of the works that annotate a word in each sense, drawn towards that of senses like it."""
    met, noted = Counter[Sense](), Counter[Sense]()
    for text, notes in works:
        found = {use.ranked()[0][0] for use in words_in(text) if use.doubt < 0.5}
        met.update(found)
        # A note on a word with two senses in one work is on the rarer.
        by_rank = sorted(found, key=lambda sense: senses_of(sense.word).index(sense))
        noted.update({sense.word: sense for sense in by_rank if sense.word in notes}.values())
    senses = [row for row in examples.rows if isinstance(row, Sense)]
    uses, modern_uses = (Counter("".join(side)) for side in zip(*pairs, strict=True))
    inputs = np.array([_features(sense, uses, modern_uses) for sense in senses], float)
    trials, hits = (np.array([counts[sense] for sense in senses]) for counts in (met, noted))
    # A common sense shouldn't settle the weights for the rare ones, which are those that need them.
    shares = 1 / (trials + PRIOR_WEIGHT)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = inputs @ weights
        value = shares @ (trials * np.logaddexp(0, odds) - hits * odds) + weights @ weights / 20
        return value, inputs.T @ (shares * (trials * expit(odds) - hits)) + weights / 10

    prior = expit(inputs @ minimize(loss, np.zeros(inputs.shape[1]), jac=True).x)
    known = dict[Sense | str, float](zip(senses, (hits + PRIOR_WEIGHT * prior) * shares, strict=True))
    return np.array([prior.mean()] * context.SHARED_ROWS + [known.get(row, 0) for row in examples.rows], np.float16)


def sampled_pairs(pack: Path) -> list[tuple[str, str]]:
    draw, paths = random.Random(0), sorted(pack.glob("train-*"))
    rows = (json.loads(line) for path in paths for line in lzma.decompress(path.read_bytes()).splitlines())
    kept = (row for row in rows if row["genre"] != "history" or draw.random() < HISTORY_SHARE)
    return [(fold(row["lzh"]), fold(row["zh"])) for row in kept]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack", type=Path)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    pairs, works = sampled_pairs(arguments.pack), list(editions(arguments.data / "literature/works.jsonl.xz"))
    pieces = [units for _, units in unseen_classics(arguments.data, held_out_clauses(arguments.data))]
    examples = gather(Examples, pairs, [unit for piece in pieces for unit in piece], works)
    tables = tables_of(train(Network, examples), examples)
    # How hard a sense is can be counted only with the tables that choose it.
    np.savez_compressed(context.FILE, allow_pickle=False, **tables)
    for piece in pieces:
        notes = {word: gloss for unit, _ in piece for word, gloss in unit.notes.items()}
        works.append(Annotated("".join(unit.text for unit, _ in piece), notes))
    tables["difficulties"] = difficulties(examples, works, pairs)
    np.savez_compressed(context.FILE, allow_pickle=False, **tables)


if __name__ == "__main__":
    main()
