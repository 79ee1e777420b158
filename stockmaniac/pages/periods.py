"""The usual periods, each ending on a chosen day."""

from calendar import monthrange
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise


class Period(NamedTuple):
    name: str
    title: StrOrPromise
    first_day: Callable[[date], date | None]
    """From the last day; None for the first transaction's."""


def shift_months(day: date, months: int) -> date:
    """The same day of another month, or that month's last."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _last(months: int) -> Callable[[date], date]:
    return lambda day: shift_months(day, -months) + timedelta(1)


PERIODS = (
    Period("1m", pgettext_lazy("period", "1M"), _last(1)),
    Period("ytd", pgettext_lazy("period", "YTD"), lambda day: date(day.year, 1, 1)),
    Period("1y", pgettext_lazy("period", "1Y"), _last(12)),
    Period("3y", pgettext_lazy("period", "3Y"), _last(36)),
    Period("10y", pgettext_lazy("period", "10Y"), _last(120)),
    Period("all", pgettext_lazy("period", "All"), lambda day: None),
)


def period_named(name: str | None) -> Period:
    return next((period for period in PERIODS if period.name == name), PERIODS[-1])
