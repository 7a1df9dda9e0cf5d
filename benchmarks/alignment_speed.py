"""The aligner's CPU time beside Gale-Church, its growth with length, and the whole corpus build."""

import tempfile
import time
from pathlib import Path

from nltk.translate.gale_church import align_blocks

from hf_ancient.alignment.aligner import align_quietly
from hf_ancient.text.sentences import split_sentences

from .common import data_folder, gold_documents, passages, print_table, run_command


def against_gale_church(data: Path) -> None:
    documents = [(document["source"], document["target"]) for document in gold_documents(data, "clean")]
    align_quietly(*documents[0])
    start = time.process_time()
    for ancient, modern in documents:
        align_blocks(list(map(len, ancient)), list(map(len, modern)))
    middle = time.process_time()
    for document in documents * 5:
        align_quietly(*document)
    theirs, ours = middle - start, (time.process_time() - middle) / 5
    print_table(
        ["CPU ms on clean: NLTK's Gale-Church", "default", "Ratio"],
        [[1000 * theirs, 1000 * ours, theirs / ours]],
    )


def one_document(data: Path, sentences: int, unrelated: bool) -> list[str]:
    ancient: list[str] = []
    modern: list[str] = []
    for passage in passages(data):
        ancient.append(passage.source)
        modern.append(passage.target)
        if (sentences := sentences - len(split_sentences(passage.source))) <= 0:
            break
    return ["\n".join(ancient), "\n".join(text[::-1] for text in modern) if unrelated else "\n".join(modern)]


def main() -> None:
    data = data_folder(__doc__)
    against_gale_church(data)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("ancient.txt", "modern.txt")]
        rows = []
        for name, sentences, unrelated in (
            ("one chapter", 1, False),
            ("20,000 sentences", 20_000, False),
            ("200,000 sentences", 200_000, False),
            ("20,000 sentences with nothing in common", 20_000, True),
        ):
            for file, text in zip(files, one_document(data, sentences, unrelated), strict=True):
                file.write_text(text, encoding="utf-8")
            rows.append([f"`align`, {name}", *run_command("align", *files)])
        corpus = run_command("corpus", data / "classical/passages", "-o", Path(folder, "corpus"), "--num-proc", 2)
        print_table(["Command", "Seconds", "Peak MB"], [*rows, ["`corpus`, all passages, two processes", *corpus]])


if __name__ == "__main__":
    main()
