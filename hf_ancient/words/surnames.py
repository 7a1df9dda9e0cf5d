"""The surnames of the histories."""

import re

COMMON = (
    "李王张刘陈杨赵黄周吴徐孙朱马胡郭林何高梁郑罗宋谢唐韩曹许邓萧冯程蔡彭潘袁董苏叶吕魏蒋田杜丁沈姜范江傅钟卢汪戴"
    "崔陆姚夏韦贾石孟秦阎薛侯段郝孔邵史毛顾钱严温柳裴窦桓庾荀殷虞苻元尹颜褚羊祖陶贺郗翟邢卫霍耿寇"
)
# These are rarer, or more often ordinary words.
SINGLE = COMMON + (
    "于余任曾廖邹熊金白康邱丘雷龙黎龚万覃武莫向汤常施文牛樊葛安齐易乔伍庞倪庄聂章鲁岳詹申欧关兰焦俞左甘祝包宁尚符"
    "舒阮柯纪梅童凌毕单季涂成苗谷盛曲翁冉骆蓝路游辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳穆卓古吉缪简车项连芦麦娄戚"
    "岑景党宫费卜冷晏席米柏宗瞿桂全佟应臧闵苟邬边卞姬师和仇栾隋商刁沙荣巫桑郎甄丛仲敖巩佘池查麻苑迟封谈匡鞠惠荆乐"
    "冀郁胥班储栗燕楚鄢劳谌奚皮粟冼蔺楼满闻厉伊郜海阚花权强帅屠朴盖练廉禹井巴丰支狄计索宣晋云容敬扈晁芮普阙浦戈伏"
    "鹿薄邸雍辜阴乌裘修赫杭况宿印隆茹战慕危银嵇湛戎勾茅揭尉檀昝种来暴寿酆郦审沮逢典留贲步濮谯郤眭源堵郅汲枚灌英贡"
    "疏翼京祭铫坚隗寒桥蹇方洪谭邝綦到厍斛啖浑"
)
_COMPOUND = (
    "阿史那 纥石烈 乌古论 乌林答 侯莫陈 司马 拓跋 慕容 宇文 完颜 耶律 欧阳 诸葛 长孙 公孙 尔朱 夏侯 沮渠 赫连 秃发 "
    "乞伏 斛律 斛斯 独孤 贺兰 贺拔 贺若 尉迟 令狐 皇甫 上官 东方 淳于 鲜于 呼延 万俟 仆固 哥舒 徒单 仆散 "
    "蒲察 移剌 术虎 石抹 夹谷 豆卢 屈突 申屠 叔孙 钟离 毌丘 主父 第五 闾丘 高堂 西门 莫折 库狄 厍狄 达奚 "
    "司空 叱列 夫蒙 朱邪 "
)
COMPOUND = _COMPOUND.split()
# These begin hardly any ordinary word.
ONLY_SURNAMES = {*"李刘杨郭曹邓萧冯彭潘袁吕蒋沈姜卢汪崔姚韦阎薛郝邵裴窦桓庾荀苻褚郗翟霍", *COMPOUND}
SURNAME = re.compile("|".join([*COMPOUND, f"[{SINGLE}]"]))


def given_name(full_name: str) -> str:
    """What is left without the surname; never nothing."""
    surname = SURNAME.match(full_name[:-1])
    return full_name[surname.end() if surname else 1 :]
