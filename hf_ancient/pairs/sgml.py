"""WMT's SGML test sets. They are not XML: real files have a bare &."""

import html
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..storage.files import MAX_LINE, read_text

SGML_SUFFIXES = (".sgm", ".sgml")
_SEGMENT = re.compile(r"(<seg\b[^>]*>)(.*?)(</seg\s*>|(?=<seg\b)|\Z)", re.IGNORECASE | re.DOTALL)
_DOCUMENT_ID = re.compile(r"""<doc\b[^>]*?\bdocid\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")


class SgmlFile(NamedTuple):
    markup: str
    segments: list[str]
    documents: list[str]


def read_sgml(path: Path, encoding: str) -> SgmlFile:
    markup = read_text(path, encoding, MAX_LINE)
    segments: list[str] = []
    documents = []
    document, position = "", 0
    for match in _SEGMENT.finditer(markup):
        if not match[3]:
            raise InputError(f"{path}: segment {len(segments) + 1} has no </seg>; mend or download the file again")
        document = [document, *_DOCUMENT_ID.findall(markup, position, match.start())][-1]
        position = match.end()
        # Only whole entities: HTML's rules would read "R&copy" as "R©".
        segments.append(" ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), match[2]).split()))
        documents.append(document.strip("\"'"))
    if not segments:
        raise InputError(f"{path}: there is no <seg> in it; give a WMT SGML file")
    return SgmlFile(markup, segments, documents)


def fill_sgml(source: SgmlFile, translations: Sequence[str], language: str) -> str:
    """The source's markup, with its document and segment ids, as a test set of `translations`."""
    texts: Iterator[str] = (html.escape(text, quote=False) for text in translations)
    markup = _SEGMENT.sub(lambda match: match[1] + next(texts) + match[3], source.markup)
    markup = re.sub(r"""(?i)\s+(?:trglang|sysid)\s*=\s*("[^"]*"|'[^']*')(?=[^<>]*>)""", "", markup)
    markup = re.sub(r"(?i)<(?:src|ref|tst)set\b", f'<tstset trglang="{language}"', markup)
    markup = re.sub(r"(?i)</(?:src|ref)set\b", "</tstset", markup)
    return re.sub(r"(?i)<doc\b", '<doc sysid="hf_ancient"', markup)
