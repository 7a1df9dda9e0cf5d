import json
import random

import pytest
from lunar_python import Lunar, Solar

from hf_ancient import InputError, find_dates
from hf_ancient.dates.calendar import Month, lunations
from hf_ancient.dates.sexagenary import CYCLE, read_number, restore_days, write_day
from hf_ancient.dates.tracking import Date, DateTracker
from hf_ancient.dates.western import western_date


def days(text, year=None):
    tracker = DateTracker(year)
    return [date.day for line in text.split("\n") for _, date in tracker.read(line)]


def test_the_papers_example():
    assert DateTracker(90).read("六月辛卯，中山王焉薨。") == [(2, Date("辛卯", 90, 6, False, 12))]


@pytest.mark.parametrize(
    ("text", "year", "expected"),
    [
        ("六月辛卯，王薨。", None, [None]),
        ("六月辛卯，王薨。", "500", [23]),
        ("永元二年六月辛卯，王薨。", None, [None]),
        ("永元二年六月辛卯，王薨。", 495, [23]),
        ("章和二年，帝崩。永元二年六月辛卯，王薨。", 1105, [12]),
        ("章和二年，帝崩。\n永元二年，大赦。\n夏六月，旱。\n辛卯，王薨。壬辰，葬。", None, [12, 13]),
        ("二年六月辛卯，王薨。", 89, [12]),
        ("明年六月辛卯，王薨。", 89, [12]),
        ("永元二年夏六月辛卯，王薨。", 88, [12]),
        ("六月庚辰朔，日食。", 90, [1]),
        ("六月辛卯朔，日食。", 90, [None]),
        # Speech, flashbacks and durations leave the running date alone.
        ("六月，王曰：“明年三月，吾将东巡。”辛卯，王薨。", 90, [12]),
        ("六月，旱。初，建武二年三月，封王。辛卯，王薨。", 90, [12]),
        ("六月，围城三月，在位十年。辛卯，王薨。", 90, [12]),
        # A month whose first day doesn't fit is in doubt until most of its days do.
        ("六月甲子，旱。辛卯，王薨。", 90, [None, None]),
        ("六月甲子，旱。辛卯，王薨。壬辰，葬。", 90, [None, 12, 13]),
        ("五月庚寅，旱。六月辛卯，王薨。", 90, [None, 12]),
        ("太清元年，二月，地震。是岁，正月乙卯，侯景来降。三月，庚子，上幸同泰寺。", None, [17, 3]),
        # What editions print.
        ("贞观十一年（丁酉、637）\n六月，丁巳，上幸明德宫。", None, [4]),
        ("建平二年（丙辰、前5）\n八月，丙辰，诏罢之。", None, [2]),
        ("建平二年(丙辰,公元前5年)\n八月，丙辰，诏罢之。", None, [2]),
        ("二年（庚寅、90）\n六月辛卯，王薨。", None, [12]),
        ("永元二年庚寅，公元九〇年夏，六月，辛卯，王薨。", None, [12]),
        ("永元二年（庚辰）\n六月辛卯，王薨。", None, [23]),
        ("齐纪九\n永元二年\n六月辛卯，王薨。", None, [23]),
        ("漢和帝永元二年六月辛卯，王薨。", None, [12]),
        # A date that is only mentioned, and a man's name.
        ("天嘉元年，春，正月，大赦。齐主自天保八年以来，多所诛杀。三月，甲子，地震。", None, [13]),
        ("大历二年，七月，地震。元载、王缙皆好佛。八月，庚辰，大雨。", None, [3]),
        ("天宝十四载，十一月，甲子，禄山反。", None, [9]),
        # Other names of eras, months and days.
        ("唐文宗太和三年，八月，辛亥，以李德裕为兵部侍郎。癸丑，地震。", None, [4, 6]),
        ("长寿二年正月壬辰朔，大雪。一月庚子，地震。", None, [1, 10]),
        ("康熙六十一年十月甲寅，大风。腊月，大雪。甲子，地震。", None, [2, 13]),
        ("康熙六十一年冬月甲午，帝崩。", None, [13]),
        ("宝应元年建巳月丁卯，上崩。", None, [18]),
        ("季夏辛卯，王薨。", 90, [12]),
        ("六月晦，日食。七月望，月食。八月初三日，雨。", 90, [29, 15, 3]),
        ("六月癸己，大赦天下。六月丙戍，大赦天下。", 90, [14, 7]),
        ("六月，事已未成。", 90, []),
        # The tables start these eras a year early.
        ("永乐元年春正月己卯朔，御奉天殿。", None, [1]),
        ("汉文帝元年十月辛亥，即位。", None, [2]),
        # These 干支 are no days.
        ("二年（癸巳、693）行《戊寅历》。岁在甲子。", 90, []),
    ],
)
def test_days(text, year, expected):
    assert days(text, year) == expected


def test_an_era_gives_the_same_start_as_its_year_in_either_script():
    text = "正月丙戌，置院。"
    assert days(text, "崇宁四年") == days(text, "崇寧四年") == days(text, 1105) == [17]


def test_a_leap_month_that_never_was_has_no_days():
    assert days("闰六月辛卯，王薨。", 90) == [None]


@pytest.mark.parametrize("year", ["0", "昨天", "崇宁九年", "90.5", ""])
def test_a_bad_year_is_refused(year):
    with pytest.raises(InputError, match="崇宁四年"):
        DateTracker(year)


def test_day_numbers():
    assert [write_day(day) for day in (1, 10, 11, 20, 29, 30)] == [
        "初一",
        "初十",
        "十一日",
        "二十日",
        "二十九日",
        "三十日",
    ]
    assert [read_number(numeral) for numeral in ("元", "十", "十有二", "廿三", "六十一")] == [
        1,
        10,
        12,
        23,
        61,
    ]


@pytest.mark.parametrize(
    ("ancient", "modern", "restored"),
    [
        ("六月辛卯，王薨。", "六月十二日，王去世。", "六月辛卯，王去世。"),
        ("正月乙未朔，辍朝三日。", "正月初一，停朝三日。", "正月乙未朔，停朝三日。"),
        ("乙未，雨。丙申，晴。", "初五，下雨。第二天放晴。", None),
    ],
)
def test_a_translators_day_number_is_turned_back(ancient, modern, restored):
    assert restore_days(ancient, modern) == restored


def test_annals_that_name_no_era_are_dated_once_only_one_year_fits_their_days():
    numerals = ["正", *"二三四五六七八九十", "十一", "十二"]
    text = ""
    for name, year in (("二", 90), ("三", 91)):
        text += f"{name}年，大赦。"
        for month, numeral in enumerate(numerals, 1):
            lunation = next(each for each in lunations(1, year) if each.month == Month(month, False))
            named = {lunation.day(index): CYCLE[index] for index in range(60)}
            text += f"{numeral}月{named[1]}朔，雨。{named[28]}，晴。"
    dates = [date for _, date in DateTracker().read(text)]
    assert [(date.year, date.day) for date in (dates[0], dates[-1])] == [(90, 1), (91, 28)]
    assert {date.reason for _, date in DateTracker().read(text[:40])} == {"no year known"}


@pytest.mark.parametrize(
    "year", ["公元90年", "90年", "９０", "AD 90", "90 CE", "九〇年", "漢和帝永元二年", "东汉永元2年", "永元二年（90）"]
)
def test_a_year_as_people_type_it(year):
    assert [date.western for date in find_dates("六月辛卯，王薨。", year)] == ["0090-07-27"]


@pytest.mark.parametrize("year", [-5, "前5", "公元前5年", "5 BC", "5 b.c.e.", "−5"])
def test_a_year_before_the_common_era(year):
    (date,) = find_dates("八月，丙辰，诏罢之。", year)
    assert (date.year, date.day, date.western[:5]) == (-5, 2, "-0005")


@pytest.mark.parametrize("year", [9999, -403])
def test_a_year_outside_the_calendar_gets_a_warning(year):
    with pytest.warns(UserWarning, match="246 BCE to 1911"):
        assert days("六月辛卯，王薨。", year) == [None]


@pytest.mark.parametrize(
    ("text", "year", "reason"),
    [
        ("六月辛卯，王薨。", None, "no year known"),
        ("辛卯，王薨。", 90, "no month known"),
        ("六月甲子，王薨。", 90, "no such day in that month"),
        ("六月辛卯，王薨。", "永元2年", "these years fit: 90, 500"),
    ],
)
def test_an_unresolved_day_says_why(text, year, reason):
    assert [(date.day, date.western, date.reason) for date in find_dates(text, year)] == [(None, None, reason)]


def test_an_era_of_two_spellings_has_both_among_its_years():
    dates = find_dates("太和三年，八月，辛亥，以李德裕为兵部侍郎。癸丑，地震。")
    assert all(829 in (date.year, *date.years) for date in dates) and len(dates) == 2


def test_dates_are_found_through_markup_and_know_their_lines():
    text = "武德九年\r\n\r\n<p>六<b>⽉</b>庚申，世民伏兵於玄武門。</p>\r\n癸亥，立世民為皇太子。"
    assert [(date.line, date.western) for date in find_dates(text)] == [(3, "0626-07-02"), (4, "0626-07-05")]


def test_western_dates_agree_with_a_second_library():
    generator = random.Random(0)
    for day in [2_299_160, 2_299_161, *(generator.randrange(1_721_424, 2_419_000) for _ in range(500))]:
        assert western_date(day) == Solar.fromJulianDay(day).toYmd()
    for year, month, name in (
        (90, 6, "辛卯"),
        (626, 6, "庚申"),
        (1127, 5, "庚寅"),
        (1644, 3, "丁未"),
        (1911, 8, "癸丑"),
    ):
        (date,) = find_dates(f"{'正二三四五六七八'[month - 1]}月{name}，雨。", year)
        other = Lunar.fromYmd(year, month, date.day)
        assert (date.western, name) == (other.getSolar().toYmd(), other.getDayInGanZhi())
    assert western_date(1_721_423) == "-0001-12-31"


def test_the_command_in_each_format(command, tmp_path):
    text = "六月辛卯，王薨。\n甲子，雨。"
    table = command("dates", text, "--year", "90").out.splitlines()
    assert table[1].split() == ["1", "辛卯", "90", "6", "12", "0090-07-27"] and "no such day" in table[2]
    records = command("dates", text, "--year", "90", "--format", "jsonl").out.splitlines()
    assert [json.loads(record)["day"] for record in records] == [12, None]
    assert command("dates", text, "--year", "90", "-o", tmp_path / "days.csv").status == 0
    assert (tmp_path / "days.csv").read_text("utf-8-sig").splitlines()[1] == "1,辛卯,辛卯,90,6,False,12,0090-07-27,"
    assert command("dates", text, "-o", tmp_path / "days.doc").failed_with("days.doc", ".csv")
