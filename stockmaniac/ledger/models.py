"""A book's tables. Only `writing` changes them."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.choices import parse_choices
from stockmaniac.accounting.entries import Entry, Kind
from stockmaniac.accounting.money import ONE, ZERO
from stockmaniac.accounts.account_settings import COST_METHODS
from stockmaniac.accounts.models import User
from stockmaniac.market.models import Listing
from stockmaniac.market.stored import ExactField, PackedSeries, RatioField, new_stamp
from stockmaniac.notation import display

KIND_LABELS = {
    Kind.BUY: _("Buy"),
    Kind.SELL: _("Sell"),
    Kind.DIVIDEND: _("Dividend"),
    Kind.INTEREST: _("Interest"),
    Kind.FEE: _("Fee"),
    Kind.TAX: _("Tax"),
    Kind.DEPOSIT: _("Deposit"),
    Kind.WITHDRAWAL: _("Withdrawal"),
    Kind.EXCHANGE: _("Exchange"),
    Kind.TRANSFER: _("Transfer"),
    Kind.DELIVER_IN: _("Delivery in"),
    Kind.DELIVER_OUT: _("Delivery out"),
    Kind.CAPITAL_RETURN: _("Return of capital"),
    Kind.SPLIT: _("Split"),
    Kind.SPINOFF: _("Spin-off"),
    Kind.MERGER: _("Merger"),
}


class Book(models.Model):
    """The stamps that say whether anything calculated from a user's records still holds."""

    owner = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    stamp = models.BigIntegerField(default=new_stamp)
    prices_stamp = models.BigIntegerField(default=new_stamp)
    rates_stamp = models.BigIntegerField(default=new_stamp)


class Record(models.Model):
    """A row whose changes are logged. `version` tells a stale form from a current one."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="%(class)s_set")
    version = models.PositiveIntegerField(default=1)

    class Meta:
        abstract = True


class Portfolio(Record):
    name = models.CharField(max_length=100)
    tracks_cash = models.BooleanField(default=False)
    cost_method = models.CharField(max_length=20, choices=COST_METHODS, default="fifo")
    tax_sheltered = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "name"], condition=models.Q(deleted=False), name="one_portfolio"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Share(models.Model):
    """The owner's leave for another account to see one portfolio. It is no part of the book."""

    portfolio = models.ForeignKey(Portfolio, models.CASCADE, related_name="shares")
    guest = models.ForeignKey(User, models.CASCADE, related_name="+")
    may_write = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["guest", "portfolio"], name="one_share")]


class Security(Record):
    """Something that one user holds or follows. A listing, if it has one, brings its quotes."""

    symbol = models.CharField(max_length=40)
    name = models.CharField(max_length=200)
    currency = models.CharField(max_length=3)
    isin = models.CharField(max_length=12, blank=True)
    multiplier = ExactField(default=ONE)
    listing = models.ForeignKey(Listing, models.PROTECT, null=True, related_name="securities")
    restating_to_confirm = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["owner", "symbol"], name="one_security")]

    def __str__(self) -> str:
        return self.name

    @property
    def label(self) -> str:
        """For a list to choose from, where two may have one name."""
        return f"{self.name} ({self.symbol})"

    @property
    def other_names(self) -> list[str]:
        """Its symbol and ISIN, without repeats: an import may know nothing but the ISIN."""
        return [each for each in dict.fromkeys((self.name, self.symbol, self.isin)) if each][1:]


class FormerSecurity(models.Model):
    """A security that was merged into another, under its old id, so that imports still know it."""

    id = models.BigIntegerField(primary_key=True)
    security = models.ForeignKey(Security, models.CASCADE, related_name="formers")
    symbol = models.CharField(max_length=40)
    currency = models.CharField(max_length=3, default="")
    isin = models.CharField(max_length=12, blank=True)


class Transaction(Record):
    """A split has no portfolio, since it holds for all of them."""

    kind = models.CharField(max_length=20, choices=list(KIND_LABELS.items()))
    day = models.DateField()
    time = models.TimeField(null=True)
    portfolio = models.ForeignKey(
        Portfolio, models.RESTRICT, null=True, related_name="transactions"
    )
    security = models.ForeignKey(Security, models.RESTRICT, null=True, related_name="transactions")
    quantity = ExactField(null=True)
    ratio = RatioField(null=True)
    price = ExactField(null=True)
    amount = ExactField(null=True)
    fee = ExactField(null=True)
    tax = ExactField(null=True)
    currency = models.CharField(max_length=3, blank=True)
    settled = ExactField(null=True)
    settled_currency = models.CharField(max_length=3, blank=True)
    to_portfolio = models.ForeignKey(Portfolio, models.RESTRICT, null=True, related_name="+")
    to_security = models.ForeignKey(Security, models.RESTRICT, null=True, related_name="+")
    cost_share = ExactField(null=True)
    lots = models.TextField(blank=True)  # see accounting.choices
    acquired = models.DateField(null=True)
    restated = models.DateField(null=True)  # see accounting.restating; null while undecided
    note = models.TextField(blank=True)
    fingerprint = models.CharField(max_length=32, blank=True)  # of the imported row; edits keep it
    imported_from = models.CharField(max_length=60, blank=True)  # the file's format
    deleted = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["owner", "day"], name="transactions_by_day"),
            models.Index(fields=["owner", "kind", "day"], name="transactions_by_kind"),
        ]

    def __str__(self) -> str:
        parts = KIND_LABELS[Kind(self.kind)], self.security, display.day(self.day)
        return " · ".join(str(part) for part in parts if part)

    def as_entry(self, entry_id: int | None = None) -> Entry:
        """What accounting needs of it."""
        return Entry(
            entry_id or self.pk,
            self.day,
            Kind(self.kind),
            self.portfolio_id or 0,
            self.currency,
            self.security_id,
            self.quantity or ZERO,
            self.price,
            self.amount,
            self.fee or ZERO,
            self.tax or ZERO,
            self.settled,
            self.settled_currency,
            self.to_portfolio_id,
            self.acquired,
            self.restated,
            self.time.isoformat() if self.time else None,
            self.to_security_id,
            self.ratio,
            self.cost_share,
            parse_choices(self.lots),
        )


class Dismissal(Record):
    """The user's word that something under "needs attention" is as it should be."""

    key = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "key"], name="one_dismissal")]

    def __str__(self) -> str:
        return str(_("A dismissed notice"))


class OwnPrices(PackedSeries):
    """Typed or imported closes. A security has a row for each way of counting its shares."""

    security = models.ForeignKey(Security, models.CASCADE, related_name="own_prices")
    restated = models.DateField(null=True)


class OwnRates(PackedSeries):
    """Typed or imported rates: what one of `base` cost in `quote`."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    base = models.CharField(max_length=3)
    quote = models.CharField(max_length=3)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "base", "quote"], name="one_pair")]


class Changeset(models.Model):
    """Changes that were made together. Without an actor's name, StockManiac made them."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="changesets")
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    actor_name = models.CharField(max_length=150, blank=True)  # outlives the account
    at = models.DateTimeField(default=timezone.now)
    origin = models.CharField(max_length=60)  # the plugin or command
    description = models.TextField(blank=True)
    token = models.CharField(max_length=64, blank=True)  # of the form, so that it books once
    counts = models.JSONField(default=dict)  # of its changes by table, so that a list reads none
    portfolios = models.ManyToManyField(Portfolio, related_name="+")
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undone_by")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "token"], condition=~models.Q(token=""), name="one_booking"
            )
        ]


class Change(models.Model):
    """One row before and after; null where it did not exist.

    For a series, the two hold what identifies it, and the points only the days that changed.
    """

    changeset = models.ForeignKey(Changeset, models.CASCADE, related_name="changes")
    table = models.CharField(max_length=40)
    row = models.BigIntegerField()
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    points_before = models.BinaryField(null=True)
    points_after = models.BinaryField(null=True)

    class Meta:
        indexes = [models.Index(fields=["row", "table"], name="changes_by_row")]
