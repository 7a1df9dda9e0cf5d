import pytest

from hf_ancient.words.rare_characters import mend_rare_characters


@pytest.mark.parametrize(
    ("ancient", "damaged", "mended"),
    [
        ("丞相万彧曰：“不可。”", "丞相万曰：“不可以。”", "丞相万彧曰：“不可以。”"),
        ("以陈瑀为太守。", "任命陈王禹为太守。", "任命陈瑀为太守。"),
        ("荀顗至。", "荀岂页到了。", "荀顗到了。"),
        ("攻洺州。", "进攻氵名州。", "进攻洺州。"),
        ("段颎破羌。", "段赹打败了羌人。", "段颎打败了羌人。"),
        ("段熲破羌。", "段赹打败了羌人。", "段颎打败了羌人。"),
        ("将军王𠮷至。", "将军王至此。", "将军王𠮷至此。"),
        # Words, rightly translated.
        ("神主祔庙。", "神主迁入太庙。", "神主迁入太庙。"),
        ("国彊民富。", "国强民富了。", "国强民富了。"),
        # No place shows.
        ("彧从之。", "他听从了。", None),
        ("开渠濬河。", "开挖并疏通渠河。", None),
    ],
)
def test_one_pair(ancient, damaged, mended):
    assert mend_rare_characters([(ancient, damaged)]) == [mended]


@pytest.mark.parametrize("form", ["", "责力", "鰑"])
def test_a_chapter_shows_what_a_character_became_where_the_pair_does_not(form):
    chapter = [
        ("遣李勣等击之。", "派李勣等人攻打他。"),
        ("李勣至，大破之。", "李勣至此，大败敌人。"),
        ("勣乃还。", "李勣于是返回。"),
    ]
    damaged = [(ancient, modern.replace("勣", form)) for ancient, modern in chapter]
    assert mend_rare_characters(damaged) == [modern for _, modern in chapter]
