import random
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from hf_ancient.models.tokenization import build_tokenizer
from hf_ancient.pairs.pair import Pair
from hf_ancient.text.script import STAND_INS
from hf_ancient.training.data.batching import BatchStream, LengthBuckets, TranslationTask, weighted_rows
from hf_ancient.training.data.cleaning import select_pairs
from hf_ancient.training.data.noise import add_noise
from hf_ancient.training.recipes import Recipe
from tests.samples import ANCIENT, MODERN, PAIRS


@pytest.mark.parametrize(
    ("pair", "reason"),
    [
        (Pair(*PAIRS[0], confidence=0.6), "doubtful"),
        (Pair(PAIRS[3][0], PAIRS[3][0]), "repeats"),
        (Pair(PAIRS[3][0], "秦二世元年七月。"), "cut short"),
        (Pair("王至。", MODERN), "too long"),
        (Pair("𠮷至。", "他到了。"), "rare character"),
        (Pair("王至。", "大王到了楚国。"), "adds a place"),
        (Pair("王至。", "大王氵此到了。"), "garbled"),
        (Pair("乙未，大雨。", "这天下了大雨。"), "干支"),
        (Pair(ANCIENT * 3, MODERN * 3), "over 256"),
    ],
)
def test_bad_pairs_are_left_out_and_counted(pair, reason):
    data = select_pairs([pair, Pair("六月辛卯，王薨。", "六月十二日，王去世.")], Recipe(), classical=True)
    assert data.table.select([0, 1]).to_pylist() == [{"source": "六月辛卯，王薨。", "target": "六月辛卯，王去世。"}]
    assert [count for name, count in data.dropped.items() if reason in name] == [1]


def test_cleaning_can_be_turned_off():
    assert len(select_pairs([Pair(ANCIENT, ANCIENT)], Recipe(clean=False), classical=True).table) == 1


def test_other_languages_get_no_chinese_handling():
    data = select_pairs([Pair('"Hyvää yötä, rakas!"', "Night!")], Recipe(), classical=False)
    assert data.table.select([0, 1]).to_pylist() == [{"source": '"Hyvää yötä, rakas!"', "target": "Night!"}]


def test_verse_is_not_dropped_for_being_long():
    pair = Pair("空山不见人。", "幽静空旷的山谷里面，怎么也看不见一个来来往往的人的影子。")
    assert [len(select_pairs([p], Recipe(), True).table) for p in (pair, pair._replace(genre="verse"))] == [0, 1]


def test_noise_plants_the_same_text_on_both_sides():
    rng = random.Random(0)
    noisy = [pair for _ in range(300) for pair in add_noise(PAIRS, rng)]
    planted = [tuple(set(side) - set(ANCIENT + MODERN) for side in pair) for pair in noisy]
    assert all(source == target for source, target in planted)
    assert any(source & set(STAND_INS) for source, _ in planted)
    assert any("。" not in source for source, _ in noisy)


@pytest.mark.parametrize("recipe", [Recipe(batch_tokens=300), replace(Recipe(), batch_pairs=64)])
def test_each_epoch_has_every_row_once_in_a_new_order(recipe):
    buckets = LengthBuckets(list(np.random.default_rng(0).integers(1, 90, (2, 1000))), recipe, [0])
    first, second = (
        np.concatenate([buckets.rows(epoch * len(buckets) + at) for at in range(len(buckets))]) for epoch in (0, 1)
    )
    assert sorted(first) == sorted(second) == list(range(1000))
    assert list(first) != list(second)


@pytest.mark.parametrize(("asked", "given"), [(7, 7), (1000, 20)])
def test_short_pairs_come_first_for_two_passes_at_most_and_then_all_do(asked, given):
    lengths = np.repeat([5, 50], 500)
    buckets = LengthBuckets([lengths], Recipe(batch_pairs=50, short_first=asked), [0])
    batches = [buckets.rows(index) for index in range(given + len(buckets))]
    assert set(lengths[np.concatenate(batches[:given])]) == {5}
    assert sorted(np.concatenate(batches[given:])) == list(range(1000))


def test_tasks_take_turns_by_their_shares_and_skip_no_batch():
    shares = {(lambda index, _: ("often", index)): 0.75, (lambda index, _: ("seldom", index)): 0.25}
    stream = BatchStream(shares, 0, 0, 400)
    seldom = [index for name, index in map(stream.__getitem__, range(400)) if name == "seldom"]
    assert seldom == list(range(len(seldom)))
    assert len(seldom) == pytest.approx(100, abs=4)


def test_terse_translations_are_learnt_under_a_spare_start_token():
    tokenizer = build_tokenizer(list("王至大到了。"), ["lzh", "zh"])
    targets = ["王到。", "大王到了了了。"] * 200
    sides = pa.table({"source": ["王至。"] * 400, "target": targets, "terms": [""] * 400, "genre": ["verse"] * 400})

    def share_with_the_real_start(terse_below, target_length, **by_genre):
        recipe = Recipe(batch_pairs=400, noise=False, terse_below=terse_below, terse_by_genre=by_genre)
        task = TranslationTask(sides, 3, tokenizer, recipe, 0)
        batch = task(0, random.Random(0))
        rows = (batch["labels"] >= 0).sum(1) == target_length + 1
        return (batch["decoder_input_ids"][rows, 0] == 3).float().mean().item()

    assert share_with_the_real_start(1.4, 3) == pytest.approx(0.065, abs=0.04)
    assert share_with_the_real_start(1.4, 7) > 0.98
    assert share_with_the_real_start(0.0, 3) == 1
    assert share_with_the_real_start(1.4, 7, verse=7 / 3) == pytest.approx(0.5, abs=0.1)
    assert share_with_the_real_start(1.4, 7, tales=7 / 3) > 0.98


def test_a_genre_comes_up_as_often_as_its_weight_says():
    rows = weighted_rows(pa.chunked_array([["verse", "tales", "history"] * 1000]), {"verse": 3, "tales": 1.5}, 0)
    assert np.bincount(rows % 3).tolist() == [3000, pytest.approx(1500, abs=50), 1000]
