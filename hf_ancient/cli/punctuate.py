"""Add punctuation to classical text, and change nothing else."""

import argparse

from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_text_input(parser)


def run(arguments: argparse.Namespace) -> None:
    from tqdm import tqdm

    from ..formats.outputs import open_output
    from .text_io import input_lines, is_typed

    lines = input_lines(arguments)

    from ..translation.api import load_translator

    punctuated = load_translator(arguments.model, device=arguments.device).punctuate_lines(lines, is_typed(arguments))
    with open_output(arguments.output) as output:
        output.writelines(tqdm(punctuated, unit=" lines", delay=2, leave=False, disable=is_typed(arguments)))
