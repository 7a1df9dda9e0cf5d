"""Western dates as historians give them: Julian before 15 October 1582, and with no year 0."""

from datetime import date

_FIRST_GREGORIAN_DAY = 2_299_161
_DAY_BEFORE_YEAR_ONE = 1_721_425
_MARCH_OF_4801_BCE = -32_082


def historical_year(astronomical: int) -> int:
    return astronomical - (astronomical <= 0)


def astronomical_year(historical: int) -> int:
    return historical + (historical < 0)


def western_date(julian_day: int) -> str:
    """0626-07-02, or -0005-09-09 in 5 BCE."""
    if julian_day >= _FIRST_GREGORIAN_DAY:
        return date.fromordinal(julian_day - _DAY_BEFORE_YEAR_ONE).isoformat()
    # Counted from March, a year has its leap day last, and every five months have 153 days.
    years, quarter_days = divmod(4 * (julian_day - _MARCH_OF_4801_BCE) + 3, 1461)
    months, fifth_days = divmod(5 * (quarter_days // 4) + 2, 153)
    carried, month = divmod(months + 2, 12)
    year = historical_year(years + carried - 4800)
    return f"{'-' * (year < 0)}{abs(year):04}-{month + 1:02}-{fifth_days // 5 + 1:02}"


def in_chinese(western: str) -> str:
    year, month, day = map(int, western.rsplit("-", 2))
    return f"公元{'前' * (year < 0)}{abs(year)}年{month}月{day}日"
