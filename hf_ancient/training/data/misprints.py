"""What web pages and scanning have put into a translation: headings, bullets and characters that only look right."""

import re

_BULLETS = re.compile("[◆○●◎■]|^•")
# ◆张衡传，张衡字平子. The name is mostly said again, and the comma is sometimes lost.
_HEADING = re.compile(r"^(?:◆\w{1,10}?传[，。：]?|\w{2,6}传[，。：](?=\w{2,6}[，字]))")
# A character of the source, and what a scan makes of it. Each is common in the published corpus, and none is a word
# that a translator would choose for the other.
_PAIRS = (
    "东束 东柬 赵趟 颍颖 缗络 千干 剌刺 刺剌 汉漠 吴昊 昊吴 陂破 佥愈 宫官 官宫 荆剂 濮攫 荥荣 侯候 候侯 丞承 "
    "宝实 钤铃 渎读 辂辖 辂格 泗泅 钺铁 钺钹 杨阳 杨扬 录绿 嵩篙 祥样 阗闻 兖充 谥谧 谥溢 蕲薪 汴汁 亳毫 鸟乌 泾径 "
    "庾庚 鸣呜 朗郎 郎朗 闾间 萧肖 帻帧 泸沪 鸾莺 漕槽 诰浩 猷酞 澶擅 醴醛 潼撞 稷翟 宸哀 鹘鹊 璧壁 禅惮 掾椽 "
    "晟晨 旱早 沅沉 凤风 荀苟 斛解 瑗缓 筠箔 澧遭 峒酮 峒炯 峒桐 衢瞥 牒碟 廪凛 渌绿 闵阂 杞祀 翊诩 徭摇 谟漠 穹弯 "
    "卢庐 孟盂 婺姿 孔孑 雎睢 涿琢 犒搞 邕琶 琮琼 铨锉 洵询 珙琪 骁晓 芮丙 艮良 骧壤 氐氏 沔洒 昝咎 嵇稽 邢刑 虢貌 "
    "阆间 邈邀 焘煮 郓郫 峤娇 泠冷 杲呆 湟惶 酉西 桢祯 稹棋 士土 土士 贾买 彦产"
)
_MISREAD: dict[str, str] = {}
for _right, _wrong in map(tuple, _PAIRS.split()):
    _MISREAD[_right] = _MISREAD.get(_right, "") + _wrong
_OFTEN_MISREAD = re.compile(f"[{''.join(_MISREAD)}]")
_COURTESY_NAME = re.compile(r"^\w{1,5}，?(?<![文书而其十])字(\w{2})[，。]")


def without_heading(ancient: str, modern: str) -> str:
    if "传" not in ancient:
        modern = _HEADING.sub("", modern)
    return _BULLETS.sub(lambda bullet: bullet[0] if bullet[0] in ancient else "", modern)


def mend_misread(ancient: str, modern: str) -> str:
    """颖川 becomes 颍川 where the source has that, and no 颖 of its own."""
    for found in _OFTEN_MISREAD.finditer(ancient):
        before, after = ancient[max(0, found.start() - 1) : found.start()], ancient[found.end() : found.end() + 1]
        for wrong in _MISREAD[found[0]]:
            if wrong in modern and wrong not in ancient:
                if before.isalpha() and before + found[0] not in modern:
                    modern = modern.replace(before + wrong, before + found[0])
                if after.isalpha() and found[0] + after not in modern:
                    modern = modern.replace(wrong + after, found[0] + after)
    return modern


def loses_courtesy_name(ancient: str, modern: str) -> bool:
    """In some scanned books every name is other characters: 字仲干 is 字健登."""
    name = _COURTESY_NAME.match(ancient)
    return name is not None and name[1] not in modern
