from django.db import models

from stockmaniac.market.stored import PackedSeries, RatioField, new_stamp


class Listing(models.Model):
    """A security at one source. It holds only what that source reported."""

    source = models.CharField(max_length=40)
    symbol = models.CharField(max_length=40)
    name = models.CharField(max_length=200, blank=True)
    exchange = models.CharField(max_length=100, blank=True)
    currency = models.CharField(max_length=3, blank=True)

    price = models.FloatField(null=True)
    price_day = models.DateField(null=True)
    price_time = models.DateTimeField(null=True)

    quote_stamp = models.BigIntegerField(default=new_stamp)
    history_stamp = models.BigIntegerField(default=new_stamp)
    splits_stamp = models.BigIntegerField(default=new_stamp)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "symbol"], name="one_listing")]


class ListingHistory(PackedSeries):
    """The closes as they were traded. Kept apart, so that a new quote does not rewrite them."""

    listing = models.OneToOneField(
        Listing, models.CASCADE, primary_key=True, related_name="history"
    )


class ListingSplit(models.Model):
    listing = models.ForeignKey(Listing, models.CASCADE, related_name="splits")
    day = models.DateField()
    ratio = RatioField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["listing", "day"], name="one_split_a_day")]


class PublishedRates(PackedSeries):
    """What one euro cost in a currency."""

    currency = models.CharField(max_length=3, primary_key=True)
    stamp = models.BigIntegerField(default=new_stamp)
