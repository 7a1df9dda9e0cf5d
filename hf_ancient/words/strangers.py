"""People whom a translation names and its original doesn't."""

import re
from collections.abc import Iterator

from .modern_words import is_known_name, opens_with_function_word, word_starts
from .surnames import COMMON, COMPOUND, ONLY_SURNAMES

STATES = "齐秦楚晋魏赵吴宋鲁燕韩卫郑越陈蔡蜀汉唐隋梁周辽金夏"
_DYNASTY = f"(?:[西东北南前后]?[{STATES}元明]朝?)"
_POSTHUMOUS = "文武宣桓襄穆庄昭灵惠哀悼厉献僖顷景懿怀幽"
RULER = re.compile(
    f"(?P<dynasty>{_DYNASTY})?(?P<title>"
    "[太高世成肃代德宪穆敬文武宣懿僖昭玄中睿真仁英神哲徽钦孝光宁理度熙章景圣兴道庄明顺]宗(?![庙室族亲旨])"
    "|[太高世成显肃]祖(?![父母])|始皇|后主"
    f"|(?:神武|光武|宣武|道武|太武|文成|文宣|武成|献文|简文|明元|孝[文武明庄静昭]|[{_POSTHUMOUS}明元成平章和安顺炀末废恭闵愍静隐出])皇?帝(?![王位业国])"
    f"|(?(dynasty)[{_POSTHUMOUS}平成定康孝简共威]{{1,2}}|[{_POSTHUMOUS}])[王公侯](?![主子室朝位孙])"
    ")(?:皇帝|帝)?"
)
_SURNAME = re.compile("|".join([*COMPOUND, f"[{COMMON}]"]))
# How the classics speak of those whom every translator names.
_CONVENTIONS = {"孔子": "[孔丘]|仲尼|夫子|(?<!\\w)子", "孟子": "[孟轲]", "老子": "[老聃]", "庄子": "庄"}
_NO_GIVEN_NAMES = "国军人朝家氏姓树州"
# A title with a fief or a name before it, and the heading of a biography, as web pages print it.
_NAMED_TITLE = re.compile(r"(?<!\w)(?![大国君先这那])(\w{1,3}?)([王公侯])")
_HEADING = re.compile(r"^\W*?(\w{2,4})传[，（(：]")


def names_ruler(ancient: str, ruler: re.Match[str]) -> bool:
    """汉武, 孝武, 武皇 and 文、武 are all 武帝, and 汉祖 is 高祖."""
    title = ruler["title"].replace("皇帝", "帝")
    if title in ancient.replace("皇帝", "帝"):
        return True
    if title[-1] in "宗祖主":
        return title == "高祖" and bool(re.search(f"高帝|高皇|[{STATES}][高祖]", ancient))
    name = title[:-1]
    return (
        name in ancient
        if len(name) > 1
        else bool(re.search(f"[{STATES}孝、]{name}|{name}[、皇{_POSTHUMOUS}]", ancient))
    )


def strangers(known: str, modern: str) -> list[str]:
    """The start of each such name. `known` is the folded original, with its terms and the text before it."""
    found = [*_rulers(known, modern), *_people(known, modern)]
    found += [name for name, forms in _CONVENTIONS.items() if name in modern and not re.search(forms, known)]
    heading = _HEADING.match(modern)
    if heading and "传" not in known and known.count(heading[1]) < modern.count(heading[1]) + ("◆" in modern):
        found.append(heading[0][:-1])
    return list(dict.fromkeys(found))


def _rulers(known: str, modern: str) -> Iterator[str]:
    for ruler in RULER.finditer(modern):
        # 知道武帝 has no 道武帝.
        if not names_ruler(known, ruler) and ruler.start() in word_starts(modern):
            yield ruler["title"][:2]
    for named in _NAMED_TITLE.finditer(modern):
        is_bare = re.search(f"(?<!\\w){named[2]}", known) and set(named[1]).isdisjoint(known)
        if is_bare and not opens_with_function_word(named[0]):
            yield named[0][:2]


def _people(known: str, modern: str) -> Iterator[str]:
    """jieba takes many words for names, so the surname must be no word, or be all that the original has: 苏子, 曹公."""
    for surname in _SURNAME.finditer(modern):
        following = modern[surname.end() : surname.end() + 1]
        is_bare = surname[0] in ONLY_SURNAMES or re.search(f"{surname[0]}[子公生氏君]", known)
        if is_bare and following not in known + _NO_GIVEN_NAMES:
            word = word_starts(modern).get(surname.start(), "")
            if word[len(surname[0]) :] and word not in _CONVENTIONS and is_known_name(word):
                yield word[: len(surname[0]) + 1]
