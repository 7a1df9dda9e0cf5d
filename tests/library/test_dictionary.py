from collections import Counter

import pytest

from hf_ancient.words.headwords import FOLDER, headwords, senses_of
from hf_ancient.words.senses import parse_sense, sense_lines
from tools.check_dictionary import faults

FILES = {path.name: path.read_text(encoding="utf-8").splitlines() for path in sorted(FOLDER.glob("*.txt"))}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_well_formed(name):
    assert list(faults(FILES[name])) == []


def test_no_word_is_in_two_files():
    words = Counter(word for lines in FILES.values() for word in {line.split("|")[0] for line in sense_lines(lines)})
    assert [word for word, count in words.items() if count > 1] == []


def test_every_line_can_be_looked_up():
    written = [parse_sense(line) for lines in FILES.values() for line in sense_lines(lines)]
    assert [sense for word in headwords() for sense in senses_of(word)] == written
    assert senses_of("电脑") == ()
