import pytest

from hf_ancient.translation.sentence import plain_pieces


@pytest.mark.parametrize(
    "sentences",
    [
        ["Kiitos.", "Hyvää yötä!", "Onko Tom nuori?", "Älä mene."],
        ['Hän sanoi: "Tule."', '"Miksi?" kysyi Tom.'],
        ["Hän asuu esim. Helsingissä 5. Linjalla."],
        ["Mr. Smith and Mrs. Jones met J. R. Brown."],
    ],
)
def test_a_small_model_gets_a_line_one_sentence_at_a_time(sentences):
    line = " " + "  ".join(sentences)
    pieces = plain_pieces(line, 1)
    assert [piece.masked for piece in pieces] == sentences
    assert "".join(piece.before + piece.masked + piece.after for piece in pieces) == line
