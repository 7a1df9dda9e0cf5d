"""Taking out of a translation what its translator knew only from other sentences.

A model sees one sentence. Trained on such additions, it learns to make up an emperor, an era or a month.
"""

import re

from ..text.sexagenary import GANZHI

_NUMERAL = "[元一二三四五六七八九十]{1,3}"
_EMPEROR = re.compile(
    "(?:[西东北南后]?[汉唐宋魏晋隋梁陈齐周辽金元明])?"
    "([太高世成肃代德宪穆敬文武宣懿僖昭玄中睿真仁英神哲徽钦孝光宁理度熙章景圣兴道庄]宗(?![庙室族亲])|[太高世成显]祖(?![父母])"
    "|(?:神武|光武|宣武|道武|太武|文成|献文|简文|孝[文武明庄静]|[文武明景宣元成哀平章和安顺桓灵献惠怀炀昭])皇?帝)(?:皇帝)?"
)
_UNNAMED_RULER = re.compile("(?:^|[，。；：])(?:时|初)?(上|帝|诏|车驾)")
_OPENING_YEAR = re.compile(f"{_NUMERAL}年")
_OPENING_MONTH = re.compile("[春夏秋冬]?季?，?闰?(?:正|十[一二]?|[一二三四五六七八九])月，?")


def ground(ancient: str, modern: str) -> str:
    if ruler := _UNNAMED_RULER.search(ancient):
        plain = "皇上" if ruler[1] == "上" else "皇帝"
        added = [name for name in _EMPEROR.findall(modern) if name.replace("皇", "")[-2] not in ancient]
        if added:
            modern = _EMPEROR.sub(lambda name: plain if name[1] == added[0] else name[0], modern)
    if year := _OPENING_YEAR.match(ancient):
        modern = re.sub(f"^[^，。第到过在了是经，一二三四五六七八九十]{{2,5}}(?={year[0]})", "", modern)
    month = _OPENING_MONTH.match(modern)
    if month and "月" not in ancient and GANZHI.match(ancient):
        modern = modern[month.end() :]
    return modern
