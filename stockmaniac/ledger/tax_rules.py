"""The two things about tax that differ by country and that the gains report needs."""

from calendar import monthrange
from datetime import date, timedelta

from django.utils.dates import MONTHS
from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.setting_types import Count, Select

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


def tax_year(year: int, month: int, day: int) -> tuple[date, date]:
    """The first and the last day of the tax year that begins in that year."""
    first, following = (date(y, month, min(day, monthrange(y, month)[1])) for y in (year, year + 1))
    return first, following - timedelta(1)
