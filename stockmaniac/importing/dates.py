"""Days as files spell them. A column has one order of day and month, never one for each cell."""

import re
from collections.abc import Iterable
from datetime import date, time, timedelta
from enum import StrEnum
from functools import cache

from babel.dates import get_month_names

_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "sv")
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_LONGEST = 80
_CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?\s*(?P<half>[ap]\.?m\.?)?"
)
# A zone is not applied: the day that the file names is the day.
_TIME = re.compile(
    rf"(?:^|T|;|,?\s+){_CLOCK}\s*(?:[a-z]{{1,4}})?\s*(?:[-+]\d\d:?(?:\d\d)?)?$", re.IGNORECASE
)
# 20240131093000.000[-5:EST] and 2024-01-31;093000
_COMPACT_TIME = re.compile(
    r"((?<=^\d{8})|(?<=\d)[;, T]+)\d{6}(\.\d+)?( ?[A-Z]{1,4})?(\[.*\])?$|\[.*\]$"
)
_FILLER = re.compile(
    r"(?<=\d)(st|nd|rd|th|er)\b|\b(de|of|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)\b"
)


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


def parse_day(text: str, order: DateOrder) -> date:
    """The day in a cell, or ValueError. The order counts only where the cell leaves it open."""
    if _ISO_DAY.fullmatch(text):
        return date.fromisoformat(text)
    if len(text) > _LONGEST:
        raise ValueError(text)
    text = _TIME.sub("", _COMPACT_TIME.sub("", text))
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return _EXCEL_DAY_ZERO + timedelta(int(text[:5]))
    if re.fullmatch(r"\d{8}([.,]0+)?", text):
        return date.fromisoformat(text[:8])
    parts = re.findall(r"[0-9]+|[^\W\d]+", _FILLER.sub("", text.casefold()))
    if len(parts) != 3 or max(map(len, parts)) > 12:
        raise ValueError(text)
    if len(parts[0]) == 4 and parts[0].isdigit():
        year, month, day = parts
    elif not parts[0].isdigit() or (parts[1].isdigit() and order is DateOrder.MONTH_FIRST):
        month, day, year = parts
    else:
        day, month, year = parts
    if len(year) not in {2, 4} or len(day) > 2 or (month.isdigit() and len(month) > 2):
        raise ValueError(text)
    return date(_full_year(year), _months().get(month) or int(month), int(day))


def parse_time(text: str) -> time | None:
    """The time of day at the end of a cell, or ValueError."""
    match = _TIME.search(text[-_LONGEST:]) if ":" in text else None
    if match is None:
        return None
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"][0] in "pP" else 0)
    return time(hour, int(match["minute"]), int(match["second"] or 0))


def is_day_first_by_custom(texts: Iterable[str]) -> bool:
    """Nobody who writes 01.02.2024 with points means January."""
    return all(re.match(r"\d\d?\.", text) for text in texts)


def _full_year(year: str) -> int:
    # As spreadsheets do, but no record lies decades ahead.
    return int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 60 else 1900)


@cache
def _months() -> dict[str, int]:
    names = {
        name.casefold().rstrip("."): number
        for language in _LANGUAGES
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
    return names | {"sept": 9, "mär": 3, "mrz": 3}
