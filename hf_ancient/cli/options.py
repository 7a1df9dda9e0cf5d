"""Options that several commands share."""

import argparse
import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..pairs.parallel import ParallelData
from ..storage.files import two_encodings
from ..text.languages import language_code


def bounded(kind: type, low: float, high: float = math.inf, *, low_allowed: bool = True) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        value = kind(text)
        if not (math.isfinite(value) and low <= value <= high) or (value == low and not low_allowed):
            wanted = f"{'at least' if low_allowed else 'above'} {low}" + (
                f" and at most {high}" if high < math.inf else ""
            )
            raise argparse.ArgumentTypeError(f"{text} is out of range; give a number {wanted}")
        return value

    return number


class _AddEncoding(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: object, option: str | None = None
    ) -> None:
        namespace.encoding += f"\n{values}"


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        action=_AddEncoding,
        default="utf-8",
        help="of the inputs, such as gb18030; A,B is one for each of two, and FILE=A for that file (default: utf-8)",
    )


def add_leave_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--leave-out",
        action="append",
        default=[],
        metavar="WHAT",
        help="marks (of notes), brackets, chosen brackets such as 〔〕, or a CSS selector; may be repeated",
    )


def add_no_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-model", action="store_true", help="cut an unpunctuated original faster, and less well")


def read_documents(paths: Sequence[Path], arguments: argparse.Namespace) -> list[str]:
    """By the options of `add_encoding` and `add_leave_out`."""
    from ..alignment.aligner import MAX_CHARACTERS
    from ..documents.leaving_out import LeftOut
    from ..documents.reader import read_document

    left_out, encodings = LeftOut.parse(arguments.leave_out), two_encodings(arguments.encoding)
    return [read_document(*each, MAX_CHARACTERS, left_out) for each in zip(paths, encodings, strict=False)]


def add_method(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", choices=("default", "lcs"), default="default", help="lcs is the paper's aligner")


def add_fields(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--source", metavar="FIELD", help="the field with the original (default: ancient)")
    parser.add_argument("--target", metavar="FIELD", help="the field with the translation (default: modern)")
    add_encoding(parser)


def add_languages(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--languages", nargs=2, type=language_code, metavar=("SOURCE", "TARGET"), help=purpose)


def add_pairs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="+",
        type=Path,
        metavar="DATA",
        help="a corpus, OWNER/NAME on the Hub, files of pairs, or two files with a sentence a line",
    )
    parser.add_argument("--config", metavar="NAME", help="of a dataset on the Hub")
    add_fields(parser)
    add_languages(parser, "the two sides' language codes, where their fields or extensions aren't these")


def parallel_data(arguments: argparse.Namespace) -> ParallelData:
    """What the options of `add_pairs` name."""
    names = ("data", "source", "target", "languages", "encoding", "config")
    return ParallelData(*(getattr(arguments, name) for name in names))


def add_text_input(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    source.add_argument("-i", "--input", type=Path, metavar="FILE")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    add_encoding(parser)


def add_year(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--year", help="the year in which the text starts: 90, -104, 公元90年 or 崇宁四年")


def add_memory(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument("--memory", metavar="CORPUS", help=f"a corpus, a TMX file or a name given to fetch: {purpose}")


def add_glossary(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--glossary", type=Path, metavar="FILE", help="a table of words and their required renderings")


def add_beams(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--beams", type=bounded(int, 1, 64), metavar="N", help="1 is fastest (default: the model's)")


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", help="a folder, a name on the Hub, copy-lstm or char-lstm (default: the shipped model)"
    )
    add_device(parser)


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", help="cuda, mps or cpu (default: the first of these that is here)")


def _field(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"{text!r} is no field; write NAME=VALUE")
    try:
        return name, json.loads(value.lower() if value in ("True", "False") else value)
    except ValueError:
        return name, value


def add_server(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--server", metavar="URL", help="an OpenAI-compatible server, ending in /v1; --model is then a name it knows"
    )
    parser.add_argument("--prompt", type=Path, metavar="FILE", help="for a chat model, with {text} for the sentence")
    parser.add_argument(
        "--server-field",
        type=_field,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a field for each request, such as enable_thinking=false; may be repeated",
    )


def translator(arguments: argparse.Namespace) -> Any:
    """What the options of `add_model`, `add_languages` and `add_server` name."""
    from ..translation.api import load_translator

    fields = dict(arguments.server_field)
    return load_translator(
        arguments.model, arguments.languages, arguments.device, arguments.server, arguments.prompt, fields
    )
