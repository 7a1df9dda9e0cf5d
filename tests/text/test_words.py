import pytest

from hf_ancient.text.truecasing import Truecaser, detokenise, recase, tokenise


def test_marks_and_clitics_become_tokens():
    assert tokenise("Tom’s dog doesn't bark, really.") == [
        "Tom",
        "'s",
        "dog",
        "does",
        "n't",
        "bark",
        ",",
        "really",
        ".",
    ]


@pytest.mark.parametrize(
    "text",
    [
        'He said: "It costs $3.50 (or 5%), doesn\'t it?"',
        "EU:n tuki alkaa kello 12:30.",
        "Groups vow an 'era of disobedience' today.",
        "",
    ],
)
def test_detokenising_gives_the_text_back(text):
    assert detokenise(tokenise(text)) == text


def test_finnish_quotes_come_back_straight_and_in_place():
    assert detokenise(tokenise("Se on ”katastrofi”, hän sanoo.")) == 'Se on "katastrofi", hän sanoo.'


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Tom left.", "Tom"),
        ("I left.", "I"),
        ("The end.", "the"),
        ("Unseen words.", "unseen"),
        ("NATO met.", "NATO"),
        ("(Where now?)", "where"),
        ("Run!", "run"),
    ],
)
def test_only_names_keep_their_capital(text, first):
    seen = ["Where is Tom?", "Then I saw the cat in The Hague with the dog.", 'He said: "Run." Run away.']
    assert first in Truecaser.learn(map(tokenise, seen))(tokenise(text))


def test_the_output_starts_as_the_source_does():
    assert recase('"good night," he said.', "Hyvää yötä.") == '"Good night," he said.'
    assert recase("and so on.", "ja niin edelleen.") == "and so on."
    assert recase("3 cats.", "Kolme kissaa.") == "3 cats."
