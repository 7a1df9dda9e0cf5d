"""Rebuild hf_ancient/library/variants.txt from Unicode's Unihan_Variants.txt (Unicode licence).

The memory reads each pair's two characters as one. That goes further than folding, whose result is shown to readers.
"""

import argparse
import re
from pathlib import Path

from hf_ancient.storage.files import read_lines
from hf_ancient.text.script import fold
from tools.make_script_table import is_everyday

TABLE = Path(__file__).parents[1] / "hf_ancient" / "library" / "variants.txt"
# Characters that editions and script converters put for each other, though both are in use (a model-written list).
CONFUSED = """馀余 覆复 谘咨 乾干 锺钟 钜巨 麴曲 讬托 吒咤 伕夫 彷仿 鏚戚 藉借 濬浚 甯宁 迳径 揹背 甦苏 渖沈 薹苔 瞭了
斲斫 著着 徵征 彊强 硃朱 筰笮 脩修 惟唯 嶽岳 昇升 陞升 祕秘 迺乃 廼乃 慙惭 鬪斗 牀床 谿溪 閒闲"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unihan", type=Path, help="Unihan_Variants.txt")
    table = {pair[0]: pair[1] for pair in fold(CONFUSED).split() if pair[0] != pair[1]}
    for line in read_lines(parser.parse_args().unihan, "utf-8"):
        if re.match(r"U\+\w+\tk(Semantic|Z|Simplified)Variant", line):
            character, *others = (fold(chr(int(code, 16))) for code in re.findall(r"U\+(\w+)", line))
            usual = next(filter(is_everyday, others), None)
            if usual and not is_everyday(character):
                table.setdefault(character, usual)
    TABLE.write_text("".join(f"{old}{table.get(new, new)}\n" for old, new in sorted(table.items())), encoding="utf-8")


if __name__ == "__main__":
    main()
