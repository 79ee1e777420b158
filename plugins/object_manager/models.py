from django.db import models

from stockmaniac.ledger.models import Security
from stockmaniac.market.stored import PackedSeries


class Match(models.Model):
    """How the search for an imported security's listing has gone."""

    security = models.OneToOneField(
        Security, models.CASCADE, primary_key=True, related_name="match"
    )
    candidates = models.JSONField(
        default=list
    )  # each a `matching.Candidate`, for the user to judge
    is_settled = models.BooleanField(default=False)  # a source was chosen, so none is looked for


class PriceAddress(PackedSeries):
    """A user's own URL with a security's prices. The series is what it has reported so far."""

    security = models.OneToOneField(
        Security, models.CASCADE, primary_key=True, related_name="price_address"
    )
    url = models.URLField(max_length=2000)
    day_field = models.CharField(max_length=200, blank=True)
    price_field = models.CharField(max_length=200)
    currency = models.CharField(max_length=3)
    decimal_mark = models.CharField(max_length=10, blank=True)
    date_order = models.CharField(max_length=3, blank=True)
