import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hf_ancient
from hf_ancient.backends.base import Traits
from hf_ancient.checking.clauses import weigh_clauses
from hf_ancient.checking.numbers import read_value
from hf_ancient.checking.sentences import check_sentence
from hf_ancient.engine.running import Hypothesis
from hf_ancient.translation.translator import Translator
from tests.samples import ANCIENT, MODERN, PAIRS, RecordingBackend

SOURCE = "李广将兵三千，渡河击匈奴，不克而还。"
SOUND = "李广率领三千士兵，渡过黄河攻打匈奴，没有取胜就回来了。"


def marked(ancient, modern, **options):
    found = check_sentence(ancient, modern, **options)
    return [(each.kind, ancient[slice(*each.ancient_span)], modern[slice(*each.modern_span)]) for each in found]


@pytest.mark.parametrize(
    ("modern", "finding"),
    [
        (SOUND.replace("渡过黄河攻打匈奴，", ""), ("omission", "渡河击匈奴", "")),
        (SOUND.replace("匈奴，", "匈奴，他的母亲在家里织布，"), ("addition", "", "他的母亲在家里织布")),
        (SOUND.replace("李广", "张广"), ("name", "李广", "张广")),
        (SOUND.replace("三千", "五千"), ("number", "三千", "五千")),
        (SOUND.replace("没有", ""), ("negation", "不", "")),
    ],
)
def test_each_fault_is_found_as_its_kind_at_its_place(modern, finding):
    assert marked(SOURCE, modern) == [finding]


@pytest.mark.parametrize(
    ("ancient", "modern", "word", "wrong", "right"),
    [
        ("秦王大说。", "秦王大为{}。", "说", "陈述", "高兴"),
        ("卒于官。", "{}在任上。", "卒", "士兵", "去世"),
        ("王大說。", "王大為{}。", "說", "陳述", "高興"),
    ],
)
def test_a_word_in_another_of_its_senses_is_found(ancient, modern, word, wrong, right):
    assert ("sense", word, wrong) in marked(ancient, modern.format(wrong))
    assert marked(ancient, modern.format(right)) == []


def test_a_word_left_in_its_modern_sense_is_found():
    assert marked("尽虏其妻子而还。", "把他的妻子全部俘虏后返回。") == [("sense", "妻子", "妻子")]
    assert marked("尽虏其妻子而还。", "把他的妻子儿女全部俘虏后返回。") == []


@pytest.mark.parametrize("tens", "二三四五六七八九")
def test_an_age_that_is_made_a_title_is_found(tens):
    ancient = f"帝崩，春秋{tens}十有四。"
    assert marked(ancient, f"皇帝去世，《春秋》有{tens}十四篇。") == [("sense", "春秋", "《春秋》")]
    assert marked(ancient, f"皇帝去世，年龄{tens}十四岁。") == []


def test_a_book_may_be_given_its_title_marks():
    assert marked("春秋三十卷，杜预注。", "《春秋》三十卷，杜预作注。") == []
    assert marked("孔子作春秋。", "孔子写了《春秋》。") == []
    assert marked("公孙弘治春秋不如董仲舒。", "公孙弘研究《春秋》不及董仲舒。") == []


def test_a_clause_weighs_the_same_whatever_is_beside_it_in_the_batch():
    pairs = [
        (SOURCE, SOUND),
        ("。", "没有原文。"),
        ("曰：", "说："),
        ("甲", ""),
        (SOURCE, "李广回来了。"),
        ("𠀀，至", "𠀀到"),
    ]
    alone = [evidence for pair in pairs if (evidence := weigh_clauses([pair]))]
    for side, together in enumerate(weigh_clauses(pairs)):
        assert set(together.pairs) == {0, 2, 4, 5}
        assert together.spans == [span for each in alone for span in each[side].spans]
        assert together.features == pytest.approx(np.concatenate([each[side].features for each in alone]), abs=1e-5)


@pytest.mark.parametrize(
    "pair",
    [
        *PAIRS,
        (SOURCE, SOUND),
        ("李廣將兵三千，渡河擊匈奴，不克而還。", SOUND),
        (SOURCE, SOUND.replace("三千", "3000")),
        ("六月丁未，赐黄金二十两。", "六月二十八日，赏赐黄金二十两。"),
        ("年十有五，得马二匹。", "十五岁时，得到两匹马。"),
        ("射隐伏，无不中效。", "预测隐藏的东西，全都说中并有效。"),
        ("寻卒，民甚哀之。", "不久去世，百姓十分哀痛。"),
        ("淮南王安谋反。", "淮南王刘安谋反。"),
    ],
)
def test_a_sound_translation_passes(pair):
    assert marked(*pair) == []


def test_a_damaged_character_and_a_surname_that_the_chapter_contradicts():
    assert marked("以陈瑀为太守。", "任命陈王禹为太守。") == [("name", "瑀", "王禹")]
    assert marked("玄谟围滑台。", "李玄谟包围滑台。", terms=["王玄谟"]) == [("name", "玄谟", "李玄谟")]
    assert marked("玄谟围滑台。", "王玄谟包围滑台。", terms=["王玄谟"]) == []


def names_found(ancient, modern):
    findings = (finding for record in hf_ancient.check(ancient, modern) for finding in record.findings)
    return [modern[slice(*finding.modern_span)] for finding in findings if finding.kind == "name"]


@pytest.mark.parametrize(
    ("ancient", "modern", "wrong", "right"),
    [
        ("王不许，遂引兵还。", "{}没有答应，于是率军返回。", "永明王", "大王"),
        ("帝大怒，欲诛之。", "{}大怒，想要杀他。", "唐太宗", "皇帝"),
        ("帝大怒，欲誅之。", "{}大怒，想要殺他。", "漢武帝", "皇帝"),
        ("群臣皆贺王。", "群臣都祝贺{}。", "齐王", "大王"),
        ("将军怒，斩其使。", "{}发怒，杀了他的使者。", "韩信", "将军"),
        ("丞相不敢言。", "{}不敢说话。", "诸葛亮", "丞相"),
        ("苏轼，字子瞻。苏子与客泛舟。", "苏轼，字子瞻。{}和客人划船。", "苏秦", "苏轼"),
        ("子曰：“学而时习之。”", "{}说：“学了以后按时温习。”", "孟子", "孔子"),
        ("曾子曰：“吾日三省吾身。”", "{}说：“我每天多次反省自己。”", "孔子", "曾子"),
        ("颍川人也。", "是{}川人。", "颖", "颍"),
        ("以童贯为熙河兰湟路经略使。", "任命童贯为熙河兰{}路经略使。", "惶", "湟"),
    ],
)
def test_a_name_that_the_original_lacks_is_found(ancient, modern, wrong, right):
    assert names_found(ancient, modern.format(wrong)) == [wrong]
    assert names_found(ancient, modern.format(right)) == []


def test_anyone_named_earlier_may_be_supplied_but_nobody_named_later():
    named, filler, bare = (
        ("太宗召李靖。", "太宗召见李靖。"),
        ("是岁大旱，民多饥死。" * 30, "这一年大旱，百姓很多饿死。" * 30),
        ("帝问之，不敢对。", "太宗问他，李靖不敢回答。"),
    )
    assert names_found(*map("".join, zip(named, filler, bare, strict=True))) == []
    assert names_found(*map("".join, zip(bare, filler, named, strict=True))) == ["太宗", "李靖"]


@pytest.mark.parametrize(("earlier", "is_flagged"), [("", True), ("太宗至。" + "大雨。" * 20, False)])
def test_a_stranger_from_any_backend_is_flagged(monkeypatch, earlier, is_flagged):
    backend = RecordingBackend(Traits(("lzh", "zh"), ("zh",)))
    monkeypatch.setattr(backend, "translate", lambda segments, job: [Hypothesis("太宗大怒。") for _ in segments])
    (sentences,) = Translator(backend).translate_documents([[earlier + "帝大怒。太宗还。"]])
    assert ("name" in sentences[-2].flags) == is_flagged


def test_to_ancient_what_is_left_out_is_an_omission():
    assert [kind for kind, *_ in marked(SOURCE.replace("渡河击匈奴，", ""), SOUND, to_ancient=True)] == ["omission"]


@pytest.mark.parametrize(
    ("numeral", "value"),
    [
        ("十有五", 15),
        ("廿三", 23),
        ("百二十", 120),
        ("一千零五", 1005),
        ("三十余万", 300_000),
        ("3,000", 3000),
        ("二三", "二三"),
    ],
)
def test_numerals(numeral, value):
    assert read_value(numeral) == value


TEXT = st.lists(st.sampled_from([*SOURCE, *SOUND, *"“”（）\n 0१²𠮷〇两亿", "丁未", "司马"]), max_size=25).map("".join)


@given(TEXT, TEXT)
def test_spans_lie_inside_any_texts(ancient, modern):
    for finding in check_sentence(ancient, modern, ["司马广"]):
        assert 0 <= finding.ancient_span[0] <= finding.ancient_span[1] <= len(ancient)
        assert 0 <= finding.modern_span[0] <= finding.modern_span[1] <= len(modern)


def test_a_whole_text_has_a_record_for_each_bead_with_spans_into_it():
    modern = MODERN.replace("九百", "八百").replace(PAIRS[5][1], "")
    records = hf_ancient.check(ANCIENT, modern)
    assert "".join(record.ancient for record in records) == ANCIENT
    number, omission = (finding for record in records for finding in record.findings)
    assert [record.flags for record in records if record.flags] == [("number",), ("omission",)]
    assert (modern[slice(*number.modern_span)], ANCIENT[slice(*omission.ancient_span)]) == ("八百", PAIRS[5][0])


def test_the_command_writes_for_people_for_programs_and_a_page(command, tmp_path):
    files = tmp_path / "ancient.txt", tmp_path / "modern.txt"
    files[0].write_text(f"{ANCIENT}\n{SOURCE}", encoding="utf-8")
    files[1].write_text(f"{MODERN}\n\n{SOUND.replace('三千', '五千<b>')}", encoding="utf-8")
    text = command("check", *files).out
    assert (
        "number (ancient line 2, modern line 3)" in text
        and "兵⟦三千⟧" in text
        and text.endswith("1 of 9 passages to look at\n")
    )
    assert json.loads(command("check", *files, "--format", "jsonl").out.splitlines()[-1])["flags"] == ["number"]
    command("check", *files, "-o", tmp_path / "page.html")
    assert '<mark class="finding">五千</mark>&lt;b&gt;' in (tmp_path / "page.html").read_text("utf-8")
    assert command("check", *files, "-o", files[1]).failed_with("input")
    assert command("check", *files, "-o", tmp_path / "page.pdf").failed_with(".html")


def translated(source, hypothesis):
    translator = Translator(RecordingBackend(Traits(["lzh", "zh"], ["zh"]), {source: hypothesis}))
    ((sentence,),) = translator.translate_documents([[source]])
    return sentence


def test_a_candidate_that_passes_is_taken_and_without_one_the_best_is_flagged():
    wrong, worse = Hypothesis(SOUND.replace("三千", "五千")), Hypothesis(SOUND.replace("没有", ""))
    chosen = translated(SOURCE, wrong._replace(others=(worse, Hypothesis(SOUND))))
    assert (chosen.translation, chosen.flags) == (SOUND, ())
    flagged = translated(SOURCE, wrong._replace(others=(worse,)))
    assert flagged.flags == ("number", "doubtful")
    assert flagged.translation[slice(*flagged.findings[0].modern_span)] == "五千"


def test_doubt_comes_from_surprise_or_from_a_source_left_as_it_was():
    assert translated(SOURCE, Hypothesis(SOUND, surprises=(0.1,) * 28)).flags == ()
    assert translated(SOURCE, Hypothesis(SOUND, surprises=(1.5,) * 28)).flags == ("doubtful",)
    poem = "风急天高猿啸哀，渚清沙白鸟飞回。"
    assert "doubtful" in translated(poem, Hypothesis(poem, surprises=(0.01,) * 17)).flags


def test_plain_translate_ends_by_saying_how_many_to_check(command):
    result = command("translate", "帝从之。\n故兵闻拙速，未睹巧之久也。", "--no-classics")
    assert result.err.splitlines()[-1] == "1 of 2 sentences to check; --format side-by-side shows which and why"


@pytest.mark.parametrize(
    ("earlier", "found"),
    [("章、和之间，天下无事。", []), ("章、句既明，乃命羲、和。", ["和帝"])],
    ids=["listed", "apart"],
)
def test_a_ruler_may_come_from_a_list_far_back_but_not_from_two(earlier, found):
    ancient, modern = "是岁大旱，民多饥死。" * 8, "这一年大旱，百姓很多饿死。" * 8
    assert names_found(earlier + ancient + "帝大怒。", earlier + modern + "和帝大怒。") == found
