"""Dates as feeds write them.

feedparser's own reading ignores "PM", takes CET for UTC and knows no Portuguese months.
"""

import re
from datetime import UTC, datetime
from functools import cache

from babel.dates import get_month_names
from dateutil import parser

# Later languages give way to earlier ones where they spell different months alike.
_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "nb", "pl", "tr", "ru")
_ZONE_HOURS = {
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
    "BST": 1,
    "WEST": 1,
    "CET": 1,
    "MEZ": 1,
    "CEST": 2,
    "MESZ": 2,
    "EET": 2,
    "EEST": 3,
    "MSK": 3,
    "IST": 5.5,
    "HKT": 8,
    "SGT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
}
_NO_YEAR = datetime(1, 1, 1)  # noqa: DTZ001 - it only fills in what a date leaves out
_WEEKDAY = re.compile(r"^[^\W\d]+(?:-[^\W\d]+)?\.?,\s*")
_NAME = re.compile(r"[^\W\d]{3,}\.?")
_ZONE_BEFORE_OFFSET = re.compile(r"\b(?:GMT|UTC)(?=[+-]\d)")  # dateutil would reverse the sign
_DAY_FIRST = re.compile(r"\d\d?\.\d\d?\.\d{4}")


def read_date(text: str) -> datetime | None:
    """In UTC, which is also assumed where no zone is given."""
    text = _ZONE_BEFORE_OFFSET.sub("", _WEEKDAY.sub("", text.strip()[:100]))
    return _parse(text) or _parse(_NAME.sub(_in_english, text.replace(" de ", " ")))


def _parse(text: str) -> datetime | None:
    try:
        moment = parser.parse(
            text, default=_NO_YEAR, dayfirst=bool(_DAY_FIRST.match(text)), tzinfos=_offset
        ).astimezone(UTC)
    except (ValueError, ArithmeticError):
        return None
    return moment if moment.year > 1970 else None


def _offset(zone: str | None, seconds: int | None) -> int:
    return int(_ZONE_HOURS.get(zone or "", 0) * 3600) if seconds is None else seconds


def _in_english(name: re.Match[str]) -> str:
    return _english_months().get(name[0].casefold().rstrip("."), name[0])


@cache
def _english_months() -> dict[str, str]:
    english = get_month_names("abbreviated", locale="en")
    return {
        name.casefold().rstrip("."): english[number]
        for language in reversed(_LANGUAGES)
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
            get_month_names("abbreviated", "stand-alone", locale=language),
        )
        for number, name in names.items()
    }
