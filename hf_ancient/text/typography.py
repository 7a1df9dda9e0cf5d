"""The forms that typesetting gives characters and marks, read as the ordinary ones. Offsets hold."""

import re
import unicodedata
from functools import cache

from .script import HAN

# For U+2E81 to U+2EF3, which NFKC leaves: Unicode's Equivalent_Unified_Ideograph property.
_RADICALS_SUPPLEMENT = (
    "厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛犭"
    "王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑钅"
    "長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
_BY_NFKC = (
    "\u2f00-\u2fd5\u3038-\u303a\uf900-\ufad9\U0002f800-\U0002fa1d\ufe10-\ufe18\ufe35-\ufe44\ufe50-\ufe5e\uff61-\uff64"
)
_UNUSUAL = re.compile(f"[\u2e81-\u2ef3\ufe19\ufe30\ufe31{_BY_NFKC}]")
_WIDE = str.maketrans(",;:?!.()", "，；：？！。（）")
# In a title, a name or a number, the small full stop is a separator.
_SEPARATING_STOP = re.compile("(?<=\\d)﹒(?=\\d)|﹒(?=[^《》〈〉\n]{1,20}[》〉])")
_SPACED_MARK = re.compile(f" (?<=[{HAN}”’》」』] )[,;:?!.](?![.0-9A-Za-z])")


@cache
def _ordinary(character: str) -> str:
    if "\u2e81" <= character <= "\u2ef3":
        return _RADICALS_SUPPLEMENT[ord(character) - 0x2E81]
    # NFKC makes several characters of the first two, and ︰ stands for a colon in Taiwanese texts.
    return {"︙": "…", "︰": "：", "︱": "—"}.get(character) or unicodedata.normalize("NFKC", character).translate(
        _WIDE
    )


def ordinary_forms(text: str) -> str:
    """Radicals, compatibility ideographs, and small, vertical, half-width and spaced ASCII marks."""
    if "﹒" in text:
        text = _SEPARATING_STOP.sub(lambda stop: "." if text[stop.end()].isdigit() else "·", text)
    text = _UNUSUAL.sub(lambda match: _ordinary(match[0]), text)
    return _SPACED_MARK.sub(lambda mark: mark[0].translate(_WIDE), text)
