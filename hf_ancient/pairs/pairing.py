"""Finding which of a user's files are originals, and which translate them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..documents.reader import DOCUMENT_SUFFIXES
from ..errors import InputError
from ..storage.files import bare_name, format_suffix
from ..text.script import fold
from .records import RECORD_SUFFIXES

_SIDE_WORDS = (
    ("source|src|ancient|classical|original|lzh", "原文|古文|文言文?"),
    ("target|tgt|modern|translation|translated|zh", "译文|白话文?|翻译|今译|现代文"),
)
_SIDES = [
    re.compile(
        rf"[\s._(（\[【-]*(?:(?<![a-z])(?:{latin})(?![a-z])|{chinese})[)）\]】]?(?:\s*$|^[\s._-]*)?", re.IGNORECASE
    )
    for latin, chinese in _SIDE_WORDS
]


class PassageSource(NamedTuple):
    """One file of records; or, with a `document`, one interleaved file or the two sides of one passage.

    `is_named` is whether the user gave these very files, so that they can't be passed over.
    """

    files: tuple[Path, ...]
    origin: str
    document: str | None = None
    is_named: bool = False


class Sources(NamedTuple):
    """`skipped` has the other files, each with why."""

    usable: list[PassageSource]
    skipped: dict[Path, str]


class _Found(NamedTuple):
    """`name` is the file's place below its input, without an extension. `input` counts from 0."""

    path: Path
    name: tuple[str, ...]
    origin: str
    input: int
    is_named: bool


def find_sources(inputs: Sequence[Path], interleaved: bool = False) -> Sources:
    inputs = list({path.resolve(): path for path in inputs}.values())
    sources, documents = Sources([], {}), []
    for files in _files_by_input(inputs):
        # In a tree of source.txt and target.txt, records are only notes about it.
        is_tree = any(file.path.name.lower() in ("source.txt", "target.txt") for file in files)
        for file in files:
            suffix = format_suffix(file.path)
            if suffix in RECORD_SUFFIXES and not is_tree:
                origin = file.origin if file.is_named else "/".join(file.name)
                sources.usable.append(PassageSource((file.path,), origin, None, file.is_named))
            elif suffix in DOCUMENT_SUFFIXES:
                documents.append(file)
            elif file.is_named:
                known = ", ".join(RECORD_SUFFIXES)
                raise InputError(
                    f"{file.path}: the extension names no format that is read; give a document, or {known}"
                )
            else:
                cause = (
                    "records aren't read beside source.txt" if suffix in RECORD_SUFFIXES else "its format isn't read"
                )
                sources.skipped[file.path] = cause
    if interleaved:
        sources.usable.extend(PassageSource((f.path,), f.origin, "/".join(f.name), f.is_named) for f in documents)
    else:
        _pair(documents, inputs, sources)
    if not sources.usable:
        causes = (f"{path}: {cause}" for path, cause in sources.skipped.items())
        raise InputError(
            f"{next(causes, f'{inputs[0]}: the folder is empty')}; give records, two folders, files named as "
            "001.原文.txt and 001.译文.txt or source.txt and target.txt, or --interleaved"
        )
    return sources


def _files_by_input(inputs: Sequence[Path]) -> Iterator[list[_Found]]:
    names = [path.resolve().name if path.is_dir() else bare_name(path) for path in inputs]
    uses = Counter(names)
    for number, (root, name) in enumerate(zip(inputs, names, strict=True)):
        if not root.exists():
            raise InputError(f"{root}: there is no such file or folder; check the path")
        origin = name if uses[name] == 1 else root.as_posix()
        if not root.is_dir():
            yield [_Found(root, (name,), origin, number, True)]
            continue
        below = (file.relative_to(root) for file in sorted(root.rglob("*")) if file.is_file())
        # Word and Excel keep a ~$ file beside one that is open.
        visible = (file for file in below if not any(part.startswith((".", "~$", "__MACOSX")) for part in file.parts))
        yield [_Found(root / file, (*file.parent.parts, bare_name(file)), origin, number, False) for file in visible]


def _side(name: Sequence[str]) -> tuple[int | None, str]:
    """0 for an original and 1 for a translation, by the last word that says so; and the name without that word."""
    for at in reversed(range(len(name))):
        words = [(found.span(), side) for side in (0, 1) for found in _SIDES[side].finditer(fold(name[at]))]
        if words:
            (start, end), side = max(words)
            rest = (name[at][:start] + name[at][end:]).strip(" ._-")
            return side, "/".join(filter(None, (*name[:at], rest, *name[at + 1 :])))
    return None, "/".join(name)


def _pair(documents: list[_Found], inputs: Sequence[Path], sources: Sources) -> None:
    """By the words in their names, within one input; then what is left, across the inputs."""
    left = _pair_alike([(file, file.input, *_side(file.name)) for file in documents], sources)
    numbers = sorted({file.input for file in left})
    sides = {number: _side([inputs[number].resolve().name])[0] for number in numbers}
    # Two inputs of which neither name says otherwise are the original, then the translation.
    if len(numbers) == 2 and (len(left) == len(documents) or not any(_side(file.name)[0] is not None for file in left)):
        is_reversed = sides[numbers[0]] == 1 or sides[numbers[1]] == 0
        sides = dict(zip(numbers, (1, 0) if is_reversed else (0, 1), strict=True))
        # A word in both names, as in 古文观止, says nothing of the side.
        left = _pair_alike([(file, None, sides[file.input], "/".join(file.name)) for file in left], sources)
    named = [(file, None, *_side(file.name)) for file in left]
    if len(left) == 2 and all(file.is_named for file in left):
        named = [(file, None, None, named[0][3]) for file in left]
    across = [(file, scope, sides[file.input] if side is None else side, name) for file, scope, side, name in named]
    for file in _pair_alike(across, sources):
        side = _side(file.name)[0] if sides[file.input] is None else sides[file.input]
        cause = (
            "no file pairs with it" if side is None else f"it has no {('translation', 'original')[side]} of its name"
        )
        if file.is_named:
            raise InputError(f"{file.path}: {cause}; give both sides, or --interleaved")
        sources.skipped[file.path] = cause


def _pair_alike(files: Sequence[tuple[_Found, int | None, int | None, str]], sources: Sources) -> list[_Found]:
    """Each file comes with its scope, side and name. Return those without a partner."""
    groups: dict[tuple[int | None, str], list[tuple[int | None, _Found, str]]] = defaultdict(list)
    for file, scope, side, name in files:
        groups[scope, fold(name).casefold()].append((side, file, name))
    left = []
    for group in groups.values():
        originals, translations = ([(file, name) for side, file, name in group if side == each] for each in (0, 1))
        if len(originals) == len(translations) == 1:
            (first, name), (second, _) = originals[0], translations[0]
            is_named = first.is_named or second.is_named
            sources.usable.append(
                PassageSource((first.path, second.path), first.origin, name or first.origin, is_named)
            )
        elif originals and translations:
            cause = "it is one of several files of its name and side"
            sources.skipped.update((file.path, cause) for file, _ in originals + translations)
        left += [file for side, file, _ in group if side is None or not (originals and translations)]
    return left
