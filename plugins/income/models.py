from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count, takewhile

from django.db import models
from django.utils.translation import gettext_lazy as _

from stockmaniac.ledger.models import Portfolio, Record, Security
from stockmaniac.market.stored import ExactField
from stockmaniac.pages.periods import shift_months

RHYTHMS = {
    "1w": _("Every week"),
    "2w": _("Every two weeks"),
    "1m": _("Every month"),
    "2m": _("Every two months"),
    "3m": _("Every quarter"),
    "6m": _("Every half year"),
    "12m": _("Every year"),
}


class SavingsPlan(Record):
    """A recurring purchase. It books nothing by itself."""

    portfolio = models.ForeignKey(Portfolio, models.CASCADE, related_name="+")
    security = models.ForeignKey(Security, models.CASCADE, related_name="+")
    amount = ExactField()  # with the fee
    fee = ExactField(null=True)
    currency = models.CharField(max_length=3)
    rhythm = models.CharField(_("rhythm"), max_length=3, choices=RHYTHMS)
    first = models.DateField(_("first purchase"))
    last = models.DateField(_("ends on"), null=True)
    with_deposit = models.BooleanField(_("with a deposit"), default=False)

    def __str__(self) -> str:
        return str(_("Savings plan"))

    def days(self) -> Iterator[date]:
        """On which it buys. A weekend's purchase waits for Monday."""
        step = int(self.rhythm[:-1])
        planned = (
            self.first + timedelta(weeks=n)
            if self.rhythm.endswith("w")
            else shift_months(self.first, n)
            for n in count(0, step)
        )
        for day in takewhile(lambda day: day <= (self.last or date.max), planned):
            yield day + timedelta(7 - day.weekday()) if day.weekday() > 4 else day
