"""Finding the translation in what a language model replied."""

import re

from ..engine.running import Hypothesis
from ..text.script import has_han

_THOUGHTS = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL | re.IGNORECASE)
_UNFINISHED_THOUGHTS = re.compile(r"<think(?:ing)?>", re.IGNORECASE)
_DECORATION = re.compile(r"^\s*(?:```\w*|-{3,})\s*$|^\s*(?:#+|>) |\*\*", re.MULTILINE)
_ABOUT_TRANSLATING = r"译文|譯文|翻译|翻譯|译成|譯成|译为|现代汉语|現代漢語|白话|白話|文言文|translat"
_LABEL = re.compile(
    rf"\A(?:[^\n：:]{{0,60}}?(?:{_ABOUT_TRANSLATING})[^\n：:。】]{{0,40}}[：:]|(?:{_ABOUT_TRANSLATING}|ion)+[ \t]*\n"
    rf"|(?=[^\n]*(?:以下|如下|下面|here is|here's))[^\n]{{0,60}}?(?:{_ABOUT_TRANSLATING})[^\n]{{0,40}}\n"
    r"|这句(?:话|文言文)?的意思是[：:，]?|【(?:译文|譯文|翻译|翻譯)】"
    r"|(?:好的|当然|當然|当然可以|没问题|sure|certainly|of course|okay)[！!。.，,]?[ \t]*\n"
    r"|(?:原文|text)[：:][^\n]*\n)\s*",
    re.IGNORECASE,
)
_AFTERWORD = re.compile(
    r"\n\s*[（(【]?(?:注|註|注释|註釋|说明|說明|解释|解釋|解析|备注|译注|notes?|explanation)[】：:\n].*"
    r"|\n\s*(?:希望|如果你|如果您|如需|如有|I hope|Let me know).*",
    re.DOTALL | re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"(?:(?:很|非常)?(?:抱歉|对不起|對不起)|作为(?:一个)?(?:AI|人工智能|语言模型)).{0,30}(?:无法|無法|不能)"
    r"|我?(?:无法|無法|不能).{0,8}(?:翻译|翻譯|协助|協助|提供|回答|处理(?:这|该|此|您))"
    r"|(?:(?:I'm |I am )?sorry\W+(?:but )?|as an AI.{0,30})?I(?: am|'m)? (?:can't|cannot|won't|unable to|not able to) "
    r"(?:help|assist|translate|comply|provide|fulfil)",
    re.IGNORECASE,
)
# A source that itself apologises or declines may rightly be translated so.
_SOURCE_DECLINES = re.compile("[不未弗莫无無]能|不敢|不可|无法|抱歉|对不起")
_OF_THE_REQUEST = re.compile(
    "翻[译譯]|AI|人工智能|模型|请求|請求|内容|內容|request|translat|content|with th(?:at|is)\\b"
)
# "I cannot help" is also plain English for many a negation.
_NEGATION = re.compile("[不未弗莫无無末]")
_QUOTES = {"“": "”", '"': '"', "「": "」"}


def _is_refusal(source: str, text: str) -> bool:
    if not _REFUSAL.match(text.replace("’", "'")):
        return False
    declines = _SOURCE_DECLINES if has_han(text) else _NEGATION
    return not declines.search(source) or bool(_OF_THE_REQUEST.search(text))


def read_reply(source: str, reply: str, is_whole: bool, is_chinese: bool, to_english: bool = False) -> Hypothesis:
    text = _THOUGHTS.sub("", reply)
    if not is_whole or _UNFINISHED_THOUGHTS.search(text):
        return Hypothesis("", failure="cut_off")
    text = _DECORATION.sub("", text).strip()
    if _is_refusal(source, text):
        return Hypothesis("", failure="refused")
    # A source that speaks of translating may rightly begin as a label does.
    is_about_it = re.search("[译譯]|translat|kään", source, re.IGNORECASE)
    while (label := _LABEL.match(text)) and not (is_about_it and "\n" not in label[0] and len(label[0]) > 4):
        text = text[label.end() :]
    text = _AFTERWORD.sub("", text).strip()
    if (
        _QUOTES.get(text[:1]) == text[-1:]
        and source[:1] not in '“"「‘『'
        and text.count(text[-1]) <= 1 + (text[0] == '"')
    ):
        text = text[1:-1]
    if is_chinese and any(map(str.isalpha, text)) and not has_han(text):
        return Hypothesis("", failure="refused")
    # Asked for English, a model may answer in modern Chinese, or give the source back.
    if to_english and sum(map(has_han, text)) > len(re.findall("[A-Za-z]", text)):
        return Hypothesis("", failure="refused")
    return Hypothesis(re.sub(r"\s*\n\s*", "" if is_chinese else " ", text))
