from decimal import Decimal

from django.db import models
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.rebalancing import Shares
from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Security

LONGEST_NAME = 200


class Basis(models.TextChoices):
    ASSET_CLASS = "asset_class", _("Asset class")
    CURRENCY = "currency", _("Currency")
    COUNTRY = "country", _("Country")
    SECTOR = "sector", _("Sector")
    PORTFOLIO = "portfolio", _("Portfolio")
    OWN = "own", _("Own categories")


class Grouping(models.Model):
    """One way to divide holdings. A built-in one has no name, and no row until something is set."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    basis = models.CharField(max_length=20, choices=Basis, default=Basis.OWN)
    name = models.CharField(max_length=LONGEST_NAME, blank=True)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["owner", "basis", "name"], name="one_grouping")
        ]

    def __str__(self) -> str:
        return self.name or str(Basis(self.basis).label)

    @property
    def key(self) -> str:
        """What stands for it in a URL."""
        return str(self.pk) if self.basis == Basis.OWN else self.basis

    @property
    def is_assignable(self) -> bool:
        """Whether the user says where a security belongs."""
        return self.basis not in {Basis.CURRENCY, Basis.PORTFOLIO}


class Division(models.Model):
    """Shares by category. A category is just its name."""

    grouping = models.ForeignKey(Grouping, models.CASCADE, related_name="%(class)s_set")
    stored_shares = models.JSONField()

    class Meta:
        abstract = True

    @property
    def shares(self) -> Shares:
        return {name: Decimal(share) for name, share in self.stored_shares.items()}


class Assignment(Division):
    """A security's weights. They replace whatever its source reports."""

    security = models.ForeignKey(Security, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["grouping", "security"], name="one_assignment")
        ]


class Targets(Division):
    """Those for some portfolios together."""

    portfolios = models.TextField(blank=True)  # sorted ids with commas; empty for all of them

    class Meta:
        constraints = [models.UniqueConstraint(fields=["grouping", "portfolios"], name="one_aim")]
