"""Serve the web demo on this machine only."""

import argparse
import os
from importlib.util import find_spec

from ..errors import InputError
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    options.add_languages(parser, "those of a checkpoint that doesn't record them")
    parser.add_argument("--port", type=options.bounded(int, 1, 65535), help="default: the first free one from 7860")


def run(arguments: argparse.Namespace) -> None:
    if find_spec("gradio") is None:
        raise InputError('the demo needs Gradio; install it with: pip install "gradio>=6.34,<7"')
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"

    from ..demo.app import launch
    from ..translation.api import load_translator

    translator = load_translator(arguments.model, arguments.languages)
    try:
        launch(translator, server_name="127.0.0.1", server_port=arguments.port)
    except OSError as error:
        raise InputError(
            f"port {arguments.port or 7860} is taken or not allowed; choose another with --port"
        ) from error
