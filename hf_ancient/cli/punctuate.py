"""Add punctuation to classical text, and change nothing else."""

import argparse

from . import options
from .output_formats import text_format

_CHUNK_LINES = 5000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_text_input(parser)
    options.add_model(parser)


def run(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from ..storage.outputs import open_output
    from ..text.chunking import chunks
    from .text_io import input_lines, is_typed

    text_format(arguments, {})
    lines = input_lines(arguments)

    from ..translation.api import load_translator

    translator, typed = load_translator(arguments.model, device=arguments.device), is_typed(arguments)
    texts = map("".join, chunks(lines, 1 if typed else _CHUNK_LINES))
    with (
        open_output(arguments.output) as output,
        tqdm(unit=" lines", delay=2, leave=False, disable=typed or None) as bar,
    ):
        for text in translator.punctuate_texts(texts, typed):
            output.write(text)
            bar.update(text.count("\n"))
