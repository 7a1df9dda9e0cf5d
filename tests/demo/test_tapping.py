import pytest
from lxml import html

from hf_ancient.backends.attention import attention
from hf_ancient.demo.dictionary import Question, answer
from hf_ancient.translation.api import load_translator


def likely(**question):
    span, view = answer(Question(**question), None)
    return span, [each.text_content() for each in html.fromstring(view).find_class("here")]


@pytest.mark.parametrize(
    ("text", "at", "sense"),
    [("仲淹二岁而孤。", 5, "father"), ("孤之有孔明，猶魚之有水也。", 0, "I (of"), ("輟耕之壟上，悵恨久之。", 2, "go")],
)
def test_a_tapped_word_has_its_sense_there_first(text, at, sense):
    span, senses = likely(text=text, at=at)
    assert span == (at, at + 1) and sense in senses[0]


def test_the_entry_agrees_with_the_note():
    assert "orphan" in likely(text="仲淹二岁而孤。", at=5, noted=(5, 6), note="孤兒")[1][0]


@pytest.mark.parametrize("at", [-1, 2, 9])
def test_a_tap_on_no_word_finds_nothing(at):
    assert likely(text="王至。", at=at) == (None, [])


@pytest.mark.parametrize("text", ["黄发垂髫", "黃髮垂髫𠮷A"])
def test_attention_is_labelled_with_the_users_characters(text):
    found = attention(load_translator(None).backend, text, text + "。", "zh")
    assert (found.source, found.output) == (list(text), [*text, "。"])
    assert all(len(row) == len(text) and sum(row) <= 1.001 for row in found.weights)
