"""The two things about tax that differ by country and that the gains report needs."""

from calendar import monthrange
from datetime import date, timedelta
from typing import TYPE_CHECKING

from django.utils.dates import MONTHS
from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.setting_types import Count, Select

if TYPE_CHECKING:  # a plugin's declaration imports this before any model is loaded
    from stockmaniac.accounts.models import User

TAX_YEAR_MONTH = Select(
    "gains.tax_year_month",
    _("The tax year begins in"),
    "1",
    choices=[(str(number), name) for number, name in MONTHS.items()],
)
TAX_YEAR_DAY = Count("gains.tax_year_day", _("On this day of that month"), 1, least=1, most=31)
LONG_TERM_MONTHS = Count(
    "gains.long_term_months",
    _("Long-term after so many months"),
    12,
    _("A gain is long-term if its lot was held for longer."),
    most=1200,
)


class TaxCalendar:
    """A user's tax years. Each is known by the year in which it begins."""

    def __init__(self, user: "User") -> None:
        self._start = int(user.preferences[TAX_YEAR_MONTH]), user.preferences[TAX_YEAR_DAY]
        self.are_calendar_years = self._start == (1, 1)

    def of(self, day: date) -> int:
        return day.year - (day < self._first_day(day.year))

    def label(self, year: int) -> str:
        return str(year) if self.are_calendar_years else f"{year}/{(year + 1) % 100:02}"

    def days(self, year: int) -> tuple[date, date]:
        """The first and the last."""
        return self._first_day(year), self._first_day(year + 1) - timedelta(1)

    def _first_day(self, year: int) -> date:
        month, day = self._start
        return date(year, month, min(day, monthrange(year, month)[1]))
