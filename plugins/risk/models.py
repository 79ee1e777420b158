from django.db import models

from stockmaniac.ledger.models import Portfolio, Security
from stockmaniac.market.stored import ExactField


class Exit(models.Model):
    """Where the owner means to leave a position."""

    portfolio = models.ForeignKey(Portfolio, models.CASCADE, related_name="+")
    security = models.ForeignKey(Security, models.CASCADE, related_name="+")
    stop = models.TextField(blank=True)  # a price, or an expression
    target = models.TextField(blank=True)
    written = models.DateField()  # those two are in the shares of this day
    trailing = ExactField(null=True)  # in percent from the best price
    trailing_since = models.DateField(null=True)
    # For days with a quote that beat all earlier prices: the day, listing, price and currency.
    best_quotes = models.JSONField(default=list)
    quotes_seen = models.DateTimeField(null=True)  # up to this time
    saved = models.DateField()  # it lapses if the position is closed after this day

    class Meta:
        constraints = [models.UniqueConstraint(fields=["portfolio", "security"], name="one_exit")]
