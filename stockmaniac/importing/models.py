"""What a user's imports remember for the next."""

from django.db import models

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Portfolio, Security


class AccountRule(models.Model):
    """The portfolio that an account went to, whatever that is called now."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    format = models.TextField()
    account = models.TextField()
    portfolio = models.ForeignKey(Portfolio, models.CASCADE, related_name="+")
    is_chosen = models.BooleanField()  # if not, a portfolio with the account's name comes first

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "format", "account"], name="one_account_rule")
        ]


class SecurityRule(models.Model):
    """A match that the user has corrected."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    key = models.TextField()  # of the `Identity`
    security = models.ForeignKey(Security, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "key"], name="one_security_rule")]


class TableRule(models.Model):
    """How to read tables with certain headings; see `columns.Layout`."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    signature = models.CharField(max_length=32)
    columns = models.JSONField(default=dict)
    types = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "signature"], name="one_table_rule")
        ]


class PassingQuote(models.Model):
    """An own price that came with an export, and goes once its source has that day's."""

    security = models.ForeignKey(Security, models.CASCADE, related_name="+")
    day = models.DateField()
    price = models.FloatField()
