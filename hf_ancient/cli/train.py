"""Train a translator, or fine-tune one."""

import argparse
import json
from pathlib import Path
from typing import Any

from ..text.languages import language_code
from . import options


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} has no '='; write NAME=VALUE")
    try:
        return name, json.loads(value.lower())
    except json.JSONDecodeError:
        return name, value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    positive = options.bounded(float, 0, low_allowed=False)
    options.add_pairs(parser)
    parser.add_argument("--split", default="train", metavar="NAME", help="of a corpus or dataset (default: train)")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--arch", choices=("copy-transformer", "copy-lstm", "char-lstm"), help="default: copy-transformer"
    )
    parser.add_argument(
        "--to", type=language_code, metavar="LANG", help="default: both ways for Chinese, else the target"
    )
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument("--max-steps", type=options.bounded(int, 1), metavar="N")
    budget.add_argument("--minutes", type=positive, metavar="M")
    parser.add_argument("--seed", type=options.bounded(int, 0, 2**32 - 1), default=0, metavar="N")
    parser.add_argument(
        "--from",
        dest="start_from",
        metavar="MODEL",
        help="fine-tune this; the package has default, copy-lstm and char-lstm",
    )
    parser.add_argument("--lora", action="store_true", help="train an adapter for that model, and leave it as it is")
    parser.add_argument(
        "--dev", nargs="+", type=Path, metavar="DATA", help="default: the validation split, or pairs held out"
    )
    parser.add_argument(
        "--preset", default="default", help="default, paper (the LSTMs), short (copy-lstm), gpu or subwords"
    )
    parser.add_argument(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a recipe or config field",
    )
    parser.add_argument("--embeddings-from", metavar="MODEL", help="start from this model's character embeddings")
    parser.add_argument("--compile", action="store_true", help="use torch.compile; on a CPU it needs a C++ compiler")
    parser.add_argument("--checkpoint-minutes", type=positive, default=10, metavar="M", help="default: 10")
    parser.add_argument("--resume", action="store_true", help="carry a finished run on to a larger budget")
    parser.add_argument(
        "--report-to", nargs="+", type=str.lower, default=[], metavar="TRACKER", help="tensorboard, wandb, mlflow, …"
    )
    options.add_device(parser)


def run(arguments: argparse.Namespace) -> None:
    from ..training.planning import plan_and_train

    data = options.parallel_data(arguments)
    passed_on = (
        "output",
        "split",
        "lora",
        "device",
        "report_to",
        "max_steps",
        "minutes",
        "seed",
        "embeddings_from",
        "resume",
        "compile",
        "checkpoint_minutes",
    )
    plan_and_train(
        data,
        dev_paths=arguments.dev,
        architecture=arguments.arch,
        to=arguments.to,
        start_from=arguments.start_from,
        preset=arguments.preset,
        overrides=dict(arguments.set),
        **{name: getattr(arguments, name) for name in passed_on},
    )
