"""The translation memory, on the whole corpus: what it finds, what it wrongly takes, and how fast.

CORPUS is what `corpus` made of DATA's passages. The memory holds all its splits, and not classical/test.jsonl.
"""

import os
import random
import tempfile
import time
from itertools import groupby
from pathlib import Path

import hf_ancient
from hf_ancient.library.keys import key_of
from hf_ancient.library.memory import Memory
from hf_ancient.pairs.parallel import ParallelData
from hf_ancient.text.languages import ANCIENT, MODERN
from hf_ancient.text.sentences import split_sentences
from hf_ancient.words.output_script import write_in_script

from .common import argument_parser, print_table, run_command, sentence_pairs

CHAPTERS, SENTENCES = 40, 30


def other_editions(corpus: Path) -> list[str]:
    """The openings of training chapters, in Traditional and with the shipped model's punctuation."""
    pairs = ParallelData([corpus]).read("train", (ANCIENT, MODERN))
    chapters = [[pair.source for pair in group][:SENTENCES] for _, group in groupby(pairs, lambda pair: pair.document)]
    chosen = random.Random(0).sample([chapter for chapter in chapters if len(chapter) == SENTENCES], CHAPTERS)
    bare = ["".join(filter(str.isalnum, "".join(chapter))) for chapter in chosen]
    return [write_in_script(text, "", False, True) for text in hf_ancient.punctuate(bare)]


def share_from_memory(texts: list[str], memory: Memory) -> list[float]:
    """Of the sentences as the text itself has them, those that are wholly found; and of the letters."""
    sentences = found_sentences = letters = found_letters = 0
    for text in texts:
        covered = {at for match in memory.find(text) for at in range(match.start, match.end)}
        for sentence in split_sentences(text):
            is_found = [at in covered for at in range(sentence.start, sentence.end) if key_of(text[at])]
            sentences, found_sentences = sentences + 1, found_sentences + all(is_found)
            letters, found_letters = letters + len(is_found), found_letters + sum(is_found)
    return [sentences, 100 * found_sentences / sentences, 100 * found_letters / letters]


def report_finding(data: Path, corpus: Path) -> None:
    memory, editions = Memory(corpus), other_editions(corpus)
    tests = [pair.source for pair in sentence_pairs(data, "test")]
    found = share_from_memory(editions, memory)
    rows = [["Other editions", *found], ["Test", *share_from_memory(tests, memory)]]
    print_table(["Text", "Sentences", "Found, %", "Letters found, %"], rows)

    start = time.monotonic()
    for match in (match for text in editions for match in memory.find(text)):
        memory.published(*match.rows)
    found_at = time.monotonic()
    hf_ancient.translate(editions, classics=False)
    seconds = [found_at - start, time.monotonic() - found_at]
    print_table(["Memory, ms a sentence", "Model"], [[1000 * each / found[0] for each in seconds]])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("corpus", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HF_ASSETS_CACHE"] = folder
        passages = arguments.data / "classical" / "passages"
        aligning = run_command("corpus", *sorted(passages.glob("*.jsonl*")), "-o", Path(folder, "corpus"))
        indexing = run_command("lookup", "薨", "--memory", arguments.corpus)
        print_table(["", "Seconds", "Peak MB"], [["Aligning", *aligning], ["Indexing", *indexing]])
        report_finding(arguments.data, arguments.corpus)


if __name__ == "__main__":
    main()
