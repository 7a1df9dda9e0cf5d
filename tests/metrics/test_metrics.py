import json

import evaluate
import pytest
import sacrebleu

from hf_ancient import metrics
from hf_ancient.metrics.character import sentence_score
from hf_ancient.metrics.comparison import compare
from hf_ancient.pairs.pair import Pair
from tests.samples import PAIRS, ROOT, write_pairs, write_records

SOURCES, REFERENCES = (list(side) for side in zip(*PAIRS, strict=True))
COPY_BLEU = sacrebleu.corpus_bleu(SOURCES, [REFERENCES], tokenize="zh").score


@pytest.mark.parametrize(("name", "perfect"), [("bleu", 100), ("chrf", 100), ("ter", 0), ("character", 0)])
def test_modules_load_by_path_offline(name, perfect):
    module = evaluate.load(str(ROOT / f"hf_ancient/metrics/{name}.py"))
    assert module.compute(predictions=REFERENCES, references=REFERENCES)["score"] == pytest.approx(perfect)


def test_bleu_tokenises_chinese_as_chinese():
    result = metrics.Bleu().compute(predictions=SOURCES, references=REFERENCES)
    assert result["score"] == pytest.approx(COPY_BLEU) and "tok:zh" in result["signature"]


@pytest.mark.parametrize(
    ("prediction", "reference", "score"),
    [
        ("the cat", "the cut", 1 / 7),
        ("sat the cat", "the cat sat", 3 / 11),
        ("a", "something else", 1),
        ("", "a", 1),
    ],
)
def test_character(prediction, reference, score):
    assert sentence_score(prediction, reference) == pytest.approx(score)


def test_finer_pairs_count_only_when_tiled():
    gold = [[[[0, 1], [0, 1]], [[2], [2]], [[3], []]]]
    predicted = [[[[0], [0]], [[1], [1]], [[2, 3], [2]]]]
    module = metrics.AlignmentF1()
    assert module.compute(predictions=predicted, references=gold) == {"precision": 50, "recall": 50, "f1": 50}
    assert module.compute(predictions=predicted, references=gold, tiled=False)["f1"] == 0


def test_the_command_compares_systems_by_book(command, tmp_path):
    records = [
        {"chapter": f"{'甲乙'[at % 2]}/{at}", "ancient": old, "modern": new} for at, (old, new) in enumerate(PAIRS)
    ]
    data = write_records(tmp_path / "test.jsonl", records)
    for name, lines in (("bad", SOURCES), ("good", REFERENCES)):
        (tmp_path / name).write_text("\r\n".join(lines) + "\r\n\r\n", encoding="utf-8")
    arguments = [
        "evaluate",
        data,
        "--hypotheses",
        tmp_path / "bad",
        "--hypotheses",
        tmp_path / "good",
        "--by",
        "book",
    ]
    report = json.loads(command(*arguments, "--json").out)
    bad, good = report["systems"]
    assert bad["bleu"] == report["copy"]["bleu"] == pytest.approx(COPY_BLEU, abs=1e-3)
    assert good["bleu_by_group"] == {"甲": 100, "乙": 100} and good["p_value"] < 0.01
    assert all(part in command(*arguments).out for part in ("tok:zh", "copying the source", f"{COPY_BLEU:.2f}"))
    assert json.loads(command(*arguments, "--json", "--to", "ancient").out)["systems"][0]["bleu"] == 100


def test_the_command_refuses_a_file_of_another_length(command, tmp_path):
    (tmp_path / "out.txt").write_text("one\n")
    result = command("evaluate", write_pairs(tmp_path / "test.jsonl", PAIRS), "--hypotheses", tmp_path / "out.txt")
    assert result.failed_with("out.txt", "1 line for 8 pairs")


def test_a_model_names_the_fields_of_its_own_languages(command, finnish_model, tmp_path):
    data = write_pairs(tmp_path / "test.jsonl", [("Hyvää yötä.", "Good night.")], ("fi", "en"))
    report = json.loads(command("evaluate", data, "--model", finnish_model, "--json").out)
    assert (report["systems"][0]["chrf"], report["systems"][0]["character"]) == (100, 0)
    assert "tok:13a" in report["signatures"]["bleu"]


@pytest.mark.parametrize(("metric", "best"), [("Bleu", 100), ("Chrf", 100), ("Ter", 0), ("CharacTer", 0)])
def test_a_prediction_may_have_several_references(metric, best):
    predictions = ["the king has come at last", "it rained for three days"]
    references = [["a king came", predictions[0]], [predictions[1]]]
    assert getattr(metrics, metric)().compute(predictions=predictions, references=references)["score"] == pytest.approx(
        best
    )


def test_a_system_is_not_significantly_different_from_itself():
    pairs = [Pair(*pair) for pair in PAIRS]
    outputs = [pair.target[2:] for pair in pairs]
    assert compare(pairs, [("one", outputs), ("other", outputs)])["systems"][1]["p_value"] == 1
