"""Check files of the dictionary: their format, their readings and, with --data, their cues against the corpus."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from pypinyin import pinyin

from hf_ancient.text.script import HAN, fold
from hf_ancient.words.senses import EXCEPTION, WORD_CLASSES, Sense, parse_sense, sense_lines
from tools.concordance import Concordance, classical_text

_WORD = re.compile(f"[{HAN}]{{1,4}}")
_KIND = re.compile(f"|古今异义|活用|[通同]“([{HAN}]+)”")
# A cue this frequent decides many notes, so it is shown in use.
_FREQUENT = 300


def _known_readings(character: str) -> list[str]:
    return pinyin(character, heteronym=True)[0]


def _is_known(sense: Sense) -> bool:
    """A character that stands for another may take its reading."""
    kind = _KIND.fullmatch(sense.kind)
    borrowed = kind[1] if kind and kind[1] else ""
    return all(
        any(syllable in _known_readings(each) for each in character + borrowed)
        for character, syllable in zip(sense.word, sense.reading.split(), strict=True)
    )


def _sense_faults(sense: Sense, exceptions: set[str]) -> Iterator[str]:
    if not _WORD.fullmatch(sense.word):
        yield "a word is one to four characters"
    if fold(sense.word) != sense.word:
        yield f"write the word as {fold(sense.word)}"
    if len(sense.reading.split()) != len(sense.word):
        yield "give a syllable for each character, with spaces between"
    elif not _is_known(sense) and f"{sense.word}|{sense.reading}" not in exceptions:
        yield f"an unknown reading; if it is right, add the line {EXCEPTION}{sense.word}|{sense.reading}"
    if sense.word_class not in WORD_CLASSES:
        yield f"the class is one of {' '.join(WORD_CLASSES)}"
    if not re.search(f"[{HAN}]", sense.gloss) or not re.search("[A-Za-z0-9]", sense.english):
        yield "give a Chinese gloss and then an English one"
    if not _KIND.fullmatch(sense.kind):
        yield "the kind is 通“…”, 同“…”, 古今异义, 活用 or empty"
    for cue in sense.cues:
        if sense.word not in fold(cue) or cue == sense.word or not re.fullmatch(f"[{HAN}]+", cue):
            yield f"the cue {cue} must hold the word and more, and characters only"


def faults(lines: Sequence[str]) -> Iterator[str]:
    exceptions = {line[1:] for line in lines if line.startswith(EXCEPTION)}
    senses = []
    for line in sense_lines(lines):
        if line.count("|") != len(Sense._fields) - 1:
            yield f"{line}: write word|reading|class|gloss|English|kind|cues"
            continue
        senses.append(parse_sense(line))
        yield from (f"{line}: {fault}" for fault in _sense_faults(senses[-1], exceptions))
    runs = Counter(word for word, _ in groupby(sense.word for sense in senses))
    yield from (f"{word}: keep its senses together" for word, count in runs.items() if count > 1)
    cues = Counter((sense.word, cue) for sense in senses for cue in sense.cues)
    yield from (f"{word}: the cue {cue} is given twice" for (word, cue), count in cues.items() if count > 1)
    glosses = Counter((sense.word, sense.word_class, sense.gloss) for sense in senses)
    yield from (f"{word}: {gloss} is given twice" for (word, _, gloss), count in glosses.items() if count > 1)


def _check_cues(path: Path, corpus: Concordance) -> None:
    """Drop the cues that no text has, and show the frequent ones in use."""
    lines, dropped = path.read_text(encoding="utf-8").splitlines(), 0
    for number, line in enumerate(lines):
        if line and not line.startswith(EXCEPTION):
            sense = parse_sense(line)
            places = {cue: corpus.places(fold(cue)) for cue in sense.cues}
            kept = [cue for cue in sense.cues if len(places[cue])]
            dropped += len(places) - len(kept)
            lines[number] = "|".join((*sense[:-1], " ".join(kept)))
            for cue in kept:
                if len(places[cue]) >= _FREQUENT:
                    print(f"{sense.word} {sense.gloss[:6]} [{cue}]", *corpus.examples(fold(cue), 4, 3), sep=" / ")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(f"{path}: dropped {dropped} cues that the corpus lacks")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--data", type=Path, help="the data folder; see docs/results.md")
    arguments = parser.parse_args()
    for path in arguments.files:
        lines = path.read_text(encoding="utf-8").splitlines()
        if found := list(faults(lines)):
            raise SystemExit("\n".join(found))
        words = [line.split("|")[0] for line in sense_lines(lines)]
        print(f"{path}: {len(set(words))} words, {len(words)} senses")
    if arguments.data:
        corpus = Concordance(classical_text(arguments.data))
        for path in arguments.files:
            _check_cues(path, corpus)


if __name__ == "__main__":
    main()
