"""What the shipped model gains on one book from fine-tuning on it, by `train --from` and by a stock trainer."""

import argparse
import random
from pathlib import Path

from datasets import Dataset
from transformers import DataCollatorForSeq2Seq, Seq2SeqTrainer, Seq2SeqTrainingArguments

from hf_ancient import align, translate
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.metrics.comparison import compare
from hf_ancient.pairs.pair import Pair
from hf_ancient.training.recipes import Recipe

from .common import argument_parser, passages, print_table, sentence_pairs
from .runs import trained, write_pairs

PAIRS = 5000


def own_pairs(data: Path, book: str) -> list[Pair]:
    """Pairs from the book's training chapters, without any sentence that is held out."""
    held_out = {side for split in ("dev", "test") for pair in sentence_pairs(data, split) for side in pair[:2]}
    pairs = [
        Pair(bead.ancient.strip(), bead.modern.strip())
        for passage in passages(data)
        if passage.document.startswith(f"{book}/")
        for bead in align(passage.source, passage.target)
        if bead.ancient and bead.modern and (bead.confidence or 0) >= Recipe.min_confidence
    ]
    pairs = [pair for pair in pairs if held_out.isdisjoint(pair[:2]) and len(pair.target) <= Recipe.max_characters]
    return random.Random(0).sample(pairs, min(PAIRS, len(pairs)))


def towards(to: str, pairs: list[Pair]) -> list[Pair]:
    return pairs if to == "zh" else [Pair(pair.target, pair.source) for pair in pairs]


def stock_tuned(pairs: list[Pair], to: str, folder: Path) -> Path:
    """As the manual does it."""
    if not (folder / "tokenizer.json").exists():
        model, tokenizer = load_checkpoint(None)
        model.set_direction(to)
        rows = Dataset.from_list([dict(tokenizer(pair.source, text_target=pair.target)) for pair in pairs])
        arguments = Seq2SeqTrainingArguments(str(folder), learning_rate=1e-4, num_train_epochs=1, save_strategy="no")
        collator = DataCollatorForSeq2Seq(tokenizer, model)
        trainer = Seq2SeqTrainer(model, arguments, collator, rows, processing_class=tokenizer)
        trainer.train()
        trainer.save_model()
    return folder


def gains(arguments: argparse.Namespace, to: str, pairs: list[Pair], test: list[Pair]) -> list[list[object]]:
    run, minutes = f"{arguments.book}-{to}", arguments.core_minutes
    options = [write_pairs(arguments.work / f"{arguments.book}.jsonl", pairs), "--from", "default", "--to", to]
    models = {
        "The shipped model": None,
        "`train --from`": trained(arguments.work / f"{run}-{minutes:g}min", [*options, "--minutes", minutes]),
        "Stock `Seq2SeqTrainer`, one epoch": stock_tuned(towards(to, pairs), to, arguments.work / f"{run}-stock"),
    }
    test = towards(to, test)
    sources = [pair.source for pair in test]
    report = compare(
        test, [(name, translate(sources, to=to, model=at, dates="keep", classics=False)) for name, at in models.items()]
    )
    return [[row["name"], row["bleu"], str(row.get("p_value", ""))] for row in (*report["systems"], report["copy"])]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--work", type=Path, default=Path("experiments"), help="where the runs are kept")
    parser.add_argument("--core-minutes", type=float, default=5, help="the budget of `train --from`")
    parser.add_argument("--book", default="太平广记")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--to", nargs="+", choices=("zh", "lzh"), default=("zh", "lzh"))
    arguments = parser.parse_args()
    book = arguments.book
    test = [pair for pair in sentence_pairs(arguments.data, arguments.split) if pair.document.startswith(f"{book}/")]
    if not test:
        parser.error(f"the {arguments.split} pairs have nothing from {book}; choose another --book")
    pairs = own_pairs(arguments.data, book)
    for to in arguments.to:
        title = f"{book} to {to}: {len(pairs):,} pairs to learn from, {len(test)} to score"
        print_table([title, "BLEU", "p, against the shipped model"], gains(arguments, to, pairs, test))


if __name__ == "__main__":
    main()
