"""The periods to choose from: the usual ones, calendar years, and those that plugins add."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from typing import NamedTuple

from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from stockmaniac.accounts.models import User
from stockmaniac.registry.hooks import Hook


class Period(NamedTuple):
    name: str
    """What stands for it in a URL."""
    title: StrOrPromise
    first_day: Callable[[date], date | None]
    """From the last day; None for the first transaction's."""
    last_day: date | None = None
    """None for a period that ends on whichever day is chosen."""

    @classmethod
    def between(cls, name: str, title: StrOrPromise, first: date, last: date) -> "Period":
        return cls(name, title, lambda day: min(first, day), last)


NAMED_PERIODS = Hook[Callable[[User], Iterable[Period]]]()
"""Each gives a user's further periods. Their names must differ from those of other plugins."""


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


def calendar_year(year: int) -> Period:
    return Period.between(str(year), str(year), date(year, 1, 1), date(year, 12, 31))


def named_periods(user: User) -> list[Period]:
    return [period for find in NAMED_PERIODS.permitted(user.permitted) for period in find(user)]


def period_named(name: str | None, user: User) -> Period:
    """Where the user has none of that name, the whole time."""
    if usual := next((period for period in PERIODS if period.name == (name or "all")), None):
        return usual
    if name and re.fullmatch("(19|20|21)[0-9]{2}", name):
        return calendar_year(int(name))
    return next((period for period in named_periods(user) if period.name == name), PERIODS[-1])
