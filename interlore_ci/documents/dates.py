"""Dates as people type them."""

import re
from datetime import date
from itertools import starmap

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_YEARS = range(1970, 2100)
_PART = re.compile(r"\d+|[a-zA-Z]+")
_FILLERS = frozenset(("st", "nd", "rd", "th", "of"))
_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_./]?)(\d\d)\2(\d\d)(?!\d)")
LONGEST_DATE_TEXT = 200


def parse_date(text: str) -> str | None:
    """The first date in `text` as YYYY-MM-DD. None if there is none, or if it could be two days (05/02/2018)."""
    found = date_readings(text)
    if len(found) == 1:
        return found[0]
    return None


def date_readings(text: str) -> list[str]:
    """Every day that the first date in `text` can mean."""
    parts = [part for part in _PART.findall(text[:LONGEST_DATE_TEXT].lower()) if part not in _FILLERS]
    for index, part in enumerate(parts):
        if len(part) == 8 and part.isdigit():
            orders = [(part[:4], part[4:6], part[6:])]
        else:
            three = parts[index : index + 3]
            orders = _orders(three, is_slashed="/".join(three) in text)
        days = set(filter(None, starmap(_day, orders)))
        if days:
            return sorted(days)
    return []


def path_date(path: str) -> str | None:
    """The date in a file's name, else in the nearest folder's that has one."""
    for year, _, month, day in reversed(_IN_NAME.findall(path)):
        found = _day(year, month, day)
        if found:
            return found
    return None


def _orders(parts: list[str], is_slashed: bool) -> list[tuple[str, str, str]]:
    """The ways to read three parts as year, month and day."""
    if len(parts) < 3:
        return []
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        return [(first, second, third)]
    if len(third) == 2 and (second.isalpha() or is_slashed):
        third = f"20{third}"  # 5-Mar-24, as spreadsheets write it, or 3/15/24
    return [(third, second, first), (third, first, second)]


def _day(year: str, month: str, day: str) -> str | None:
    """YYYY-MM-DD, or None if there is no such day."""
    if len(month) > 2 and month.isalpha():
        month = _month_number(month)
    if len(year) != 4 or len(month) > 2 or len(day) > 2:
        return None
    try:
        found = date(int(year), int(month), int(day))
    except ValueError:
        return None
    if found.year not in _YEARS:
        return None
    return found.isoformat()


def _month_number(start_of_name: str) -> str:
    for number, name in enumerate(_MONTHS, 1):
        if name.startswith(start_of_name):
            return str(number)
    return ""
