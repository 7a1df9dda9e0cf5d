import pytest

from hf_ancient.words.names import NameTracker


def names_for_the_last(*sentences):
    tracker = NameTracker()
    return [list(tracker.read(sentence)) for sentence in sentences][-1]


@pytest.mark.parametrize(
    ("sentences", "names"),
    [
        (["张巡与许远守睢阳。", "城陷，巡被害，远被执。"], {"张巡", "许远"}),
        (["遣宁朔将军王玄谟北伐。", *["大雨。"] * 40, "玄谟围滑台。"], {"王玄谟"}),
        (["丞相諸葛亮出祁山。", "亮糧盡退軍。"], {"諸葛亮"}),
    ],
)
def test_a_given_name_brings_up_the_full_one_as_it_was_written(sentences, names):
    assert set(names_for_the_last(*sentences)[: len(names)]) == names


@pytest.mark.parametrize("least", [-8.005, -3.005, 0.005])
def test_the_candidates_passed_over_are_just_those_below_the_least_odds(least):
    tracker, sentence = NameTracker(), "城陷，巡被害，远被执，玄谟巡边而远之。"
    for earlier in ("张巡与许远守睢阳。", "遣宁朔将军王玄谟、李远北伐。", "大雨。"):
        tracker.remember(earlier)
    likely = [each for each in tracker.candidates(sentence) if tracker.odds(each.features) >= least]
    assert likely
    assert list(tracker.candidates(sentence, least)) == likely


def test_only_earlier_sentences_count():
    assert names_for_the_last("玄谟围滑台。") == []
    assert "王玄谟" not in names_for_the_last("遣王玄谟北伐。", "王玄谟至，玄谟围滑台。")


def test_a_master_is_no_full_name_of_the_master():
    tracker = NameTracker()
    tracker.read("曾子曰：“吾日三省吾身。”")
    assert tracker.read("子曰：“知之者不如好之者。”") == {}
