"""People whom a translation names and its original doesn't."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..text.terms import RENDERED_AS, TERM_END
from .headwords import senses_naming
from .lexicon import find_word
from .modern_words import is_one_word, opens_with_function_word, people_in, word_starts
from .names import likely_names, name_odds
from .said import Said
from .senses import Sense
from .surnames import COMMON, ONLY_SURNAMES, SURNAME
from .uses import words_in

STATES = "齐秦楚晋魏赵吴宋鲁燕韩卫郑越陈蔡蜀汉唐隋梁周辽金夏"
_DYNASTY = f"(?:[西东北南前后]?[{STATES}元明]朝?)"
_POSTHUMOUS = "文武宣桓襄穆庄昭灵惠哀悼厉献僖顷景懿怀幽"
# What a ruler's name can be, or end in, where several are listed: 汤、武 and 高祖、文、景, but not 羲、和.
_LISTED_RULERS = _POSTHUMOUS + "明元成平章和安顺闵愍静隐定康孝简共威殇敬戴夷赧汤纣高光祖宗帝"
RULER = re.compile(
    f"(?P<dynasty>{_DYNASTY})?(?P<title>"
    "[太高世成肃代德宪穆敬文武宣懿僖昭玄中睿真仁英神哲徽钦孝光宁理度熙章景圣兴道庄明顺]宗(?![庙室族亲旨])"
    "|[太高世成显肃]祖(?![父母])|始皇|后主"
    f"|(?:神武|光武|宣武|道武|太武|文成|文宣|武成|献文|简文|明元|孝[文武明庄静昭]|[{_POSTHUMOUS}明元成平章和安顺炀末废恭闵愍静隐出])皇?帝(?![王位业国])"
    f"|(?(dynasty)[{_POSTHUMOUS}平成定康孝简共威]{{1,2}}|[{_POSTHUMOUS}])[王公侯](?![主子室朝位孙])"
    ")(?:皇帝|帝)?"
)
_BARE_SURNAME = re.compile(f"({SURNAME.pattern})(?:[子公生氏君郎侯翁]|先生|丞相|将军|尚书|侍郎|太[傅尉守]|[工吏礼]部)")
_NO_GIVEN_NAMES = "国军人朝家氏姓树州县郡地代兵廷某父母派任皇先将夫妃之兄爷匹"
# A title with a fief or a name before it, and the heading of a biography, as web pages print it.
_NAMED_TITLE = re.compile(r"(?<!\w)(?![大国君帝先这那])(\w{1,3}?)([王公侯])(?![国宫室朝位])")
_STATE_TITLE = re.compile(f"([{STATES}])[王侯](?![朝室])")
_MASTER = re.compile(r"(\w)子")
_HEADING = re.compile(r"^\W*?(\w{2,4})传[，（(：]")
# In log odds. The rarer surnames mostly open other words.
_LIKELY_NAME, _LIKELY_RARE_NAME = -3.8, -3.4
_POSSIBLE_SENSE = 0.03


class Stranger(NamedTuple):
    """`opening` is as much of the name as tells that the original lacks it."""

    start: int
    name: str
    opening: str


def names_ruler(ancient: Container[str], ruler: re.Match[str]) -> bool:
    """汉武, 孝武, 武皇 and 文、武 are all 武帝, and 汉祖 is 高祖."""
    title = ruler["title"].replace("皇帝", "帝")
    name, forms = title[:-1], [title, title.replace("帝", "皇帝")]
    if title == "高祖":
        forms += ["高帝", "高皇", *(state + last for state in STATES for last in title)]
    elif title == "太祖":
        forms += [state + "祖" for state in STATES]
    elif title[-1] not in "宗祖主" and len(name) > 1:
        forms.append(name)
    elif title[-1] not in "宗祖主":
        forms += [first + name for first in STATES + "孝"] + [name + last for last in "皇" + _POSTHUMOUS]
        if f"、{name}" in ancient or f"{name}、" in ancient:
            forms += [form for other in _LISTED_RULERS for form in (f"{other}、{name}", f"{name}、{other}")]
    return any(form in ancient for form in forms)


def find_strangers(source: str, modern: str, said: Said) -> list[Stranger]:
    """In order, and none overlapping another. Both texts are folded, and `source` has its terms."""
    said = replace(said, recent=f"{said.recent} {source}")
    found: list[Stranger] = []
    for each in sorted([*_rulers(source, modern, said), *_people(source, modern, said), *_masters(modern, said)]):
        is_new = not found or each.start >= found[-1].start + len(found[-1].name)
        if is_new and not _is_conventional(each.name, said):
            found.append(each)
    return found


def strangers(source: str, modern: str, before: str = "") -> list[str]:
    """What a search must bar: the opening of each such name, and a heading."""
    found = [each.opening for each in find_strangers(source, modern, Said(before))]
    heading, known = _HEADING.match(modern), before + source
    if heading and "传" not in known and known.count(heading[1]) < modern.count(heading[1]) + ("◆" in modern):
        found.append(heading[0][:-1])
    return list(dict.fromkeys(found))


def _rulers(source: str, modern: str, said: Said) -> Iterator[Stranger]:
    for ruler in RULER.finditer(modern):
        # 知道武帝 has no 道武帝, and 和皇帝 is "and the emperor".
        if ruler[0] != "和皇帝" and not names_ruler(said, ruler) and ruler.start() in word_starts(modern):
            yield Stranger(ruler.start(), ruler[0], ruler["title"][:2])
    for ruler in _STATE_TITLE.finditer(modern):
        if ruler[1] not in said and ruler.start() in word_starts(modern):
            yield Stranger(ruler.start(), ruler[0], ruler[0])
    for named in _NAMED_TITLE.finditer(modern):
        is_new = set(named[1]).isdisjoint(said.recent) and named[0] not in said
        if is_new and _has_bare(named[2], source) and not opens_with_function_word(named[0]):
            yield Stranger(named.start(), named[0], named[0][:2])


def _has_bare(title: str, source: str) -> bool:
    """At the start of a clause, and not as the surname of a term: 命令王国宝 adds nobody."""
    return bool(re.search(rf"(?<!\w){title}(?!\w*[{TERM_END}{RENDERED_AS}])", source))


def _people(source: str, modern: str, said: Said) -> Iterator[Stranger]:
    """A surname before a given name that the sentence has is for the other checks of names to judge."""
    bare = set(_BARE_SURNAME.findall(source))
    # jieba misses some names, so after a surname that the source leaves bare our own model is asked too.
    guessed = (
        {each.offset: each.surname + each.given for each in likely_names(modern) if each.surname in bare}
        if bare
        else {}
    )
    for start, name in (guessed | dict(people_in(modern))).items():
        if not (surname := SURNAME.match(name[:-1])):
            continue
        opening = name[: surname.end() + 1]
        if opening[-1] in source + _NO_GIVEN_NAMES or opening in said or RULER.search(modern, start, start + len(name)):
            continue
        if (surname[0] in bare or _is_person(name, surname[0], source)) and not _is_ordinary(name):
            yield Stranger(start, name, opening)


def _is_person(name: str, surname: str, source: str) -> bool:
    """Most surnames are words too: translators make 马匹 of 马, and 田野 of 野."""
    if surname in ONLY_SURNAMES:
        return True
    if len(name) > 3 and is_one_word(name):  # An idiom, such as 严于律己.
        return False
    words = filter(None, map(find_word, set(source)))
    if surname in source or any(each.text == name[:2] for word in words for each in word.renderings):
        return False
    if surname in COMMON:
        return name_odds(name) > _LIKELY_NAME
    return is_one_word(name) and name_odds(name) > _LIKELY_RARE_NAME


def _is_ordinary(name: str) -> bool:
    """jieba takes 陈述 for a name, but the dictionary renders words so."""
    glosses = (sense.gloss for sense in senses_naming(name[:2]) if sense.word_class != "专名")
    return any(name[:2] in gloss.partition("；")[0] for gloss in glosses)


def _masters(modern: str, said: Said) -> Iterator[Stranger]:
    """孟子 and his kind, whose 子 the sentence may well have."""
    for master in _MASTER.finditer(modern):
        if master[1] in said or word_starts(modern).get(master.start()) != master[0]:
            continue
        if any(sense.word_class == "专名" for sense in _senses_meaning(master[0])):
            yield Stranger(master.start(), master[0], master[0])


def _senses_meaning(name: str) -> list[Sense]:
    """Not those that only mention it, as 孔子的弟子 does, or that give a choice of people."""
    senses = senses_naming(name)
    return [sense for sense in senses if re.search(f"(?:^|[；指即对]){name}(?:$|[；，]|的(?:名|字|尊称))", sense.gloss)]


def _is_conventional(name: str, said: Said) -> bool:
    """Whether a word of the original means this person, as 仲尼 and the 子 of 子曰 mean 孔子."""
    senses = _senses_meaning(name)
    if any(len(sense.word) > 1 and sense.word in said for sense in senses):
        return True
    text = said.recent
    # Neither character of 苏子 or 陶公 is a word by itself.
    titled = {offset for found in _BARE_SURNAME.finditer(text) for offset in range(*found.span())}
    for use in words_in(text) if any(sense.word in text for sense in senses) else ():
        if use.span[0] not in titled and any(
            sense in senses and chance > _POSSIBLE_SENSE for sense, chance in use.ranked()
        ):
            return True
    return False
