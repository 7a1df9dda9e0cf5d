import json
import random

import pytest

from hf_ancient.training.data.sense_terms import given_hints, rendered_words, taught_hints
from hf_ancient.training.data.term_noise import Example, _with_entry
from tests.samples import tiny_options


def test_a_hard_word_gets_the_sense_that_it_has_in_the_sentence():
    assert given_hints("仲淹二岁而孤。", ()) == ("孤=~幼年丧父",)
    assert given_hints("春秋六十有三。", ()) == ("春秋=~年龄",)


@pytest.mark.parametrize(
    ("source", "terms"),
    [("是岁，王卒。", ()), ("以弘为将。", ()), ("仲淹二岁而孤。", ("孤=成了孤儿",)), ("春秋六十有三。", ("李春秋",))],
)
def test_no_hint_is_given_for_a_common_sense_a_word_of_the_glossary_or_a_name(source, terms):
    assert given_hints(source, terms) == ()


def test_a_hint_that_the_translation_follows_is_always_taught_and_another_only_sometimes():
    def taught(target):
        rng = random.Random(0)
        return {taught_hints("春秋六十有三。", target, (), rng) for _ in range(30)}

    assert taught("年龄六十三岁。") == {("春秋=~年龄",)}
    assert taught("活了六十三岁。") == {("春秋=~年龄",), ()}


def test_a_glossary_entry_replaces_the_whole_modern_word_at_every_use():
    example = Example("色不异空，空不异色。", "颜色不异于空，空不异于颜色。")
    (found,) = (each for each in rendered_words(*example[:2]) if each.word == "色")
    rng = random.Random(0)
    for _ in range(20):
        _, target, (term,) = _with_entry(example, found, ["物质"], rng)
        assert target == example.target.replace("颜色", term.removeprefix("色="))


def test_a_model_reads_senses_only_if_it_was_taught_to_and_fine_tuning_keeps_that(command, toy_data, tmp_path):
    def reads_senses(name, *options):
        assert command("train", toy_data, "-o", tmp_path / name, "--max-steps", 1, *options).status == 0
        return json.loads((tmp_path / name / "config.json").read_bytes())["reads_senses"]

    assert not reads_senses("plain", *tiny_options())
    assert reads_senses("taught", "--from", tmp_path / "plain", "--set", "sense_share=0.5")
    assert reads_senses("again", "--from", tmp_path / "taught")
