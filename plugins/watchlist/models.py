from django.db import models

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Security

LONGEST_NAME = 100
LONGEST_NOTE = 2000


class Watchlist(models.Model):
    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=LONGEST_NAME)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_watchlist")]

    def __str__(self) -> str:
        return self.name


class Entry(models.Model):
    watchlist = models.ForeignKey(Watchlist, models.CASCADE, related_name="entries")
    security = models.ForeignKey(Security, models.CASCADE, related_name="+")
    buy_limit = models.TextField(blank=True)  # a price, or an expression
    sell_limit = models.TextField(blank=True)
    written = models.DateField()  # the limits are in the shares of this day
    note = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["watchlist", "security"], name="one_entry")]
