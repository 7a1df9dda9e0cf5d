"""Taking out of a translation what its translator knew only from other sentences.

A model sees one sentence and its terms. Trained on such additions, it learns to make up a surname, an emperor, a
place or a month. Where an addition can't be taken out cleanly, the pair is unfit to learn from.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache

from ...dates.calendar import eras
from ...text.overlap import shared_positions
from ...text.sentences import BRACKETED
from ...words.modern_words import is_known_name, is_ordinary_word, is_surname_at, word_starts
from ...words.strangers import RULER, STATES, names_ruler, strangers
from ...words.surnames import COMMON, ONLY_SURNAMES, SURNAME, given_name

_NUMERAL = "[元一二三四五六七八九十]{1,3}"
_MONTH = re.compile("(?<![一二三四五六七八九十])(闰?)(正|十[一二]?|[一二三四五六七八九])月")
_OPENING_MONTH = re.compile(f"^(?:[春夏秋冬][季天]?，?)?{_MONTH.pattern}间?，?")
_OPENING_YEAR = re.compile(f"^{_NUMERAL}年(?:，|(?={_MONTH.pattern}))")
_DAY_OR_WESTERN_YEAR = re.compile("月初[一二三四五六七八九十]|月[一二三四五六七八九十]{1,3}日|公元|[0-9]{3}年")
_REMARK = re.compile(BRACKETED)

# How a source speaks of a ruler without naming him, and what a translation may say for that.
_UNNAMED_RULERS = (
    (re.compile(f"([{STATES}曹许])[侯伯公君王]"), r"\g<0>"),
    (re.compile("(?:^|(?<=[，。；：于]))(?:时|初)?上(?![书表疏言奏])"), "皇上"),
    (re.compile("(?<![黄五上先])帝|车驾|(?:^|(?<=，))[诏敕]"), "皇帝"),
    (re.compile("楚子"), "楚王"),
    (re.compile("(?:^|(?<=[，。；：于]))王"), "大王"),
    # Not 国君: an epitaph calls its subject 公 too.
    (re.compile("(?:^|(?<=[，。；：于]))公(?![子孙])"), "公"),
)
# A title with the state, fief or family that tells whose it is: 秦王, 胶西王, 胡太后, 黄帝.
_WHOSE_TITLE = re.compile(
    f"[前后东西南北]?(?P<whose>[{STATES}][东西南北]?|(?:淮|济|胶|衡|长|常|中|临|江|河|广|汝|南|东|北|永|琅)\\w(?=王)|黄(?=帝)"
    f"|(?:[{COMMON}]|则天)(?=[太皇]后))(?P<title>[太皇]后|[王公侯帝](?![主子室朝位孙国]))"
)
_PERIOD = re.compile(
    "(?<![向往到在的从自至以之，、东西南北])([北南东西前后])(魏|齐|周|秦|燕|赵|凉|汉|晋|唐|梁|蜀|宋)(?![国军王])"
)
_PLACE = re.compile(
    f"([{STATES}])(?:国(?![家君])|朝(?![廷见拜])|军(?![队事中]))"
    "|([荆扬徐兖豫冀青幽并益凉雍汴魏蔡陕定秦梁潞泽邢相郓襄苏杭广])州"
    "|(长安|洛阳|建康|邺城|开封|北京|南京|成都|晋阳|平城|江陵|咸阳|临安|匈奴|突厥|吐蕃|契丹|蒙古|回纥|鲜卑|柔然|日本|朝鲜"
    "|四川|陕西|浙江|福建|云南|贵州|广东|广西|山西|湖南|湖北|江西|江苏|安徽|甘肃)"
)
_CAPITAL, _SPEAKS_OF_CAPITAL = re.compile("京城|京师|京都|都城"), re.compile("[京都城阙国朝邑畿辇帝]")
# A clause that opens with one of these has no subject, so a name before its translation is the translator's.
_OPENERS = (
    "乃遂又及因既以即时后初寻俄迁拜除授转历累卒薨还至从为使令与召闻见有不无未皆复自每尝少性年曰言请遣率引入出进退"
    "起改加封赐擢徙补坐会于在居将欲命问答对谓笑叹惧怒喜大乞求上奏疏举登中好善能博幼早父母祖兄弟"
)
# The master of 子曰 needs no other sentence.
_KNOWN_TO_ALL = ("孔子", "孔丘", "孟子", "孟轲")


class Ungrounded(Exception):
    """The translation adds what is named, and it can't be taken out."""


@cache
def _era_pattern() -> re.Pattern[str]:
    names = "|".join(sorted({era.name for era in eras() if len(era.name) > 1}, key=len, reverse=True))
    return re.compile(f"({names})(?=({_NUMERAL})[年载]|年间|[初末]年)")


def _ground_dates(ancient: str, modern: str) -> str:
    def era(match: re.Match[str]) -> str:
        if match[1] in ancient:
            return match[0]
        if not match[2] or match[2] not in ancient:
            raise Ungrounded("a date")
        return ""

    if "年" in modern:
        modern = _era_pattern().sub(era, modern)
        if not re.search("[年岁载祀]", ancient):
            modern = _OPENING_YEAR.sub("", modern)
    if "月" not in ancient:
        modern = _OPENING_MONTH.sub("", modern)
    if "闰月" in ancient:
        modern = _MONTH.sub(lambda month: "闰月" if month[1] and month[0] not in ancient else month[0], modern)
    numbers = ancient.replace("有", "").replace("正", "正一")
    if any(month[2] not in numbers for month in _MONTH.finditer(modern)):
        raise Ungrounded("a date")
    if _DAY_OR_WESTERN_YEAR.search(modern) and not re.search("[日朔晦望旦0-9]|初[一二三四五六七八九十]", ancient):
        raise Ungrounded("a date")
    return modern


def _plain_ruler(ancient: str, modern: str) -> str | None:
    """What the source calls a ruler, if the translation lacks that."""
    if titles := [ruler[0] for ruler in RULER.finditer(ancient) if ruler["title"] not in modern]:
        return titles[0]
    for pattern, plain in _UNNAMED_RULERS:
        if (found := pattern.search(ancient)) and (word := found.expand(plain)) not in modern:
            return word
    return None


def _without(titles: set[str], modern: str) -> str:
    return RULER.sub(lambda ruler: "" if ruler["title"] in titles else ruler[0], modern)


def _ground_rulers(ancient: str, modern: str) -> str:
    unseen = {ruler["title"] for ruler in RULER.finditer(modern) if not names_ruler(ancient, ruler)}
    plain = _plain_ruler(ancient, _without(unseen, modern)) if len(unseen) == 1 else None

    def ground(ruler: re.Match[str]) -> str:
        if ruler["title"] not in unseen:
            is_seen = not ruler["dynasty"] or ruler["dynasty"].rstrip("朝")[-1] in ancient
            return ruler[0] if is_seen else ruler[0][len(ruler["dynasty"]) :]
        if plain and (plain[-1] in "王公侯伯君") == (ruler["title"][-1] in "王公侯"):
            return plain
        if len(unseen) == 1 and not plain and _is_added_subject(ancient, modern, ruler):
            return ""
        raise Ungrounded("a ruler")

    return RULER.sub(ground, modern)


def _ground_titles(ancient: str, modern: str) -> str:
    """王曰 is 秦王说 only to someone who has read the chapter."""

    def ground(named: re.Match[str]) -> str:
        if not set(named["whose"]).isdisjoint(ancient) or named.start() not in word_starts(modern):
            return named[0]
        if not re.search(f"(?<![{STATES}]){named['title'][-1]}", ancient):
            raise Ungrounded("a ruler")
        if named["whose"] == "黄":
            return "帝"
        return {"王": "大王", "帝": "皇帝"}.get(named["title"], named["title"])

    return _WHOSE_TITLE.sub(ground, modern)


def _is_added_subject(ancient: str, modern: str, name: re.Match[str]) -> bool:
    """Whether the name opens a clause that has no subject in the source, and so no other name for the person."""
    opens_clause = not name.start() or modern[name.start() - 1] in "，。；"
    if not opens_clause or modern[name.end() : name.end() + 1] in "的和与、，":
        return False
    pairs = shared_positions(ancient, modern)
    before = max((old for old, new in pairs if new < name.start()), default=-1)
    if name.start() and (before, name.start() - 1) not in pairs:
        return False
    return ancient[before + 1 : before + 2] in _OPENERS or (before + 1, name.end()) in pairs


def _ground_places(ancient: str, modern: str) -> str:
    # 魏 is 北魏 or 西魏 only to someone who knows the year.
    modern = _PERIOD.sub(lambda name: name[2] if name[2] in ancient and name[1] not in ancient else name[0], modern)
    for place in _PLACE.finditer(modern):
        name = place[place.lastindex or 0]
        if not any(character in ancient for character in name) and place.start() in word_starts(modern):
            raise Ungrounded("a place")
    capital = _CAPITAL.search(modern)
    if capital and not _SPEAKS_OF_CAPITAL.search(ancient) and capital.start() in word_starts(modern):
        raise Ungrounded("a place")
    return modern


def _ground_people(ancient: str, modern: str, people: Collection[str], seen: str) -> str:
    for name in sorted({name for name in people if name in modern}, key=lambda name: (-len(name), name)):
        given = given_name(name)
        if name not in modern or name[: len(name) - len(given) + 1] in seen or name in _KNOWN_TO_ALL:
            continue
        if given in ancient:
            modern = modern.replace(name, given)
            continue
        plain = _plain_ruler(ancient, modern)

        def ground(found: re.Match[str], plain: str | None = plain) -> str:
            follows = found.string[found.end() : found.end() + 1]
            if _is_added_subject(ancient, found.string, found) and not plain:
                return ""
            if (follows == "的" and "其" in ancient) or (follows in "，。；" and re.search("之[，。；]", ancient)):
                return "他"
            if plain and plain[-1] in "帝上祖宗" and plain[-1] in ancient and not re.search("帝|皇上", found.string):
                return plain
            raise Ungrounded("a person")

        modern = re.sub(re.escape(name), ground, modern)
    return modern


def _ground_surnames(ancient: str, modern: str, families: Collection[str], seen: str) -> str:
    """Relatives get the surname of the chapter's subject, though the chapter never writes it: 子丰, 儿子王丰."""
    added = [
        surname
        for surname in SURNAME.finditer(modern)
        if surname[0] in COMMON or surname[0] in ONLY_SURNAMES
        if (following := modern[surname.end() : surname.end() + 1]).isalpha() and following in ancient
        if surname[0] + following not in seen and surname[0] + following not in _KNOWN_TO_ALL
    ]
    if not added:
        return modern
    words, copied = word_starts(modern), {new for _, new in shared_positions(ancient, modern)}
    for surname in reversed(added):
        is_added = surname.start() not in copied and surname.end() in copied
        if is_added and is_surname_at(surname.start(), surname[0], words):
            if surname[0] not in families and surname[0] not in ONLY_SURNAMES:
                # 陆 in 次子陆逢 is a surname and 江 in 江风 is not, and nothing here tells them apart.
                if surname[0] in ancient or is_ordinary_word(modern[surname.start() : surname.end() + 1]):
                    continue
                raise Ungrounded("a person")
            if modern[surname.end()] in "后妃氏公侯王":
                raise Ungrounded("a person")
            modern = modern[: surname.start()] + modern[surname.end() :]
    return modern


def _has_a_stranger(modern: str, seen: str) -> bool:
    """A name of which the source has nothing, and which the chapter may never write: 拓跋焘 for 魏主."""
    starts = [
        surname.start()
        for surname in SURNAME.finditer(modern)
        if surname[0] in ONLY_SURNAMES and set(modern[surname.start() : surname.end() + 1]).isdisjoint(seen)
    ]
    words = word_starts(modern) if starts else {}
    return any(start in words and (len(words[start]) == 1 or is_known_name(words[start])) for start in starts)


def ground(ancient: str, modern: str, terms: Sequence[str] = (), people: Collection[str] = ()) -> str:
    """`modern` without what neither `ancient` nor its `terms` show. `people` are the chapter's full names.

    Raises:
        Ungrounded: If something can't be taken out.
    """
    seen = " ".join([ancient, *terms])
    if not _REMARK.search(ancient):
        modern = _REMARK.sub("", modern)
    modern = _ground_rulers(ancient, _ground_dates(ancient, modern))
    modern = _ground_places(ancient, _ground_titles(ancient, modern))
    modern = _ground_people(ancient, modern, people, seen)
    if _has_a_stranger(modern, seen):
        raise Ungrounded("a person")
    families = {name.removesuffix(given_name(name)) for name in people}
    modern = _ground_surnames(ancient, modern, families, seen)
    # A model shouldn't learn what its search would bar.
    if strangers(seen, modern):
        raise Ungrounded("a person")
    return modern
