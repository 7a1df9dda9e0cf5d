"""Serve the web demo on this machine only."""

import argparse
import os

from ..errors import InputError
from ..extras import import_extra
from ..storage.files import two_encodings
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    options.add_languages(parser, "those of a checkpoint that doesn't record them")
    options.add_server(parser)
    options.add_memory(parser, "show its translations and notes")
    options.add_glossary(parser)
    options.add_encoding(parser)
    parser.add_argument("--port", type=options.bounded(int, 1, 65535), help="default: the first free one from 7860")


def run(arguments: argparse.Namespace) -> None:
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    import_extra("gradio", "demo")

    from ..demo.app import launch
    from ..library.memory import open_memory
    from ..translation.glossary import open_glossary

    memory_encoding, glossary_encoding = two_encodings(arguments.encoding)
    aids = open_memory(arguments.memory, encoding=memory_encoding), open_glossary(arguments.glossary, glossary_encoding)
    translator = options.translator(arguments)
    try:
        launch(translator, *aids, server_name="127.0.0.1", server_port=arguments.port)
    except OSError as error:
        raise InputError(
            f"port {arguments.port or 7860} is taken or not allowed; choose another with --port"
        ) from error
