"""Tax years as periods. Where they are calendar years, they are the usual ones."""

from datetime import date

from django.db.models import Min
from django.utils.translation import gettext as _

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.tax_rules import TAX_YEAR_DAY, TAX_YEAR_MONTH, tax_year
from stockmaniac.pages.periods import Period, calendar_year

# A guest has no transactions of their own to go by.
_YEARS_AT_LEAST = 5


class TaxYears:
    """Each is known by the year in which it begins."""

    def __init__(self, user: User) -> None:
        self._start = int(user.preferences[TAX_YEAR_MONTH]), user.preferences[TAX_YEAR_DAY]
        self.are_calendar_years = self._start == (1, 1)

    def of(self, day: date) -> int:
        return day.year - (day < tax_year(day.year, *self._start)[0])

    def label(self, year: int) -> str:
        return str(year) if self.are_calendar_years else f"{year}/{(year + 1) % 100:02}"

    def period(self, year: int) -> Period:
        if self.are_calendar_years:
            return calendar_year(year)
        title = _("Tax year %s") % self.label(year)
        return Period.between(f"tax-{year}", title, *tax_year(year, *self._start))


def named_tax_years(user: User) -> list[Period]:
    years = TaxYears(user)
    if years.are_calendar_years:
        return []
    began = Transaction.objects.filter(owner=user).aggregate(day=Min("day"))["day"]
    now = years.of(user.today)
    first = min(years.of(began or user.today), now - _YEARS_AT_LEAST)
    return [years.period(year) for year in range(now, first - 1, -1)]
