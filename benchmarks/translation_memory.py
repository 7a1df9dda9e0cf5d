"""The peak memory of `hf-ancient translate` as its input grows."""

import tempfile
from itertools import islice
from pathlib import Path

from hf_ancient.text.sentences import split_sentences

from .common import data_folder, passages, print_table, run_command, sentence_pairs

# Short sentences and greedy decoding, so that 100,000 lines take minutes.
SHORT_CHARACTERS = 10


def main() -> None:
    data = data_folder(__doc__)
    sentences = (sentence.text.strip() for passage in passages(data) for sentence in split_sentences(passage.source))
    short = list(islice((text for text in sentences if 0 < len(text) <= SHORT_CHARACTERS), 100_000))
    runs = [
        ("Short sentences, greedy", short[:10_000], ["--beams", 1]),
        ("Short sentences, greedy", short, ["--beams", 1]),
        ("The dev sentences, default search", [pair.source for pair in sentence_pairs(data, "dev")], []),
    ]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "lines.txt")
        for name, lines, options in runs:
            path.write_text("\n".join(lines), encoding="utf-8")
            _, megabytes = run_command("translate", "-i", path, *options)
            rows.append([name, f"{len(lines):,}", round(megabytes)])
    print_table(["Input", "Lines", "Peak MB"], rows)


if __name__ == "__main__":
    main()
