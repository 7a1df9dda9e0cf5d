import pytest

from hf_ancient import InputError
from hf_ancient.dates.calendar import Month, day_of_month
from hf_ancient.dates.sexagenary import CYCLE, read_number, restore_days, write_day
from hf_ancient.dates.tracking import Date, DateTracker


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
        ("六月辛卯，王薨。", -403, [None]),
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
        # A day that the month lacks suspends the date until a month is named.
        ("六月甲子，旱。辛卯，王薨。", 90, [None, None]),
        ("五月庚寅，旱。六月辛卯，王薨。", 90, [None, 12]),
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
            named = {day_of_month(1, year, Month(month, False), index): CYCLE[index] for index in range(60)}
            text += f"{numeral}月{named[1]}朔，雨。{named[28]}，晴。"
    dates = [date for _, date in DateTracker().read(text)]
    assert dates[0].day is None
    assert [(date.year, date.day) for date in dates[-2:]] == [(91, 1), (91, 28)]
