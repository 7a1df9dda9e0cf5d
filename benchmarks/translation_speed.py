"""The search beside CTranslate2, what the checks cost, and the command's memory on a long file."""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from hf_ancient.engine.card import SHIPPED_MODEL
from hf_ancient.engine.network import padded_batches
from hf_ancient.engine.running import open_engine
from hf_ancient.engine.search import beam_search
from hf_ancient.text.sentences import split_sentences
from hf_ancient.translation.api import load_translator, translate_with
from hf_ancient.translation.options import Options

from .common import argument_parser, passages, print_table, run_command, sentence_pairs


def same_shape(config: Any, folder: str) -> None:
    """A plain Transformer with random weights: CTranslate2 has no pointer, and speed needs no training."""
    import ctranslate2

    size, rng = config.hidden_size, np.random.default_rng(0)

    def weights(*shape: int) -> np.ndarray:
        return rng.normal(0, 0.02, shape).astype(np.float32)

    def fill(block: Any, linears: Any, *shapes: tuple[int, int]) -> None:
        block.layer_norm.gamma, block.layer_norm.beta = np.ones(size, np.float32), np.zeros(size, np.float32)
        for linear, shape in zip(linears, shapes, strict=True):
            linear.weight = weights(*shape)

    spec = ctranslate2.specs.TransformerSpec.from_config(
        (config.encoder_layers, config.decoder_layers), config.num_attention_heads
    )
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = weights(config.vocab_size, size)
    fill(spec.encoder, [])
    fill(spec.decoder, [spec.decoder.projection], (config.vocab_size, size))
    for stack, inner in ((spec.encoder, config.encoder_ffn_size), (spec.decoder, config.decoder_ffn_size)):
        for layer in stack.layer:
            fill(layer.self_attention, layer.self_attention.linear, (3 * size, size), (size, size))
            fill(layer.ffn, [layer.ffn.linear_0, layer.ffn.linear_1], (inner, size), (size, inner))
    for layer in spec.decoder.layer:
        fill(layer.attention, layer.attention.linear, (size, size), (2 * size, size), (size, size))
    vocabulary = ["<s>", "</s>", "<unk>", *map(str, range(3, config.vocab_size))]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.validate()
    spec.optimize()
    spec.save(folder)


def seconds(job: Callable[[], Any]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def against_ctranslate2(data: Path, folder: str) -> None:
    """On one thread. Each gets the same batches in turn, and must write the references' mean length."""
    import ctranslate2

    from hf_ancient.backends.loading import load_checkpoint

    same_shape(load_checkpoint(None)[0].config, folder)
    engine = open_engine(SHIPPED_MODEL)
    assert engine
    peers = [ctranslate2.Translator(folder, compute_type=kind, intra_threads=1) for kind in ("int8", "float32")]
    pairs = sentence_pairs(data, "dev")[:1000]
    sources, rows = [engine.encode(pair.source) for pair in pairs], []
    for beams in (1, 3):
        spent = np.zeros(3)
        for batch, ids in padded_batches(sources, engine.network, beams):
            length = round(sum(len(pairs[index].target) + 1 for index in batch) / len(batch))
            search = engine.card.search({"num_beams": beams, "min_length": length + 1})
            assert search
            tokens = [list(map(str, sources[index])) for index in batch]
            lengths = {"min_decoding_length": length, "max_decoding_length": length}
            jobs = [partial(peer.translate_batch, tokens, beam_size=beams, **lengths) for peer in peers]
            ours = partial(beam_search, engine.network, ids, search, np.full(len(ids), length))
            spent += list(map(seconds, [ours, *jobs]))
        rows.append([beams, *(round(len(pairs) / each) for each in spent), spent[1:].min() / spent[0]])
    features = np._core._multiarray_umath.__cpu_features__  # type: ignore[attr-defined]
    print("Instructions:", *(name for name in ("AVX2", "AVX512F", "AVX512VNNI", "ASIMDDP") if features.get(name)))
    print_table(["Beams", "Our search, sentences a CPU second", "CTranslate2, int8", "float32", "Ratio"], rows)


def cost_of_checks(data: Path) -> None:
    translator, sources = load_translator(), [pair.source for pair in sentence_pairs(data, "dev")[:1000]]
    translate_with(translator, sources[:20])  # Tables load on first use.
    plain, checked = (
        seconds(partial(translate_with, translator, sources, Options(checked=on))) for on in (False, True)
    )
    print_table(["Seconds without the checks", "With them", "Ratio"], [[plain, checked, checked / plain]])


def against_another_release(data: Path, folder: Path, other: Path) -> None:
    """The whole command, from Python's start, with each tree in turn."""
    file, rows = folder / "sentences.txt", []
    file.write_text("\n".join(pair.source for pair in sentence_pairs(data, "dev")[:1000]), encoding="utf-8")
    for name, text, runs in (("One sentence", ["太子闻之，大怒。"], 3), ("1,000 sentences", ["-i", str(file)], 1)):
        costs = [[_cost(tree, "translate", *text) for tree in (other, Path(__file__).parents[1])] for _ in range(runs)]
        theirs, ours = np.median(costs, 0)
        rows.append([name, theirs[0], ours[0], theirs[0] / ours[0], round(theirs[1]), round(ours[1])])
    print_table(["`translate`", "CPU seconds, other", "Ours", "Ratio", "Peak MB, other", "Ours"], rows)


def _cost(tree: Path, *arguments: str) -> tuple[float, float]:
    """CPU seconds, and peak megabytes as Linux counts them."""
    command, environment = [sys.executable, "-m", "hf_ancient", *arguments], os.environ | {"PYTHONPATH": str(tree)}
    process = subprocess.Popen(command, cwd=tree, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed in {tree}: {arguments}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def long_files(data: Path, folder: Path, counts: list[int], longest: float) -> None:
    rows, file = [], folder / "lines.txt"
    for count in counts:
        lines = (sentence.text.strip() for passage in passages(data) for sentence in split_sentences(passage.source))
        kept = (line for line in lines if len(line) <= longest)
        file.write_text("\n".join(islice(kept, count)), encoding="utf-8")
        rows.append([f"{count:,}", *map(round, run_command("translate", "-i", file, "--beams", 1))])
    print_table(["Lines through `translate --beams 1`", "Seconds", "Peak MB"], rows)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--lines", type=int, nargs="*", default=[10_000, 100_000], help="the long files' sizes")
    parser.add_argument("--longest", type=int, default=math.inf, help="the most characters in one of their lines")
    parser.add_argument("--against", type=Path, metavar="CLONE", help="another release, to time the command beside")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.against:  # First, as a child process counts the memory that its parent had.
            against_another_release(arguments.data, Path(folder), arguments.against.resolve())
        against_ctranslate2(arguments.data, folder)
        cost_of_checks(arguments.data)
        long_files(arguments.data, Path(folder), arguments.lines, arguments.longest)


if __name__ == "__main__":
    main()
