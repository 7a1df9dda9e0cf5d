"""Rebuild hf_ancient/text/simplified.txt from the installed OpenCC.

The table is frozen so that alignments do not change with OpenCC's version. Checkpoints carry
their own copy in tokenizer.json.
"""

from pathlib import Path

from opencc import OpenCC

TABLE = Path(__file__).parents[1] / "hf_ancient" / "text" / "simplified.txt"
# Simplified text uses these too, above all in names and eras.
KEPT = "乾吒薹袷麴拚捱豊円仏弐"
# Woodblock and scribal forms that OpenCC leaves alone (a model-written list).
VARIANTS = """竝并 靑青 淸清 髙高 眞真 卽即 旣既 敎教 硏研 愼慎 鎭镇 吿告 郞郎 兎兔 囘回 囬回 恠怪 畧略
踈疏 徃往 逺远 㑹会 嵗岁 隂阴 寜宁 逹达 乆久 宻密 舎舍 呉吴 靣面 叅参 葢盖 舘馆 冩写 畱留 刼劫 隣邻
隄堤 恊协 冦寇 宼寇 輙辄 廵巡 觧解 虗虚 兾冀 飬养 遶绕 煑煮 鬬斗 鬭斗 闘斗 兠兜 亰京 寘置 偪逼 阬坑
埜野 噉啖 啗啖 暱昵 砲炮 衒炫 毘毗 擧举 挙举 鄕乡 郷乡 鑛矿 澁涩 衞卫 敍叙 粧妆 簷檐 痺痹 牠它
「“ 」” 『‘ 』’"""
IDEOGRAPHS = [*range(0x3400, 0xA000), *range(0xF900, 0xFB00), *range(0x20000, 0x2FA20)]


def convert(characters: list[str], configuration: str) -> list[str]:
    return OpenCC(configuration).convert("\n".join(characters)).split("\n")


def is_everyday(character: str) -> bool:
    return bool(character.encode("gb2312", errors="ignore"))


def main() -> None:
    characters = [chr(code) for code in IDEOGRAPHS]
    simplified = convert(characters, "t2s")
    through_japanese = convert(convert(characters, "jp2t"), "t2s")
    table = {}
    for character, simple, reformed in zip(characters, simplified, through_japanese, strict=True):
        # Japan's reformed characters are mostly old woodblock forms, but some (余, 芸) are words of their own.
        if simple == character and not is_everyday(character) and is_everyday(reformed):
            simple = reformed
        # Forms outside the basic block (勣 to 𪟝) are in few fonts and in no training text.
        if simple != character and "\u4e00" <= simple <= "\u9fff" and character not in KEPT:
            table[character] = simple
    table.update({pair[0]: pair[1] for pair in VARIANTS.split()})
    lines = (f"{old}{table.get(new, new)}\n" for old, new in sorted(table.items()))
    TABLE.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
