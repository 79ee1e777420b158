"""Tax years as periods. Where they are calendar years, they are the usual ones."""

from django.db.models import Min
from django.utils.translation import gettext as _

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Transaction
from stockmaniac.ledger.tax_rules import TaxCalendar
from stockmaniac.pages.periods import Period, calendar_year

# A guest has no transactions of their own to go by.
_YEARS_AT_LEAST = 5


class TaxYears(TaxCalendar):
    def period(self, year: int) -> Period:
        if self.are_calendar_years:
            return calendar_year(year)
        title = _("Tax year %s") % self.label(year)
        return Period.between(f"tax-{year}", title, *self.days(year))


def named_tax_years(user: User) -> list[Period]:
    years = TaxYears(user)
    if years.are_calendar_years:
        return []
    began = Transaction.objects.filter(owner=user).aggregate(day=Min("day"))["day"]
    now = years.of(user.today)
    first = min(years.of(began or user.today), now - _YEARS_AT_LEAST)
    return [years.period(year) for year in range(now, first - 1, -1)]
