"""What a command writes under the name that `-o` gives: the extension's format, or nothing."""

import argparse

from ..errors import InputError
from ..storage.files import format_suffix
from ..storage.outputs import PACKED_SUFFIXES, STRUCTURED_SUFFIXES

_PAGES = (".html", ".htm", ".xhtml")
_SGML = (".sgm", ".sgml")


def output_format(arguments: argparse.Namespace, by_extension: dict[str, str]) -> str:
    """`--format`, or what the extension means. That of "" is the plain format, which any other may replace."""
    output, chosen = arguments.output, getattr(arguments, "format", None)
    suffix = output.suffix.lower() if output else ""
    named = by_extension.get(suffix)
    known = ", ".join(filter(None, by_extension))
    if not named and (suffix in PACKED_SUFFIXES or not chosen):
        raise InputError(f"{output}: the extension names no format that this command writes; end it in one of {known}")
    if chosen and named not in (None, chosen, by_extension[""]):
        raise InputError(f"{output}: the extension means {named}, not {chosen}; change it, or leave out --format")
    return chosen or by_extension[suffix]


def text_format(arguments: argparse.Namespace, by_extension: dict[str, str]) -> str:
    """For a command that writes text line for line, which keeps the input's markup and so its format."""
    suffix = arguments.output.suffix.lower() if arguments.output else ""
    given = format_suffix(arguments.input) if arguments.input else ""
    keeps_format = suffix == given or any({suffix, given} <= set(kind) for kind in (_PAGES, _SGML))
    is_page_as_text = suffix in _PAGES and (keeps_format or getattr(arguments, "format", None) == "text")
    formats = {"": "text", ".txt": "text"} | by_extension
    if suffix not in PACKED_SUFFIXES and (keeps_format or suffix not in STRUCTURED_SUFFIXES):
        formats.setdefault(suffix, "text")
    if is_page_as_text:
        formats[suffix] = "text"
    return output_format(arguments, formats)
