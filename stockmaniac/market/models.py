from django.db import models
from django.utils.translation import gettext_lazy as _

from stockmaniac.market.hours import ALWAYS, TradingHours
from stockmaniac.market.stored import ExactField, PackedSeries, RatioField, new_stamp


class Listing(models.Model):
    """A security at one source. It holds only what that source reported."""

    source = models.CharField(max_length=40)
    symbol = models.CharField(max_length=40)
    name = models.CharField(max_length=200, blank=True)
    exchange = models.CharField(max_length=100, blank=True)
    currency = models.CharField(max_length=3, blank=True)

    # In the source's own words, and blank where it does not say.
    quote_type = models.CharField(max_length=40, blank=True)  # such as EQUITY or ETF
    country = models.CharField(max_length=100, blank=True)
    sector = models.CharField(max_length=100, blank=True)
    weights = models.JSONField(default=dict)  # a fund's shares by "sector" and by "asset_class"

    price = models.FloatField(null=True)
    price_day = models.DateField(null=True)
    price_time = models.DateTimeField(null=True)

    # The regular trading hours, as the source last told them; see `hours.TradingHours`.
    zone = models.CharField(max_length=60, blank=True)
    opens = models.TimeField(null=True)
    open_for = models.DurationField(null=True)
    weekdays = models.CharField(max_length=7, blank=True)

    history_time = models.DateTimeField(null=True)  # of the last fetch of closes and events
    splits_known = models.DateField(null=True)  # through this trading day
    jump_time = models.DateTimeField(null=True)  # since when a quote has waited for the splits

    quote_stamp = models.BigIntegerField(default=new_stamp)
    history_stamp = models.BigIntegerField(default=new_stamp)
    splits_stamp = models.BigIntegerField(default=new_stamp)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "symbol"], name="one_listing")]

    @property
    def hours(self) -> TradingHours:
        if self.opens is None or self.open_for is None:
            return ALWAYS
        return TradingHours(self.zone, self.opens, self.open_for, self.weekdays)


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


class ListingDividend(models.Model):
    """What one share was paid, as shares were counted on the ex-date."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="dividends")
    day = models.DateField()
    amount = ExactField()
    currency = models.CharField(max_length=3)  # may be a minor unit, such as GBp

    class Meta:
        ordering = ["day"]
        constraints = [
            models.UniqueConstraint(fields=["listing", "day"], name="one_dividend_a_day")
        ]


class HeldPrice(models.Model):
    """A price that the source reported and that was not believed."""

    class Reason(models.TextChoices):
        NO_PRICE = "no_price", _("It is zero, or no number.")
        CURRENCY = "currency", _("It is in another currency than the earlier prices.")
        JUMP = "jump", _("It is a hundred times off, or off by a split's ratio.")
        REWRITTEN = "rewritten", _("It would rewrite past prices, as a split counted wrongly does.")

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="held_prices")
    day = models.DateField()
    price = models.FloatField(null=True)
    currency = models.CharField(max_length=3)
    reason = models.CharField(max_length=20, choices=Reason)

    class Meta:
        ordering = ["-day"]
        constraints = [models.UniqueConstraint(fields=["listing", "day"], name="one_held_a_day")]


class Tick(models.Model):
    """An accepted quote, in the intraday log."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="ticks", db_index=False)
    time = models.DateTimeField(db_index=True)
    day = models.DateField()
    price = models.FloatField()

    class Meta:
        ordering = ["time"]
        constraints = [models.UniqueConstraint(fields=["listing", "time"], name="one_tick")]


class PublishedRates(PackedSeries):
    """What one euro cost in a currency."""

    currency = models.CharField(max_length=3, primary_key=True)
    # Each request sums the stamps. Without an index, SQLite would read through the rates to them.
    stamp = models.BigIntegerField(default=new_stamp, db_index=True)
