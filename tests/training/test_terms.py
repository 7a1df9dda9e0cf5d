import json
import random

import pytest
import torch

from hf_ancient.backends.base import Traits
from hf_ancient.models.position_feedback import hide_terms
from hf_ancient.pairs.pair import Pair
from hf_ancient.training.data.cleaning import select_pairs
from hf_ancient.training.data.term_noise import Example, _withhold_one, vary, withhold_terms
from hf_ancient.training.recipes import Recipe
from hf_ancient.translation.translator import Translator
from tests.samples import RecordingBackend, tiny_options

CHAPTER = [
    ("遣宁朔将军王玄谟北伐。", "派遣宁朔将军王玄谟向北讨伐。"),
    ("玄谟围滑台，不克。", "王玄谟包围滑台，没有攻克。"),
]


def test_training_and_translating_give_a_sentence_the_same_terms():
    table = select_pairs([Pair(*pair, document="one") for pair in CHAPTER], Recipe(), True).table
    assert table["terms"].to_pylist() == ["", "王玄谟"] and table["target"][1].as_py() == CHAPTER[1][1]
    backend = RecordingBackend(Traits(["lzh", "zh"], ["zh"], reads_terms=True))
    list(Translator(backend).translate_documents([["".join(ancient for ancient, _ in CHAPTER)]]))
    assert [segment.terms for segment in backend.segments] == [(), ("王玄谟",)]


def test_pairs_of_no_document_lend_each_other_no_names():
    table = select_pairs([Pair(*pair) for pair in CHAPTER], Recipe(), True).table
    assert table["terms"].to_pylist() == ["", ""]


def test_without_its_terms_a_target_loses_the_surnames_and_no_ordinary_word():
    example = Example("玄谟渡河，无功。", "王玄谟渡过黄河，没有成功。", ("王玄谟", "黄河", "成功"))
    assert withhold_terms(example) == Example(example.source, "玄谟渡过黄河，没有成功。")


@pytest.mark.parametrize(
    ("source", "target", "term", "alone"),
    [
        ("禄山反。", "安禄山反叛。", "安禄山", "禄山反叛。"),
        ("无忌不从。", "何无忌不听。", "何无忌", "无忌不听。"),
        ("知训与知诰饮。", "徐知训和徐知诰喝酒。", "徐知训", "知训和知诰喝酒。"),
        ("知训与徐知诰饮。", "徐知训和徐知诰喝酒。", "徐知训", "知训和徐知诰喝酒。"),
    ],
)
def test_no_surname_that_only_a_term_showed_outlasts_it(source, target, term, alone):
    assert withhold_terms(Example(source, target, (term,))).target == alone


def test_a_brother_whose_term_is_kept_keeps_his_surname():
    example = Example("知训与知诰饮。", "徐知训和徐知诰喝酒。", ("徐知训", "徐知诰"))
    assert withhold_terms(example, kept=("徐知诰",))[1:] == ("知训和徐知诰喝酒。", ("徐知诰",))


def test_however_a_pair_is_varied_its_target_follows_its_terms():
    rng, kinds = random.Random(0), set()
    for _ in range(300):
        (source, target, terms), _ = vary(
            [Example(*CHAPTER[1], ("王玄谟",)), Example("丙至", "李丙到", ("李丙",))], True, rng
        )
        names = [term for term in terms if "=" not in term and "玄" in term and term in target]
        assert names or "王" not in target
        for word, rendering in (term.split("=") for term in terms if "=" in term):
            assert word in source and rendering in target
            kinds.add("glossary")
        kinds.update("stranger" for term in terms if "=" not in term and term not in target)
        kinds.add("withheld" if not names else "kept" if names == ["王玄谟"] else "renamed")
    assert kinds == {"glossary", "withheld", "kept", "renamed", "stranger"}


def test_of_two_people_one_sometimes_has_no_term_and_then_no_surname():
    rng, example = random.Random(0), Example("矩降于畅。", "李矩投降刘畅。", ("李矩", "刘畅"))
    varied = {_withhold_one(example, rng)[1:] for _ in range(50)}
    assert varied == {example[1:], ("李矩投降畅。", ("李矩",)), ("矩投降刘畅。", ("刘畅",))}


def test_the_decoders_place_is_traced_in_the_sentence_and_the_renderings_only():
    rows = ["ab|c=de|bc", "plain text"]
    hidden = hide_terms(torch.tensor([list(map(ord, row)) for row in rows]), ord("|"), ord("="), ord("_"))
    assert ["".join(map(chr, row)) for row in hidden.tolist()] == ["____=de_bc", "plain text"]


def test_fine_tuning_turns_terms_on_only_when_asked(command, toy_data, tmp_path):
    def reads_terms(name, *options):
        assert command("train", toy_data, "-o", tmp_path / name, "--max-steps", 1, *options).status == 0
        return bool(json.loads((tmp_path / name / "config.json").read_bytes())["term_token_ids"])

    assert not reads_terms("plain", *tiny_options(terms=False))
    assert not reads_terms("tuned", "--from", tmp_path / "plain")
    assert reads_terms("taught", "--from", tmp_path / "plain", "--set", "terms=true")
    assert reads_terms("again", "--from", tmp_path / "taught")
