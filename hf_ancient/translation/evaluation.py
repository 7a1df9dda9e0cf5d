"""Models and files of output, scored on pairs with known translations."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..engine.card import PRETRAINED
from ..errors import InputError
from ..library.memory import MemoryName, open_memory
from ..metrics.comparison import System, compare
from ..pairs.pair import Pair
from ..pairs.parallel import ParallelData
from ..pairs.sgml import SGML_SUFFIXES, read_sgml
from ..storage.files import format_suffix, memory_encoding, read_lines
from ..storage.outputs import check_new_folder, open_output, owning_folder
from ..text.plurals import counted
from ..words.output_script import traditional_lead
from .api import load_translator, translate_with
from .options import DEFAULTS, Options
from .translator import Translator


def evaluate_systems(
    data: ParallelData,
    models: Sequence[str] = (),
    hypotheses: Sequence[Path] = (),
    *,
    to: str | None = None,
    split: str = "test",
    by: str | None = None,
    beams: int | None = None,
    output: Path | None = None,
    device: str | None = None,
    server: str | None = None,
    prompt: Path | None = None,
    on_progress: Callable[[int], Any] | None = None,
    memory: MemoryName = None,
    server_fields: Mapping[str, object] | None = None,
) -> dict[str, Any]:
    """What `hf-ancient evaluate --json` prints. With a `server`, a packaged model's name still means that model."""
    if server and not set(models) - set(PRETRAINED):
        raise InputError("a server must be told which of its models to use; give --model too")
    with owning_folder(output) if output else nullcontext():
        names = list(models) or ([] if hypotheses else ["default"])
        if output:
            # A run that failed has saved all but its last system at most, and the same command goes on from there.
            saved = [_file_name(*each) for each in enumerate([*names, *map(str, hypotheses)], 1)][:-1]
            check_new_folder(output, saved)
        # A server's replies are kept until every system has answered.
        when_done: list[Callable[[], object]] = []
        # A checkpoint that doesn't record its languages is taken to go the way that is asked for.
        way = data.languages[::-1] if to == data.languages[0] else data.languages
        translators = [
            load_translator(name, way, device, *(() if name in PRETRAINED else (server, prompt, server_fields)))
            for name in names
        ]
        if translators and not data.given_languages and set(translators[0].languages) != set(way):
            data = replace(data, given_languages=translators[0].languages)
        first, second = data.languages
        to = to or second
        if to not in (first, second):
            raise InputError(f"{data}: the pairs are {first} and {second}, not {to}; correct --to, or give --languages")

        rows = list(data.read_all(split))
        kept = [row for row, pair in enumerate(rows) if pair.source.strip() and pair.target.strip()]
        if not kept:
            raise InputError(f"{data}: no row has both its sides; check the files")
        pairs = [
            rows[row] if to == second else Pair(rows[row].target, rows[row].source, *rows[row][2:]) for row in kept
        ]
        given = [(str(path), _read_hypotheses(path, data.encoding, len(rows), kept)) for path in hypotheses]
        systems: list[System] = []
        if memory is not None and not (translators and all(translator.is_chinese for translator in translators)):
            raise InputError("a memory serves only a model of classical and modern Chinese; leave out --memory")
        opened = open_memory(memory, first if to == second else second, memory_encoding(data.encoding))
        held = {"held_by_memory": sum(bool(opened.find(pair.source)) for pair in pairs)} if opened else {}
        options = Options(
            to, beams=beams, memory=opened, on_progress=on_progress or DEFAULTS.on_progress, when_done=when_done
        )
        for name, translator in zip(names, translators, strict=True):
            systems.append((name, _translate(translator, pairs, options)))
            # At once, so that a later system's failure doesn't lose this one's.
            _save(output, len(systems), systems[-1], len(rows), kept)
        for number, system in enumerate(given, len(systems) + 1):
            _save(output, number, system, len(rows), kept)
    report = {"language": to} | held | compare(pairs, [*systems, *given], by)
    for action in when_done:
        action()
    return report


def _read_hypotheses(path: Path, encoding: str, count: int, kept: list[int]) -> list[str]:
    is_sgml = format_suffix(path) in SGML_SUFFIXES
    lines = read_sgml(path, encoding).segments if is_sgml else list(read_lines(path, encoding))
    # A blank line is an empty translation, unless it comes after the last pair.
    if len(lines) < count or any(line.strip() for line in lines[count:]):
        raise InputError(
            f"{path}: it has {counted(len(lines), 'line')} for {counted(count, 'pair')}; give one line for each pair"
        )
    return [lines[row] for row in kept]


def _translate(translator: Translator, pairs: list[Pair], options: Options) -> list[str]:
    script = "auto"
    if translator.is_chinese:
        script = "traditional" if traditional_lead("".join(pair.target for pair in pairs)) > 0 else "simplified"
    # Copying the source earns BLEU, which a model that wrote nothing hasn't.
    sources = [pair.source for pair in pairs]
    return translate_with(
        translator, sources, replace(options, dates="keep", script=script, classics=False, source_stands=False)
    )


def _file_name(number: int, system: str) -> str:
    name = re.sub(r"[^\w.-]+", "-", Path(system).name).removesuffix(".txt")[:60]
    return f"{number}-{name}.txt"


def _save(folder: Path | None, number: int, system: System, count: int, kept: list[int]) -> None:
    """A line for each row of the data, so that `--hypotheses` reads the file back."""
    if folder is None:
        return
    folder.mkdir(exist_ok=True)
    lines = dict(zip(kept, system[1], strict=True))
    text = "".join(re.sub("[\r\n]+", " ", lines.get(row, "")) + "\n" for row in range(count))
    path = folder / _file_name(number, system[0])
    if path.exists() and path.read_bytes() != text.encode():
        raise InputError(f"{path}: this holds other translations, which would be lost; choose another -o or delete it")
    with open_output(path) as file:
        file.write(text)
