"""The search beside CTranslate2, what the checks cost, and the command's memory on a long file."""

import math
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import torch

from hf_ancient.backends.beam_search import Search, beam_search
from hf_ancient.backends.decoding import length_batches
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.text.sentences import split_sentences
from hf_ancient.translation.api import load_translator, translate_with
from hf_ancient.translation.options import Options

from .common import argument_parser, passages, print_table, run_command, sentence_pairs

THREADS = 2


def same_shape(config: Any, folder: str) -> Any:
    """A plain Transformer with random weights: CTranslate2 has no pointer, and speed needs no training."""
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
    return ctranslate2.Translator(folder, compute_type="float32", intra_threads=THREADS)


def seconds(job: Callable[[], Any]) -> float:
    start = time.monotonic()
    job()
    return time.monotonic() - start


def against_ctranslate2(data: Path, folder: str) -> None:
    """Both get the same batches in turn, and must write the references' mean length."""
    torch.set_num_threads(THREADS)
    model, tokenizer = load_checkpoint(None)
    peer = same_shape(model.config, folder)
    pairs = sentence_pairs(data, "dev")[:1000]
    sources = tokenizer([pair.source for pair in pairs])["input_ids"]
    rows = []
    for beams in (1, model.generation_config.num_beams):
        ours = stock = theirs = 0.0
        for batch in length_batches(list(map(len, sources)), beams):
            length = round(sum(len(pairs[index].target) + 1 for index in batch) / len(batch))
            inputs = tokenizer.pad({"input_ids": [sources[index] for index in batch]}, return_tensors="pt")
            settings = model.direction_options("zh") | {
                "num_beams": beams,
                "min_length": length + 1,
                "max_length": length + 1,
            }
            ours += seconds(partial(beam_search, model, inputs["input_ids"], Search(**settings)))
            with torch.inference_mode():
                stock += seconds(partial(model.generate, **inputs, **settings))
            tokens = [list(map(str, sources[index])) for index in batch]
            theirs += seconds(
                partial(
                    peer.translate_batch,
                    tokens,
                    beam_size=beams,
                    min_decoding_length=length,
                    max_decoding_length=length,
                )
            )
        rows.append([beams, *(round(len(pairs) / spent) for spent in (ours, theirs, stock)), theirs / ours])
    print_table(["Beams", "Our search, sentences a second", "CTranslate2", "Stock `generate()`", "Ratio"], rows)


def cost_of_checks(data: Path) -> None:
    translator, sources = load_translator(), [pair.source for pair in sentence_pairs(data, "dev")[:1000]]
    translate_with(translator, sources[:20])  # Tables load on first use.
    plain, checked = (
        seconds(partial(translate_with, translator, sources, Options(checked=on))) for on in (False, True)
    )
    print_table(["Seconds without the checks", "With them", "Ratio"], [[plain, checked, checked / plain]])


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
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        against_ctranslate2(arguments.data, folder)
        cost_of_checks(arguments.data)
        long_files(arguments.data, Path(folder), arguments.lines, arguments.longest)


if __name__ == "__main__":
    main()
